package io.sluice.duckdb;

import io.sluice.model.Cancellation;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;

/**
 * Statements that run one after another on one connection, and so share its temporary views and macros. Parameters
 * stand for {@code $1, $2, …}. For one thread at a time; every call blocks.
 */
public final class Session implements AutoCloseable {
    private static final BufferAllocator MEMORY = new RootAllocator();

    private final DuckDBConnection connection;
    private final Cancellation cancellation;

    public Session(DuckDb database, Cancellation cancellation) {
        this.connection = database.connect();
        this.cancellation = cancellation;
    }

    /** Runs a statement whose result is not wanted. */
    public void execute(String sql) {
        texts(sql, List.of(), 0);
    }

    /** The first columns of a small result, which hold text and no null. */
    public List<List<String>> texts(String sql, List<Scalar.Constant> parameters, int columns) {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                var _ = cancellation.onCancel(() -> Rows.interrupt(statement))) {
            Parameters.bind(statement, parameters);
            cancellation.check();
            List<List<String>> rows = new ArrayList<>();
            if (statement.execute()) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<String> row = new ArrayList<>(columns);
                    for (int i = 1; i <= columns; i++) {
                        row.add(result.getString(i));
                    }
                    rows.add(row);
                }
            }
            cancellation.check();
            return rows;
        } catch (SQLException e) {
            cancellation.check();
            throw new DuckDbException(e);
        }
    }

    /** Like {@link DuckDb#query}. The rows must be closed before the next statement. */
    public Rows query(String sql, List<Scalar.Constant> parameters, List<DataType> types) {
        return Rows.borrowing(connection, MEMORY, sql, parameters, types, cancellation);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new DuckDbException(e);
        }
    }
}
