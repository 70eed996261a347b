package io.sluice.testkit;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.JulianFields;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.VariantLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;

/** Puts the values of a fixture's rows into Parquet records. */
final class ParquetValues {
    private ParquetValues() {}

    static void fill(Group group, List<?> values) {
        for (int field = 0; field < group.getType().getFieldCount(); field++) {
            Object value = values.get(field);
            if (value != null && group.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
                for (Object element : (List<?>) value) {
                    add(group, field, element);
                }
            } else if (value != null) {
                add(group, field, value);
            }
        }
    }

    private static void add(Group group, int field, Object value) {
        Type type = group.getType().getType(field);
        if (type.isPrimitive()) {
            addPrimitive(group, field, type.asPrimitiveType(), value);
        } else {
            fill(group.addGroup(field), members(type.asGroupType(), value));
        }
    }

    private static List<?> members(GroupType type, Object value) {
        if (value instanceof Map<?, ?> map) {
            return List.of(map.entrySet().stream()
                    .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                    .toList());
        }
        if (value instanceof String json && type.getLogicalTypeAnnotation() instanceof VariantLogicalTypeAnnotation) {
            Variant variant = variant(json);
            return List.of(variant.getMetadataBuffer(), variant.getValueBuffer());
        }
        if (LogicalTypeAnnotation.listType().equals(type.getLogicalTypeAnnotation())) {
            boolean wrapped = type.getFieldName(0).equals("list");
            return List.of(
                    wrapped
                            ? ((List<?>) value)
                                    .stream().map(Collections::singletonList).toList()
                            : value);
        }
        return (List<?>) value;
    }

    private static void addPrimitive(Group group, int field, PrimitiveType type, Object value) {
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> group.add(field, (boolean) value);
            case INT32 -> group.add(field, (int) number(type, value));
            case INT64 -> group.add(field, number(type, value));
            case FLOAT -> group.add(field, ((Number) value).floatValue());
            case DOUBLE -> group.add(field, ((Number) value).doubleValue());
            case INT96 -> {
                LocalDateTime time = LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC);
                int day = (int) time.getLong(JulianFields.JULIAN_DAY);
                group.add(field, new NanoTime(day, time.toLocalTime().toNanoOfDay()));
            }
            case BINARY, FIXED_LEN_BYTE_ARRAY -> group.add(field, bytes(type, value));
        }
    }

    private static long number(PrimitiveType type, Object value) {
        return switch (value) {
            case BigDecimal decimal -> unscaled(type, decimal).longValueExact();
            case LocalDate date -> date.toEpochDay();
            case LocalTime time ->
                time.toNanoOfDay() / nanosIn(((TimeLogicalTypeAnnotation) type.getLogicalTypeAnnotation()).getUnit());
            case LocalDateTime time -> number(type, time.toInstant(ZoneOffset.UTC));
            case Instant instant -> {
                long unit = nanosIn(((TimestampLogicalTypeAnnotation) type.getLogicalTypeAnnotation()).getUnit());
                yield instant.getEpochSecond() * (1_000_000_000 / unit) + instant.getNano() / unit;
            }
            default -> ((Number) value).longValue();
        };
    }

    private static long nanosIn(LogicalTypeAnnotation.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> 1_000_000;
            case MICROS -> 1_000;
            case NANOS -> 1;
        };
    }

    private static Binary bytes(PrimitiveType type, Object value) {
        return switch (value) {
            case String text -> Binary.fromString(text);
            case ByteBuffer buffer -> Binary.fromConstantByteBuffer(buffer);
            case UUID uuid ->
                Binary.fromConstantByteArray(ByteBuffer.allocate(16)
                        .putLong(uuid.getMostSignificantBits())
                        .putLong(uuid.getLeastSignificantBits())
                        .array());
            case BigDecimal decimal -> {
                byte[] shortest = unscaled(type, decimal).toByteArray();
                byte[] padded = new byte[Math.max(shortest.length, type.getTypeLength())];
                Arrays.fill(padded, (byte) (decimal.signum() < 0 ? -1 : 0));
                System.arraycopy(shortest, 0, padded, padded.length - shortest.length, shortest.length);
                yield Binary.fromConstantByteArray(padded);
            }
            default -> Binary.fromConstantByteArray((byte[]) value);
        };
    }

    private static BigInteger unscaled(PrimitiveType type, BigDecimal decimal) {
        int scale = ((DecimalLogicalTypeAnnotation) type.getLogicalTypeAnnotation()).getScale();
        return decimal.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
    }

    private static Variant variant(String json) {
        VariantBuilder builder = new VariantBuilder();
        try {
            append(
                    builder,
                    new ObjectMapper()
                            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                            .readTree(json));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return builder.build();
    }

    private static void append(VariantBuilder builder, JsonNode node) {
        if (node.isObject()) {
            VariantObjectBuilder object = builder.startObject();
            for (Map.Entry<String, JsonNode> member : node.properties()) {
                object.appendKey(member.getKey());
                append(object, member.getValue());
            }
            builder.endObject();
        } else if (node.isArray()) {
            VariantBuilder array = builder.startArray();
            node.forEach(element -> append(array, element));
            builder.endArray();
        } else if (node.isTextual()) {
            builder.appendString(node.textValue());
        } else if (node.isBoolean()) {
            builder.appendBoolean(node.booleanValue());
        } else if (node.isIntegralNumber() && node.canConvertToLong()) {
            builder.appendLong(node.longValue());
        } else if (node.isNumber()) {
            builder.appendDecimal(node.decimalValue());
        } else {
            builder.appendNull();
        }
    }
}
