package io.sluice.lake.scan;

import io.sluice.duckdb.Sql;
import io.sluice.lake.StoredField;
import io.sluice.lake.parquet.FileErrors;
import io.sluice.lake.parquet.FileSchema;
import io.sluice.lake.parquet.ParquetColumn;
import io.sluice.model.SluiceException;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Layout;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a table's fields in one file's schema, at every level, and says in SQL how to read them. */
final class FieldMapping {
    private final FileSchema schema;
    private final String path;

    /** {@code path} is a file with this schema, for messages. */
    FieldMapping(FileSchema schema, String path) {
        this.schema = schema;
        this.path = path;
    }

    /** For each field, its place among the stored ones, or -1. */
    int[] locate(List<StoredField> fields, List<ParquetColumn> stored) {
        boolean byId = schema.hasIds()
                && stored.stream().anyMatch(column -> column.id().isPresent());
        Map<Integer, Integer> ids = new HashMap<>();
        Map<String, Integer> exact = new HashMap<>();
        Map<String, Integer> folded = new HashMap<>();
        // A column that is one field's by its exact name is not also another's by a different case.
        Set<String> claimed =
                fields.stream().flatMap(field -> field.names().stream()).collect(Collectors.toSet());
        for (int place = 0; place < stored.size(); place++) {
            ParquetColumn column = stored.get(place);
            if (column.id().isPresent()) {
                ids.putIfAbsent(column.id().getAsInt(), place);
            }
            exact.putIfAbsent(column.name(), place);
            if (!claimed.contains(column.name())) {
                folded.putIfAbsent(fold(column.name()), place);
            }
        }
        return fields.stream()
                .mapToInt(field -> byId && field.parquetId().isPresent()
                        ? ids.getOrDefault(field.parquetId().getAsInt(), -1)
                        : Stream.concat(
                                        field.names().stream().map(exact::get),
                                        field.names().stream().map(name -> folded.get(fold(name))))
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElse(-1))
                .toArray();
    }

    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** What a field reads as in a file that lacks it. */
    static String absent(StoredField field) {
        return Sql.literal(field.fallback().orElse(null), field.field().type());
    }

    /** SQL of exactly the field's type, given SQL for the stored value. */
    String read(StoredField field, ParquetColumn stored, String value) {
        return read(field, stored, value, 0);
    }

    private String read(StoredField field, ParquetColumn stored, String value, int depth) {
        DataType type = field.field().type();
        stored.requireReadable(path);
        if (stored.form() == ParquetColumn.Form.ALL_NULL) {
            return Sql.literal(null, type);
        }
        if (type instanceof StructType && stored.type() instanceof StructType) {
            return struct(field, stored, value, depth);
        }
        String item = "x" + depth;
        if (type instanceof ListType && stored.type() instanceof ListType) {
            String element = read(field.children().get(0), stored.children().get(0), item, depth + 1);
            return element.equals(item) ? value : Sql.transform(value, item, element);
        }
        if (type instanceof MapType && stored.type() instanceof MapType) {
            String key = read(field.children().get(0), stored.children().get(0), Sql.memberAt(item, 0), depth + 1);
            String entry = read(field.children().get(1), stored.children().get(1), Sql.memberAt(item, 1), depth + 1);
            return key.equals(Sql.memberAt(item, 0)) && entry.equals(Sql.memberAt(item, 1))
                    ? value
                    : "map_from_entries("
                            + Sql.transform(
                                    "map_entries(" + value + ")", item, "{'key': " + key + ", 'value': " + entry + "}")
                            + ")";
        }
        if (type == Primitive.VARIANT && stored.type() instanceof StructType) {
            return Variants.unannotated(stored, value).orElseThrow(() -> mismatch(field, stored));
        }
        if (type.layout() == Layout.NESTED || stored.type().layout() == Layout.NESTED) {
            throw mismatch(field, stored);
        }
        return Conversions.of(value, stored, type).orElseThrow(() -> mismatch(field, stored));
    }

    private String struct(StoredField field, ParquetColumn stored, String value, int depth) {
        int[] places = locate(field.children(), stored.children());
        // DuckDB gives the only member of a repeated group in place of the group.
        boolean bare = stored.form() == ParquetColumn.Form.REPEATED_GROUP
                && stored.children().size() == 1;
        StringJoiner members = new StringJoiner(", ", "struct_pack(", ")")
                .setEmptyValue("ROW(NULL)::" + Sql.type(field.field().type()));
        for (int i = 0; i < places.length; i++) {
            StoredField child = field.children().get(i);
            members.add(Sql.member(i) + " := "
                    + (places[i] < 0
                            ? absent(child)
                            : read(
                                    child,
                                    stored.children().get(places[i]),
                                    bare ? value : Sql.memberAt(value, places[i]),
                                    depth)));
        }
        return bare ? members.toString() : "CASE WHEN " + value + " IS NOT NULL THEN " + members + " END";
    }

    private SluiceException mismatch(StoredField field, ParquetColumn stored) {
        return FileErrors.unreadable(
                path,
                "it stores '" + field.field().name() + "' as " + stored.type() + ", but the table's type is "
                        + field.field().type() + ". Write the file again with the table's types",
                null);
    }
}
