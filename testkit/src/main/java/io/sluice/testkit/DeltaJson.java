package io.sluice.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Spells schemas, partition values and statistics as Spark does in a Delta log. */
final class DeltaJson {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int STRING_PREFIX = 32;

    private DeltaJson() {}

    static String text(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code notes} gives each field's metadata. */
    static Object type(DataType type, Function<Field, Map<String, Object>> notes) {
        return switch (type) {
            case StructType struct -> {
                List<Map<String, Object>> fields = struct.fields().stream()
                        .map(field -> Map.of(
                                "name", field.name(),
                                "type", type(field.type(), notes),
                                "nullable", true,
                                "metadata", notes.apply(field)))
                        .toList();
                yield Map.of("type", "struct", "fields", fields);
            }
            case ListType list ->
                Map.of("type", "array", "elementType", type(list.element(), notes), "containsNull", true);
            case MapType map -> {
                Object key = type(map.key(), notes);
                Object value = type(map.value(), notes);
                yield Map.of("type", "map", "keyType", key, "valueType", value, "valueContainsNull", true);
            }
            case DecimalType _ -> type.toString();
            case Primitive primitive ->
                switch (primitive) {
                    case INT8 -> "byte";
                    case INT16 -> "short";
                    case INT32 -> "integer";
                    case INT64 -> "long";
                    case BOOLEAN, FLOAT, DOUBLE, DATE, TIMESTAMP, TIMESTAMP_NTZ, STRING, BINARY, VARIANT ->
                        type.toString();
                    default -> throw new IllegalArgumentException("Delta has no " + type);
                };
        };
    }

    /** Whether a type is, or holds, another. */
    static boolean holds(DataType type, Primitive wanted) {
        return switch (type) {
            case StructType struct -> struct.fields().stream().anyMatch(field -> holds(field.type(), wanted));
            case MapType map -> holds(map.key(), wanted) || holds(map.value(), wanted);
            case ListType list -> holds(list.element(), wanted);
            default -> type == wanted;
        };
    }

    static @Nullable String partitionValue(@Nullable Object value) {
        if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof byte[] bytes) {
            return new String(bytes, UTF_8);
        }
        return value == null ? null : value.toString();
    }

    /** Statistics of the top-level columns, with timestamps and long strings cut short. */
    static String statistics(StructType physical, List<List<Object>> rows) {
        Map<String, Object> least = new LinkedHashMap<>();
        Map<String, Object> greatest = new LinkedHashMap<>();
        Map<String, Object> nulls = new LinkedHashMap<>();
        for (int i = 0; i < physical.fields().size(); i++) {
            Field field = physical.fields().get(i);
            if (!field.type().isComparable()) {
                continue;
            }
            int column = i;
            List<Object> values = rows.stream()
                    .map(row -> row.get(column))
                    .filter(Objects::nonNull)
                    .toList();
            nulls.put(field.name(), rows.size() - values.size());
            if (!values.isEmpty() && field.type() != Primitive.BINARY && field.type() != Primitive.BOOLEAN) {
                least.put(field.name(), bound(Collections.min(values, DeltaJson::compare), ""));
                greatest.put(field.name(), bound(Collections.max(values, DeltaJson::compare), "\uFFFD"));
            }
        }
        Map<String, Object> stats = new LinkedHashMap<>();
        stats.put("numRecords", rows.size());
        stats.put("minValues", least);
        stats.put("maxValues", greatest);
        stats.put("nullCount", nulls);
        stats.put("tightBounds", false);
        return text(stats);
    }

    private static int compare(Object a, Object b) {
        return switch (a) {
            case String text -> Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) b).getBytes(UTF_8));
            case Instant time -> time.compareTo((Instant) b);
            case LocalDateTime time -> time.compareTo((LocalDateTime) b);
            case LocalDate date -> date.compareTo((LocalDate) b);
            case BigDecimal decimal -> decimal.compareTo((BigDecimal) b);
            case Float _, Double _ -> Double.compare(((Number) a).doubleValue(), ((Number) b).doubleValue());
            default -> Long.compare(((Number) a).longValue(), ((Number) b).longValue());
        };
    }

    private static Object bound(Object value, String cutMark) {
        return switch (value) {
            case String text
            when text.codePointCount(0, text.length()) > STRING_PREFIX ->
                text.substring(0, text.offsetByCodePoints(0, STRING_PREFIX)) + cutMark;
            case Instant time -> time.truncatedTo(ChronoUnit.MILLIS).toString();
            case LocalDateTime time ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.truncatedTo(ChronoUnit.MILLIS));
            case Number _ -> value;
            default -> value.toString();
        };
    }
}
