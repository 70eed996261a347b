package io.sluice.lake.scan;

import io.sluice.duckdb.DuckDbException;
import io.sluice.model.SluiceException;
import java.util.List;
import java.util.Optional;

/** Some rows of a snapshot as SQL, which can be run any number of times until the scan is closed. */
public final class Scan implements AutoCloseable {
    private final String sql;
    private final boolean inOrder;
    private final boolean masksDeletedRows;
    private final ScanFailures failures;
    private final List<Runnable> releases;

    Scan(String sql, boolean inOrder, boolean masksDeletedRows, ScanFailures failures, List<Runnable> releases) {
        this.sql = sql;
        this.inOrder = inOrder;
        this.masksDeletedRows = masksDeletedRows;
        this.failures = failures;
        this.releases = releases;
    }

    /**
     * A SELECT of the columns as {@code c0, c1, …}, each of exactly its {@link Sql#type}, and then {@code pos}, the
     * row's {@link Position}. A filter on {@code pos} skips no data; slices do.
     */
    public String sql() {
        return sql;
    }

    /** Whether rows come by ascending {@code pos} without ORDER BY, also through a filter, a projection and a LIMIT. */
    public boolean inOrder() {
        return inOrder;
    }

    /** Whether deleted rows are read, and filtered out. */
    public boolean masksDeletedRows() {
        return masksDeletedRows;
    }

    /** What callers may be told of a failed query over this scan, if reading a file is what failed. */
    public Optional<SluiceException> explain(DuckDbException failure) {
        return failures.explain(failure);
    }

    /** Last first, so that the cache's allowance is given back once the leases are. */
    static void release(List<Runnable> releases) {
        for (int i = releases.size() - 1; i >= 0; i--) {
            releases.get(i).run();
        }
    }

    @Override
    public void close() {
        release(releases);
        releases.clear();
    }
}
