package io.sluice.bench;

import io.sluice.duckdb.Sql;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.testkit.DeltaFixture;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.roaringbitmap.RoaringBitmap;

/** The eight tables of TPC-H as Delta tables, each with one file for each unit of scale. */
final class TpchLake {
    private static final DecimalType MONEY = new DecimalType(15, 2);

    private TpchLake() {}

    static List<String> tables() {
        return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    }

    /** Writes the tables, unless the folder has them at this scale. */
    static void provide(WorkFolder work, double scale) throws IOException, SQLException {
        Path stamp = work.file("tpch.recipe");
        String recipe = "scale " + scale + "\n";
        if (Files.exists(stamp) && Files.readString(stamp).equals(recipe)) {
            return;
        }
        Files.deleteIfExists(stamp);
        try (DuckDBConnection database = Database.open()) {
            for (TpchTable<?> table : TpchTable.getTables()) {
                write(database, table, scale, work);
                System.err.println("Wrote " + table.getTableName());
            }
        }
        Files.writeString(stamp, recipe);
    }

    private static <E extends TpchEntity> void write(
            DuckDBConnection database, TpchTable<E> table, double scale, WorkFolder work)
            throws IOException, SQLException {
        Path folder = work.lake().resolve(table.getTableName());
        WorkFolder.delete(folder);
        Path drafts = Files.createDirectories(work.file("drafts"));
        List<Field> fields = table.getColumns().stream()
                .map(column -> new Field(column.getColumnName(), type(column)))
                .toList();
        String columns = fields.stream()
                .map(field -> field.name() + " " + Sql.type(field.type()))
                .collect(Collectors.joining(", "));
        List<DeltaFixture.ReadyFile> files = new ArrayList<>();
        int parts = (int) Math.ceil(scale);
        for (int part = 1; part <= parts; part++) {
            Database.execute(database, "CREATE OR REPLACE TABLE made (" + columns + ")");
            long rows = append(database, table, table.createGenerator(scale, part, parts));
            if (rows > 0) {
                Path file = drafts.resolve(part + ".parquet");
                Database.execute(database, "COPY made TO " + Sql.string(file.toString()));
                files.add(new DeltaFixture.ReadyFile(file, rows, new RoaringBitmap()));
            }
        }
        DeltaFixture.create(folder, new StructType(fields)).addFiles(files);
        WorkFolder.delete(drafts);
    }

    private static <E extends TpchEntity> long append(DuckDBConnection database, TpchTable<E> table, Iterable<E> rows)
            throws SQLException {
        long count = 0;
        try (DuckDBAppender made = database.createAppender("made")) {
            for (E row : rows) {
                made.beginRow();
                for (TpchColumn<E> column : table.getColumns()) {
                    switch (column.getType().getBase()) {
                        case IDENTIFIER -> made.append(column.getIdentifier(row));
                        case INTEGER -> made.append(column.getInteger(row));
                        case DATE -> made.appendEpochDays(column.getDate(row));
                        case DOUBLE -> made.appendDecimal(Math.round(column.getDouble(row) * 100));
                        case VARCHAR -> made.append(column.getString(row));
                    }
                }
                made.endRow();
                count++;
            }
        }
        return count;
    }

    /** The generator gives doubles where the specification has decimals. */
    private static DataType type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> Primitive.INT64;
            case INTEGER -> Primitive.INT32;
            case DATE -> Primitive.DATE;
            case DOUBLE -> MONEY;
            case VARCHAR -> Primitive.STRING;
        };
    }
}
