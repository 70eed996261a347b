package io.sluice.engine;

import io.sluice.index.TableIndex;
import io.sluice.lake.Snapshot;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Policy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A snapshot with what serves it. */
final class TableState {
    private final String name;
    private final Snapshot snapshot;
    private final TableIndex index;
    private final Map<String, Binder> binders = new ConcurrentHashMap<>();

    /** {@code name} is the table's own, however a request spelt it. */
    TableState(String name, Snapshot snapshot, TableIndex index) {
        this.name = name;
        this.snapshot = snapshot;
        this.index = index;
    }

    String name() {
        return name;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    TableIndex index() {
        return index;
    }

    /** What a caller may see of it. Throws if that is nothing. */
    Policy policy(Access access) {
        return access.table(name)
                .orElseThrow(() ->
                        new SluiceException(ErrorCode.TABLE_NOT_FOUND, "There is no table " + Names.quote(name) + "."));
    }

    /** Whether the index can hold it. If not, {@link Execution} has DuckDB answer. */
    boolean isIndexable() {
        return true;
    }

    Binder binder(Policy policy) {
        Binder known = binders.get(policy.identity());
        return known != null
                ? known
                : binders.computeIfAbsent(policy.identity(), id -> new Binder(snapshot.schema(), policy));
    }

    /** The same table in another version. */
    TableState at(Snapshot other) {
        return other.fingerprint().equals(snapshot.fingerprint()) ? this : new TableState(name, other, index);
    }
}
