package io.sluice.engine.sql;

import io.sluice.duckdb.DuckDbException;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;

/** Says why a query failed. DuckDB's own message may quote rows that the caller must not see, so it is never used. */
final class QueryFailures {
    private QueryFailures() {}

    static boolean isOverflow(SluiceException failure) {
        return failure.code() == ErrorCode.INVALID_QUERY;
    }

    static SluiceException explain(DuckDbException failure) {
        String message = failure.getMessage();
        if (message.contains("Out of Range Error") || message.contains("Conversion Error")) {
            return new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    "A calculation in the query overflowed: numbers are exact up to 38 digits, and a timestamp must "
                            + "stay within its type. Use smaller values, or 'divby 1' to calculate with doubles.",
                    failure);
        }
        if (message.contains("Out of Memory Error") || failure.filledSpillDisk()) {
            return new SluiceException(
                    ErrorCode.OVERLOADED,
                    "The query needs more memory than is free. Try again, or ask for fewer rows, columns or groups.",
                    failure);
        }
        return new SluiceException(ErrorCode.INTERNAL, "The query failed. The server's log has the cause.", failure);
    }
}
