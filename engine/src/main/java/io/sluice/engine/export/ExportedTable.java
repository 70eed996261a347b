package io.sluice.engine.export;

import io.sluice.duckdb.NaturalSql;
import io.sluice.engine.pool.DatabaseFile;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Reading;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.StructType;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table, and the names that it gets in the file.
 *
 * @param name its name in the lake
 * @param exportedName which no other table of the export has, whatever the case
 */
record ExportedTable(String name, String exportedName, Snapshot snapshot) {
    private static final Pattern QUALIFIED =
            Pattern.compile("(?is)(?!(?:main|information_schema|pg_catalog)\\.[^.]+$)(.+)\\.([^.]+)");

    static List<ExportedTable> of(List<Reading> tables) {
        List<String> names =
                NaturalSql.distinct(tables.stream().map(Reading::name).toList());
        return IntStream.range(0, tables.size())
                .mapToObj(i -> new ExportedTable(
                        tables.get(i).name(), names.get(i), tables.get(i).snapshot()))
                .toList();
    }

    /** What comes before a name's last dot is its schema, unless that is one of DuckDB's own. */
    DatabaseFile.Table layout() {
        List<Field> columns = snapshot.schema().fields();
        Matcher parts = QUALIFIED.matcher(exportedName);
        return parts.matches()
                ? new DatabaseFile.Table(parts.group(1), parts.group(2), columns, NaturalSql.names(columns))
                : new DatabaseFile.Table("main", exportedName, columns, NaturalSql.names(columns));
    }

    /** A sentence for the table, and for each column and struct member, whose name changes. */
    List<String> renamings() {
        Stream<String> own = name.equals(exportedName) ? Stream.of() : Stream.of(renaming("Table", name, exportedName));
        return Stream.concat(own, renamings(name, snapshot.schema())).toList();
    }

    private static Stream<String> renamings(String path, DataType type) {
        return switch (type) {
            case StructType struct -> {
                List<String> names = NaturalSql.names(struct.fields());
                yield IntStream.range(0, names.size())
                        .boxed()
                        .flatMap(i -> renamings(path, struct.fields().get(i), names.get(i)));
            }
            case ListType list -> renamings(path, list.element());
            case MapType map -> Stream.concat(renamings(path, map.key()), renamings(path, map.value()));
            default -> Stream.of();
        };
    }

    private static Stream<String> renamings(String parent, Field field, String newName) {
        String path = parent + "." + field.name();
        return Stream.concat(
                field.name().equals(newName) ? Stream.of() : Stream.of(renaming("Column", path, newName)),
                renamings(path, field.type()));
    }

    private static String renaming(String kind, String from, String to) {
        return kind + " '" + from + "' is renamed '" + to + "', as DuckDB ignores case and takes no empty name.";
    }
}
