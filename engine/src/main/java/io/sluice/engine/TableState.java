package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.select.Projection;
import io.sluice.engine.select.ViewState;
import io.sluice.engine.sql.DerivedRows;
import io.sluice.index.ColumnIndex;
import io.sluice.index.TableIndex;
import io.sluice.lake.Snapshot;
import io.sluice.lake.TableFormat;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Policy;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One state of a table, or of a view as one caller sees it, with what serves it. */
final class TableState {
    private final String name;
    private final Snapshot snapshot;
    private final Snapshot data;
    private final @Nullable TableIndex index;
    private final Optional<DerivedRows> derived;
    private final Map<String, Binder> binders = new ConcurrentHashMap<>();

    /** {@code name} is the table's own, however a request spelt it. */
    TableState(String name, Snapshot snapshot, TableIndex index) {
        this(name, snapshot, snapshot, index, Optional.empty());
    }

    private TableState(
            String name, Snapshot snapshot, Snapshot data, @Nullable TableIndex index, Optional<DerivedRows> derived) {
        this.name = name;
        this.snapshot = snapshot;
        this.data = data;
        this.index = index;
        this.derived = derived;
    }

    /** May read the cache. */
    static TableState of(ViewState view, ColumnIndex index) {
        String name = view.reading().name();
        Snapshot own = view.reading().snapshot();
        return switch (view.rows()) {
            case ViewState.Stored(boolean lasting) ->
                new TableState(name, own, own, lasting ? index.table(own) : null, Optional.empty());
            case ViewState.Computed(DerivedRows rows) -> new TableState(name, own, own, null, Optional.of(rows));
            case Projection(Snapshot table, Binder binder) -> {
                TableState state = new TableState(name, own, table, index.table(table), Optional.empty());
                state.binders.put(Policy.ALLOW_ALL.identity(), binder);
                yield state;
            }
        };
    }

    String name() {
        return name;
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
        if (isView() && access.hasView(name)) {
            return Policy.ALLOW_ALL;
        }
        return (isView() ? Optional.<Policy>empty() : access.table(name))
                .orElseThrow(() ->
                        new SluiceException(ErrorCode.TABLE_NOT_FOUND, "There is no table " + Names.quote(name) + "."));
    }

    /** Whether the index can hold it. If not, {@link Execution} has DuckDB answer. */
    boolean isIndexable() {
        return index != null;
    }

    Binder binder(Policy policy) {
        Binder known = binders.get(policy.identity());
        return known != null
                ? known
                : binders.computeIfAbsent(policy.identity(), _ -> new Binder(snapshot.schema(), policy));
    }

    /** The same table in another version. */
    TableState at(Snapshot other) {
        return other.fingerprint().equals(snapshot.fingerprint()) ? this : new TableState(name, other, index());
    }
}
