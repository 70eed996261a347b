package io.sluice.engine.sql;

import io.sluice.duckdb.Rows;
import io.sluice.model.batch.Batch;

/** Takes the batches of a request's queries until it has enough rows. Each batch ends with a vector of positions. */
abstract class RowSink {
    /** DuckDB refuses numbers from 2^62; no table comes near a quarter of that. */
    private static final long MAX_SQL_ROWS = 1L << 60;

    /** More rows than this are read as a stream, rather than found as a page is. */
    private static final long FEW_ROWS = 1 << 20;

    private final long maxRows;
    private long rows;

    RowSink(long maxRows) {
        this.maxRows = maxRows;
    }

    abstract void add(Batch batch);

    /** The clause that gives the wanted rows after skipping some. */
    final String limit(long offset) {
        return (wanted() < MAX_SQL_ROWS ? " LIMIT " + wanted() : "")
                + (offset > 0 ? " OFFSET " + Math.min(MAX_SQL_ROWS, offset) : "");
    }

    /** The skipped and the wanted rows together. */
    final long end(long offset) {
        return Math.min(MAX_SQL_ROWS, offset) + Math.min(MAX_SQL_ROWS, wanted());
    }

    /** The rows that are still wanted. */
    final long wanted() {
        return maxRows - rows;
    }

    final boolean wantsFew() {
        return wanted() <= FEW_ROWS;
    }

    final long rows() {
        return rows;
    }

    boolean isFull() {
        return rows == maxRows;
    }

    final void fill(Rows source) {
        while (!isFull()) {
            Batch batch = source.next();
            if (batch == null) {
                return;
            }
            int taken = (int) Math.min(batch.rows(), wanted());
            if (taken > 0) {
                rows += taken;
                add(new Batch(taken, batch.columns()));
            }
        }
    }
}
