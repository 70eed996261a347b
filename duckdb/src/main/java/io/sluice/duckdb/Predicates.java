package io.sluice.duckdb;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/** The open {@link SqlPredicate}s of a database and its siblings. DuckDB cannot drop a function, so one serves them all, by number. */
final class Predicates {
    private static final String FUNCTION = "sluice_test";

    private final Map<Long, LongPredicate> tests = new ConcurrentHashMap<>();
    private final AtomicLong lastNumber = new AtomicLong();

    void install(DuckDBConnection connection) throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName(FUNCTION)
                    .withParameters(DuckDBColumnType.BIGINT, DuckDBColumnType.BIGINT)
                    .withReturnType(DuckDBColumnType.BOOLEAN)
                    // Keeps it out of the Parquet reader, so that it sees only rows that passed the filters there.
                    .withVolatile()
                    .withVectorizedFunction(this::apply)
                    .register(connection);
        }
    }

    SqlPredicate add(LongPredicate test) {
        long number = lastNumber.incrementAndGet();
        tests.put(number, test);
        return new SqlPredicate() {
            @Override
            public String sql(String argument) {
                return FUNCTION + "(" + number + ", " + argument + ")";
            }

            @Override
            public void close() {
                tests.remove(number);
            }
        };
    }

    private void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        long rows = input.rowCount();
        if (rows == 0) {
            return;
        }
        LongPredicate test = requireNonNull(tests.get(input.vector(0).getLong(0)), "the predicate was closed");
        DuckDBReadableVector arguments = input.vector(1);
        for (long row = 0; row < rows; row++) {
            output.setBoolean(row, test.test(arguments.getLong(row)));
        }
    }
}
