package io.sluice.duckdb;

import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Types as someone who writes SQL expects them, where {@link Sql#type} has a plainer form: instants have a zone, a
 * variant is JSON, and a struct's members have their names. Conversions assume that the database's zone is UTC.
 */
public enum NaturalSql {
    /** For the embedded DuckDB. */
    EMBEDDED("latest"),
    /** For files that DuckDB 1.2 can open, which has no empty struct and no zoned timestamp in nanoseconds. */
    PORTABLE("v1.2.0");

    private final String storageVersion;

    NaturalSql(String storageVersion) {
        this.storageVersion = storageVersion;
    }

    /** The format of a database file that holds these types. */
    public String storageVersion() {
        return storageVersion;
    }

    public String type(DataType type) {
        return switch (type) {
            case ListType list -> type(list.element()) + "[]";
            case MapType map -> "MAP(" + type(map.key()) + "," + type(map.value()) + ")";
            case StructType struct when struct.fields().isEmpty() -> this == EMBEDDED ? "STRUCT" : "JSON";
            case StructType struct -> {
                List<String> names = names(struct.fields());
                yield IntStream.range(0, names.size())
                        .mapToObj(i -> Sql.identifier(names.get(i)) + " "
                                + type(struct.fields().get(i).type()))
                        .collect(Collectors.joining(",", "STRUCT(", ")"));
            }
            case Primitive.TIMESTAMP -> "TIMESTAMPTZ";
            case Primitive.TIMESTAMP_NS -> this == EMBEDDED ? "TIMESTAMPTZ_NS" : Sql.type(type);
            // DuckDB's own VARIANT would round large numbers.
            case Primitive.VARIANT -> "JSON";
            default -> Sql.type(type);
        };
    }

    /** SQL of the natural type, given SQL of the {@link Sql#type}. That may be repeated, so it should be a name. */
    public String toNatural(String plain, DataType type) {
        return convert(plain, type, true, 0);
    }

    /** The opposite of {@link #toNatural}. */
    public String toPlain(String natural, DataType type) {
        return convert(natural, type, false, 0);
    }

    /** A SELECT of {@code c0, c1, …} in their natural types, given one that has them in their {@link Sql#type}s. */
    public String select(List<Field> columns, String plainRows) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> toNatural(Sql.column(i), columns.get(i).type()) + " AS " + Sql.column(i))
                .collect(Collectors.joining(", ", "SELECT ", " FROM (" + plainRows + ")"));
    }

    /** The fields' names as DuckDB can hold them side by side; see {@link #distinct}. */
    public static List<String> names(List<Field> fields) {
        return distinct(fields.stream().map(Field::name).toList());
    }

    /**
     * DuckDB ignores the case of ASCII letters, and takes no name that is empty or holds a NUL. Of names that clash the
     * first is kept, and the others end in {@code _1}, {@code _2} and so on. A name that does not clash never changes.
     */
    public static List<String> distinct(List<String> names) {
        List<String> legal = names.stream()
                .map(name -> name.isEmpty() ? "_" : name.replace('\0', '_'))
                .toList();
        Set<String> reserved = legal.stream().map(NaturalSql::fold).collect(Collectors.toCollection(HashSet::new));
        Map<String, Integer> lastSuffix = new HashMap<>();
        List<String> distinct = new ArrayList<>();
        for (String name : legal) {
            String chosen = name;
            if (lastSuffix.putIfAbsent(fold(name), 0) != null) {
                do {
                    chosen = name + "_" + lastSuffix.merge(fold(name), 1, Integer::sum);
                } while (!reserved.add(fold(chosen)));
            }
            distinct.add(chosen);
        }
        return distinct;
    }

    /** A name as DuckDB compares it. */
    public static String fold(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }

    private String convert(String value, DataType type, boolean toNatural, int depth) {
        if (type(type).equals(Sql.type(type))) {
            return value;
        }
        String item = "item" + depth;
        if (type instanceof ListType list) {
            return Sql.transform(value, item, convert(item, list.element(), toNatural, depth + 1));
        }
        if (type instanceof MapType map) {
            String entry = "{'key': " + convert(Sql.memberAt(item, 0), map.key(), toNatural, depth + 1) + ", 'value': "
                    + convert(Sql.memberAt(item, 1), map.value(), toNatural, depth + 1) + "}";
            return "map_from_entries(" + Sql.transform("map_entries(" + value + ")", item, entry) + ")";
        }
        if (type instanceof StructType struct) {
            return "CASE WHEN " + value + " IS NOT NULL THEN " + members(value, struct, toNatural, depth) + " END";
        }
        String cast = "CAST(" + value + " AS " + (toNatural ? type(type) : Sql.type(type)) + ")";
        // The cast goes through the calendar library, which is slow. It is left for the infinities, which have no
        // epoch.
        return type == Primitive.TIMESTAMP
                ? "coalesce(make_timestamp" + (toNatural ? "tz" : "") + "(epoch_us(" + value + ")), " + cast + ")"
                : cast;
    }

    /** A cast would match members by name. */
    private String members(String value, StructType struct, boolean toNatural, int depth) {
        if (struct.fields().isEmpty()) {
            return !toNatural ? "ROW(NULL)::" + Sql.type(struct) : this == EMBEDDED ? "struct_pack()" : "'{}'::JSON";
        }
        List<String> names = names(struct.fields());
        return IntStream.range(0, names.size())
                .mapToObj(i -> (toNatural ? Sql.identifier(names.get(i)) : Sql.member(i)) + " := "
                        + convert(Sql.memberAt(value, i), struct.fields().get(i).type(), toNatural, depth))
                .collect(Collectors.joining(", ", "struct_pack(", ")"));
    }
}
