package io.sluice.duckdb;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Vector;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running query. Its batches are copies on the heap, and stay valid after it is closed. */
public final class Rows implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Rows.class);
    private static final int BATCH_ROWS = 8192;

    /** DuckDB counts only rows, so a batch of long ones is brought onto the heap in parts of about this size. */
    private static final long BATCH_BYTES = 8 << 20;

    /** Users' SQL can make rows of any size, and their copy must fit the heap. */
    private static final int SESSION_BATCH_ROWS = 2048;

    private static final long MAX_SESSION_BATCH_BYTES = 256_000_000;
    private static final String LOST_ERROR = "Invalid Input Error: Invalid result set";

    private final List<DataType> types;
    private final Cancellation cancellation;
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final BufferAllocator allocator;
    private final @Nullable Input input;
    private final List<Scalar.Constant> parameters;
    private final boolean ownsConnection;
    private final ArrowReader reader;

    /** How many rows of the reader's batch have been given. */
    private int given;

    Rows(
            DuckDBConnection connection,
            BufferAllocator allocator,
            String sql,
            @Nullable Input input,
            List<DataType> types,
            Cancellation cancellation) {
        this(connection, allocator, sql, input, List.of(), types, cancellation, true);
    }

    /** For a {@link Session}, which keeps its connection. */
    static Rows borrowing(
            DuckDBConnection connection,
            BufferAllocator allocator,
            String sql,
            List<Scalar.Constant> parameters,
            List<DataType> types,
            Cancellation cancellation) {
        return new Rows(connection, allocator, sql, null, parameters, types, cancellation, false);
    }

    private Rows(
            DuckDBConnection connection,
            BufferAllocator allocator,
            String sql,
            @Nullable Input input,
            List<Scalar.Constant> parameters,
            List<DataType> types,
            Cancellation cancellation,
            boolean ownsConnection) {
        this.allocator = allocator;
        this.parameters = parameters;
        this.ownsConnection = ownsConnection;
        this.input = input;
        this.types = types;
        this.cancellation = cancellation;
        if (ownsConnection) {
            resources.push(connection);
        }
        try {
            DuckDBResultSet result = start(connection, sql);
            resources.push(result);
            reader =
                    (ArrowReader) result.arrowExportStream(allocator, ownsConnection ? BATCH_ROWS : SESSION_BATCH_ROWS);
            resources.push(reader);
        } catch (SQLException e) {
            close();
            throw failure(e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /**
     * The driver drops the message of an error that comes before a stream's first rows. EXPLAIN ANALYZE runs the query
     * without a stream, so it meets the same error and keeps it.
     */
    private DuckDBResultSet start(DuckDBConnection connection, String sql) throws SQLException {
        try {
            return execute(connection, sql);
        } catch (SQLException e) {
            if (!LOST_ERROR.equals(e.getMessage())) {
                throw e;
            }
            cancellation.check();
            execute(connection, "EXPLAIN ANALYZE " + sql).close();
            return execute(connection, sql); // the cause has passed, as a lack of memory does
        }
    }

    private DuckDBResultSet execute(DuckDBConnection connection, String sql) throws SQLException {
        if (input != null) {
            ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
            // Freed last, since DuckDB points into it for as long as the connection is open.
            resources.addLast(() -> {
                try (stream) {
                    stream.release();
                }
            });
            Data.exportArrayStream(allocator, input.read(allocator), stream);
            connection.registerArrowStream(Input.TABLE, stream);
        }
        PreparedStatement statement = connection.prepareStatement(sql);
        resources.push(statement);
        Parameters.bind(statement, parameters);
        resources.push(cancellation.onCancel(() -> interrupt(statement)));
        cancellation.check();
        return (DuckDBResultSet) statement.executeQuery();
    }

    /** The next batch, or null after the last. */
    public @Nullable Batch next() {
        cancellation.check();
        try {
            VectorSchemaRoot loaded = reader.getVectorSchemaRoot();
            if (given >= loaded.getRowCount()) {
                if (!reader.loadNextBatch()) {
                    // An interrupted query must never look like one that ended.
                    cancellation.check();
                    return null;
                }
                given = 0;
            }
            long bytes = bytes(loaded);
            if (!ownsConnection && bytes > MAX_SESSION_BATCH_BYTES) {
                throw new SluiceException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "The rows are over the limit of 256 MB for " + SESSION_BATCH_ROWS
                                + " in a row. Select less of each.");
            }
            if (bytes <= BATCH_BYTES) {
                given = loaded.getRowCount();
                return copy(loaded);
            }
            int rows = Math.clamp(loaded.getRowCount() * BATCH_BYTES / bytes, 1, loaded.getRowCount() - given);
            try (VectorSchemaRoot part = loaded.slice(given, rows)) {
                given += rows;
                return copy(part);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static long bytes(VectorSchemaRoot root) {
        return root.getFieldVectors().stream()
                .mapToLong(FieldVector::getBufferSize)
                .sum();
    }

    private Batch copy(VectorSchemaRoot rows) {
        List<Vector> columns = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            columns.add(ArrowVectors.copy(rows.getVector(i), types.get(i)));
        }
        return new Batch(rows.getRowCount(), columns);
    }

    private DuckDbException failure(Exception cause) {
        cancellation.check();
        return new DuckDbException(cause);
    }

    static void interrupt(PreparedStatement statement) {
        try {
            statement.cancel();
        } catch (SQLException e) {
            LOG.debug("The query ended before it could be interrupted", e);
        }
    }

    @Override
    public void close() {
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (Exception e) {
                LOG.warn("Could not release a DuckDB query", e);
            }
        }
    }
}
