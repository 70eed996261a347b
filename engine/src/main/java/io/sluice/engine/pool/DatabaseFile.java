package io.sluice.engine.pool;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.NaturalSql;
import io.sluice.duckdb.Sql;
import io.sluice.lake.DataFile;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.scan.Scan;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Position;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.DoubleConsumer;

/** A new DuckDB file that tables are copied into. For one thread. It is of use only once it is {@link #finish}ed. */
public final class DatabaseFile implements AutoCloseable {
    private static final String CATALOG = "target";
    /** The rows of one INSERT, after which progress is told: a large row group for each core. */
    private static final long STEP_ROWS = (long) Runtime.getRuntime().availableProcessors() << 20;

    private static final int STEP_FILES = 1024;

    /**
     * What to write.
     *
     * @param names of the columns, which DuckDB can hold side by side; one more adds each row's {@link Position}
     */
    public record Table(String schema, String name, List<Field> columns, List<String> names) {}

    private final DuckDb database;
    private final Scanner scanner;
    private final NaturalSql types;
    private final Cancellation cancellation;

    private DatabaseFile(DuckDb database, Scanner scanner, NaturalSql types, Cancellation cancellation) {
        this.database = database;
        this.scanner = scanner;
        this.types = types;
        this.cancellation = cancellation;
    }

    /** {@code database} is used for nothing else, knows the predicates of {@code scanner}, and is closed with the file. */
    public static DatabaseFile create(
            Path path, DuckDb database, Scanner scanner, NaturalSql types, Cancellation cancellation) {
        DatabaseFile file = new DatabaseFile(database, scanner, types, cancellation);
        try {
            // The log is not needed, since a file that is not finished is thrown away.
            file.run("ATTACH " + Sql.string(path.toAbsolutePath().toString()) + " AS " + CATALOG
                    + " (TYPE duckdb, RECOVERY_MODE no_wal_writes, STORAGE_VERSION '" + types.storageVersion() + "')");
            return file;
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /**
     * Copies a snapshot's live rows, in their order.
     *
     * @param progress is told the share of the rows that has been read so far, and may throw
     * @throws SluiceException if the table cannot be read
     * @throws DuckDbException if the file cannot be written
     */
    public void add(Table table, Snapshot snapshot, DoubleConsumer progress) {
        List<Field> columns = table.columns();
        StringJoiner definitions = new StringJoiner(", ", " (", ")");
        StringJoiner values = new StringJoiner(", ", " SELECT ", " FROM ");
        for (int i = 0; i < table.names().size(); i++) {
            DataType type = i < columns.size() ? columns.get(i).type() : Primitive.INT64;
            definitions.add(Sql.identifier(table.names().get(i)) + " " + types.type(type));
            values.add(i < columns.size() ? types.toNatural(Sql.column(i), type) : "pos");
        }
        String schema = CATALOG + "." + Sql.identifier(table.schema());
        String name = schema + "." + Sql.identifier(table.name());
        run("CREATE SCHEMA IF NOT EXISTS " + schema);
        run("CREATE TABLE " + name + definitions);
        double all =
                Math.max(1, snapshot.files().stream().mapToLong(DataFile::rows).sum());
        long read = 0;
        for (List<FileSlice> step : steps(snapshot)) {
            for (List<FileSlice> window :
                    scanner.windows(snapshot, columns, step, Condition.ALWAYS, Scanner.Extent.ALL, cancellation)) {
                insert("INSERT INTO " + name + values, snapshot, columns, window);
                read += window.stream().mapToLong(FileSlice::rows).sum();
                progress.accept(read / all);
            }
        }
    }

    public void finish() {
        run("CHECKPOINT " + CATALOG);
        run("DETACH " + CATALOG);
    }

    @Override
    public void close() {
        database.close();
    }

    private void insert(String statement, Snapshot snapshot, List<Field> columns, List<FileSlice> window) {
        try (Scan scan = scanner.open(snapshot, columns, window, false, cancellation)) {
            try {
                run(statement + "(" + scan.sql() + ")");
            } catch (DuckDbException e) {
                throw scan.explain(e).orElseThrow(() -> e);
            }
        }
        if (!snapshot.format().hasHistory() && !snapshot.isRemote()) {
            // A plain file may have been overwritten while it was read, which opening it again finds out.
            scanner.open(snapshot, columns, window, false, cancellation).close();
        }
    }

    private static List<List<FileSlice>> steps(Snapshot snapshot) {
        List<List<FileSlice>> steps = new ArrayList<>();
        long rowsInStep = STEP_ROWS;
        for (int file = 0; file < snapshot.files().size(); file++) {
            long rows = snapshot.files().get(file).rows();
            long pieces = Math.max(1, rows / STEP_ROWS);
            for (long piece = 0; piece < pieces; piece++) {
                if (rowsInStep >= STEP_ROWS || steps.getLast().size() == STEP_FILES) {
                    steps.add(new ArrayList<>());
                    rowsInStep = 0;
                }
                FileSlice slice = new FileSlice(file, rows * piece / pieces, rows * (piece + 1) / pieces);
                steps.getLast().add(slice);
                rowsInStep += slice.rows();
            }
        }
        return steps;
    }

    private void run(String sql) {
        database.execute(sql, cancellation);
    }
}
