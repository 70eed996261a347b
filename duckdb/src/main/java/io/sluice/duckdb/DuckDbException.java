package io.sluice.duckdb;

import java.util.regex.Pattern;

/** DuckDB refused or failed a statement. The message is DuckDB's own: it may hold paths and values, so never show it. */
public final class DuckDbException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Pattern SPILL_FAILURE =
            Pattern.compile("IO Error: Could not write file .*duckdb_temp.*No space left on device");

    DuckDbException(Exception cause) {
        super(cause.getMessage(), cause);
    }

    /** Whether it spilled, and the disk was full. */
    public boolean filledSpillDisk() {
        return SPILL_FAILURE.matcher(getMessage()).find();
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
