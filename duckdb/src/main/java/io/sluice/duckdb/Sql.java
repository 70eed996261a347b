package io.sluice.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.model.type.Value;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Types and values as DuckDB SQL. All text that users control enters SQL through here. */
public final class Sql {
    private Sql() {}

    public static String column(int index) {
        return "c" + index;
    }

    public static String member(int index) {
        return "f" + index;
    }

    /** Instants are plain timestamps in UTC, which keeps time zones out of DuckDB; a variant is its JSON text. */
    public static String type(DataType type) {
        return switch (type) {
            case DecimalType decimal -> "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
            case ListType list -> type(list.element()) + "[]";
            case MapType map -> "MAP(" + type(map.key()) + "," + type(map.value()) + ")";
            // DuckDB has no struct type without members.
            case StructType struct when struct.fields().isEmpty() -> "STRUCT(unused BOOLEAN)";
            case StructType struct ->
                IntStream.range(0, struct.fields().size())
                        .mapToObj(i ->
                                member(i) + " " + type(struct.fields().get(i).type()))
                        .collect(Collectors.joining(",", "STRUCT(", ")"));
            case Primitive primitive -> primitive(primitive);
        };
    }

    private static String primitive(Primitive type) {
        return switch (type) {
            case BOOLEAN -> "BOOLEAN";
            case INT8 -> "TINYINT";
            case INT16 -> "SMALLINT";
            case INT32 -> "INTEGER";
            case INT64 -> "BIGINT";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case DATE -> "DATE";
            case TIME -> "TIME";
            case TIME_NS -> "TIME_NS";
            case TIMESTAMP, TIMESTAMP_NTZ -> "TIMESTAMP";
            case TIMESTAMP_NS, TIMESTAMP_NTZ_NS -> "TIMESTAMP_NS";
            case STRING, VARIANT -> "VARCHAR";
            case BINARY -> "BLOB";
            case UUID -> "UUID";
        };
    }

    /** A constant of exactly this type. */
    public static String literal(@Nullable Value value, DataType type) {
        if (value == null) {
            return "NULL::" + type(type);
        }
        if (type instanceof DecimalType decimal) {
            return cast(value.asDecimal(decimal).toPlainString(), type);
        }
        return switch ((Primitive) type) {
            case BOOLEAN -> value.asLong() == 0 ? "false" : "true";
            case INT8, INT16, INT32, INT64 -> cast(Long.toString(value.asLong()), type);
            case FLOAT, DOUBLE ->
                cast(Double.toString(Encodings.toDouble(value.asLong())), Primitive.DOUBLE) + "::" + type(type);
            case DATE -> "(DATE '1970-01-01' + " + cast(Long.toString(value.asLong()), Primitive.INT32) + ")";
            case TIME -> cast(LocalTime.ofNanoOfDay(value.asLong() * 1000).toString(), type);
            case TIME_NS -> cast(LocalTime.ofNanoOfDay(value.asLong()).toString(), type);
            case TIMESTAMP, TIMESTAMP_NTZ -> "make_timestamp(" + literal(value, Primitive.INT64) + ")";
            case TIMESTAMP_NS, TIMESTAMP_NTZ_NS -> "make_timestamp_ns(" + literal(value, Primitive.INT64) + ")";
            case STRING, VARIANT -> string(new String(value.asBytes(), UTF_8));
            case BINARY -> blob(value.asBytes());
            case UUID -> cast(HexFormat.of().formatHex(value.asBytes()), type);
        };
    }

    public static String string(String text) {
        // DuckDB's parser ends the statement at a NUL.
        return text.indexOf('\0') < 0
                ? "'" + text.replace("'", "''") + "'"
                : "decode(" + blob(text.getBytes(UTF_8)) + ")";
    }

    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A struct's member by its place, from 0. */
    public static String memberAt(String struct, int place) {
        return "struct_extract_at(" + struct + ", " + (place + 1) + ")";
    }

    /** The list of {@code result} for each element, which {@code result} calls {@code item}. */
    public static String transform(String list, String item, String result) {
        return "list_transform(" + list + ", lambda " + item + ": " + result + ")";
    }

    private static String blob(byte[] bytes) {
        return "from_hex('" + HexFormat.of().formatHex(bytes) + "')";
    }

    private static String cast(String text, DataType type) {
        return "'" + text + "'::" + type(type);
    }
}
