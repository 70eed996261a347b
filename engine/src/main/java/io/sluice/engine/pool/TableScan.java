package io.sluice.engine.pool;

import io.sluice.duckdb.DuckDbException;
import io.sluice.model.SluiceException;
import java.util.Optional;

/** Rows of a table as SQL for {@link BufferPool#database()}, which can be run any number of times until closed. */
public interface TableScan extends AutoCloseable {
    /**
     * A SELECT of the columns as {@code c0, c1, …}, each of its natural SQL type. With no columns, it has one that holds
     * nothing of the table.
     */
    String sql();

    /** Whether {@link #sql()} reads rows that have left the table, and filters them out. */
    boolean masksDeletedRows();

    /** What callers may be told of a failed query over this scan, if reading the table is what failed. */
    Optional<SluiceException> explain(DuckDbException failure);

    @Override
    void close();
}
