package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.access.Wanted;
import io.sluice.engine.select.Projection;
import io.sluice.engine.select.ViewState;
import io.sluice.engine.sql.DerivedRows;
import io.sluice.index.ColumnIndex;
import io.sluice.index.TableIndex;
import io.sluice.lake.Snapshot;
import io.sluice.lake.TableFormat;
import io.sluice.lake.catalog.Catalog;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Policy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One state of a table, or of a view as one caller sees it, with what serves it. */
final class TableState {
    private final Wanted.Found found;
    private final Snapshot snapshot;
    private final Snapshot data;
    private final @Nullable TableIndex index;
    private final Optional<DerivedRows> derived;
    private final Binder whole;
    private final Binders binders;

    TableState(Wanted.Found found, Snapshot snapshot, TableIndex index, Binders binders) {
        this(found, snapshot, snapshot, index, Optional.empty(), whole(snapshot), binders);
    }

    private TableState(
            Wanted.Found found,
            Snapshot snapshot,
            Snapshot data,
            @Nullable TableIndex index,
            Optional<DerivedRows> derived,
            Binder whole,
            Binders binders) {
        this.found = found;
        this.snapshot = snapshot;
        this.data = data;
        this.index = index;
        this.derived = derived;
        this.whole = whole;
        this.binders = binders;
    }

    /** May read the cache. */
    static TableState of(ViewState view, ColumnIndex index, Binders binders) {
        Wanted.Found name = new Wanted.Found(view.reading().name(), Set.of());
        Snapshot own = view.reading().snapshot();
        return switch (view.rows()) {
            case ViewState.Stored(boolean lasting) ->
                new TableState(
                        name, own, own, lasting ? index.table(own) : null, Optional.empty(), whole(own), binders);
            case ViewState.Computed(DerivedRows rows) ->
                new TableState(name, own, own, null, Optional.of(rows), whole(own), binders);
            case Projection(Snapshot table, Binder binder) ->
                new TableState(name, own, table, index.table(table), Optional.empty(), binder, binders);
        };
    }

    /** The table's own, however a request spelt it. */
    String name() {
        return found.table();
    }

    /** Whether another state is this one, found in the same way. */
    boolean isLike(TableState other) {
        return found.equals(other.found) && snapshot.fingerprint().equals(other.snapshot.fingerprint());
    }

    /** What cursors and ETags stand for. */
    Snapshot snapshot() {
        return snapshot;
    }

    /** What plans run on, which for a view may be the table below it. */
    Snapshot data() {
        return data;
    }

    /** The rows, if they are computed and not read from the files of {@link #data}. */
    Optional<DerivedRows> derived() {
        return derived;
    }

    /** Only if it {@link #isIndexable}. */
    TableIndex index() {
        return requireNonNull(index);
    }

    boolean isView() {
        return snapshot.format() == TableFormat.VIEW;
    }

    /** What a caller may see of it. Throws if that is nothing. A view's tables are under their policies already. */
    Policy policy(Access access) {
        return isView()
                ? Policy.ALLOW_ALL
                : found.policy(access).orElseThrow(() -> Catalog.notFound(name(), List.of()));
    }

    /** Like {@link #policy}, for a request that names a version or a time. */
    Policy policyInHistory(Access access) {
        return policy(access)
                .inHistory()
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.FORBIDDEN,
                        "Your roles do not grant older versions of " + Names.quote(name())
                                + ". Leave out $version and $asof, or ask for a role with `history`."));
    }

    /** Whether a caller may go on reading it for any time after it has changed. */
    boolean grantsHistory(Access access) {
        return isView() ? access.seesAll() : policy(access).inHistory().isPresent();
    }

    /** Whether the index can hold it. If not, {@link Execution} has DuckDB answer. */
    boolean isIndexable() {
        return index != null;
    }

    /** Throws {@link ErrorCode#FORBIDDEN} if the policy does not fit. */
    Binder binder(Policy policy) {
        return policy.showsAll() ? whole : binders.of(snapshot, policy);
    }

    /** The binder for a request, on the latest version or the one that it names. */
    Binder binder(Access access, boolean inHistory) {
        return binder(inHistory ? policyInHistory(access) : policy(access));
    }

    /** The same table in another version. */
    TableState at(Snapshot other) {
        return other.fingerprint().equals(snapshot.fingerprint())
                ? this
                : new TableState(found, other, index(), binders);
    }

    private static Binder whole(Snapshot snapshot) {
        return new Binder(snapshot.schema(), Policy.ALLOW_ALL);
    }
}
