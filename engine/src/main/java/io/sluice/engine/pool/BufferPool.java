package io.sluice.engine.pool;

import io.sluice.duckdb.DuckDb;
import io.sluice.lake.Snapshot;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.plan.Condition;
import io.sluice.model.type.Field;
import io.sluice.storage.DiskCache;
import java.util.List;

/** Gives users' SQL its tables. Safe for concurrent use. */
public final class BufferPool implements AutoCloseable {
    private final DuckDb database;

    /** Opens nothing yet. {@code shared} is the database that {@code scanner} writes SQL for. */
    public BufferPool(DuckDb shared, Scanner scanner, DiskCache cache, long memoryBytes) {
        this.database = shared;
    }

    /** Where users' SQL runs, under a memory limit of its own. */
    public DuckDb database() {
        return database;
    }

    /**
     * Blocks.
     *
     * @param rows passed by exactly the rows given; it may read any column
     * @param wanted rows that fail it may be left out, so that files can be skipped
     */
    public TableScan open(
            Snapshot snapshot, List<Field> columns, Condition rows, Condition wanted, Cancellation cancellation) {
        throw new UnsupportedOperationException();
    }

    /** The builds that are queued or running. */
    public int building() {
        return 0;
    }

    @Override
    public void close() {}
}
