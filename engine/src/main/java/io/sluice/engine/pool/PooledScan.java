package io.sluice.engine.pool;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.SqlPredicate;
import io.sluice.lake.scan.Scan;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** The rows that a copy holds, and then those of the files that it lacks. Either part may be missing. */
final class PooledScan implements TableScan {
    private final Selection selection;
    private final List<String> parts = new ArrayList<>();
    private final Deque<Runnable> releases = new ConcurrentLinkedDeque<>();
    private @Nullable Copy copy;
    private @Nullable Scan files;
    private boolean masksDeletedRows;

    PooledScan(Selection selection) {
        this.selection = selection;
    }

    void onClose(Runnable release) {
        releases.push(release);
    }

    void add(Copy held, Overlap overlap, DuckDb database) {
        copy = held;
        masksDeletedRows |= overlap.hasStaleRows();
        parts.add(held.sql(selection, overlap, test -> {
            SqlPredicate predicate = database.predicate(test);
            onClose(predicate::close);
            return predicate;
        }));
    }

    void add(Scan scan) {
        files = scan;
        masksDeletedRows |= scan.masksDeletedRows();
        onClose(scan::close);
        parts.add(selection.sql(scan));
    }

    @Override
    public String sql() {
        return parts.size() == 1 ? parts.getFirst() : "SELECT * FROM (" + String.join(" UNION ALL ", parts) + ")";
    }

    @Override
    public boolean masksDeletedRows() {
        return masksDeletedRows;
    }

    @Override
    public Optional<SluiceException> explain(DuckDbException failure) {
        if (copy != null && copy.discardIfDamaged(failure)) {
            return Optional.of(new SluiceException(
                    ErrorCode.GONE,
                    "The cache's copy of a table was damaged, and has been dropped. Try again.",
                    failure));
        }
        return files == null ? Optional.empty() : files.explain(failure);
    }

    @Override
    public void close() {
        for (Runnable release = releases.poll(); release != null; release = releases.poll()) {
            release.run();
        }
    }
}
