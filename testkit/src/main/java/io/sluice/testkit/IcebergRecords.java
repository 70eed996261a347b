package io.sluice.testkit;

import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Translates between the test kit's types and rows and those of Iceberg's generic reader and writer. */
final class IcebergRecords {
    private IcebergRecords() {}

    /** The same type, with every field optional. Iceberg has no integers narrower than 32 bits. */
    static Type type(DataType type, AtomicInteger lastId) {
        return switch (type) {
            case StructType struct ->
                Types.StructType.of(struct.fields().stream()
                        .map(f ->
                                Types.NestedField.optional(lastId.incrementAndGet(), f.name(), type(f.type(), lastId)))
                        .toList());
            case ListType list -> Types.ListType.ofOptional(lastId.incrementAndGet(), type(list.element(), lastId));
            case MapType map ->
                Types.MapType.ofOptional(
                        lastId.incrementAndGet(),
                        lastId.incrementAndGet(),
                        type(map.key(), lastId),
                        type(map.value(), lastId));
            case DecimalType decimal -> Types.DecimalType.of(decimal.precision(), decimal.scale());
            case Primitive primitive ->
                switch (primitive) {
                    case BOOLEAN -> Types.BooleanType.get();
                    case INT8, INT16, INT32 -> Types.IntegerType.get();
                    case INT64 -> Types.LongType.get();
                    case FLOAT -> Types.FloatType.get();
                    case DOUBLE -> Types.DoubleType.get();
                    case DATE -> Types.DateType.get();
                    case TIME -> Types.TimeType.get();
                    case TIMESTAMP -> Types.TimestampType.withZone();
                    case TIMESTAMP_NS -> Types.TimestampNanoType.withZone();
                    case TIMESTAMP_NTZ -> Types.TimestampType.withoutZone();
                    case TIMESTAMP_NTZ_NS -> Types.TimestampNanoType.withoutZone();
                    case STRING -> Types.StringType.get();
                    case BINARY -> Types.BinaryType.get();
                    case UUID -> Types.UUIDType.get();
                    case TIME_NS, VARIANT ->
                        throw new IllegalArgumentException("An Iceberg fixture cannot hold " + type);
                };
        };
    }

    static Record record(Types.StructType type, List<?> row) {
        Record record = GenericRecord.create(type);
        for (int i = 0; i < row.size(); i++) {
            record.set(i, toIceberg(type.fields().get(i).type(), row.get(i)));
        }
        return record;
    }

    static List<Object> row(Record record) {
        return IntStream.range(0, record.size())
                .mapToObj(i -> fromIceberg(record.get(i)))
                .toList();
    }

    private static @Nullable Object toIceberg(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.typeId()) {
            case INTEGER -> ((Number) value).intValue();
            case LONG -> ((Number) value).longValue();
            case FLOAT -> ((Number) value).floatValue();
            case DOUBLE -> ((Number) value).doubleValue();
            case DECIMAL -> ((BigDecimal) value).setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
            case BINARY -> ByteBuffer.wrap((byte[]) value);
            case STRUCT -> record(type.asStructType(), (List<?>) value);
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> toIceberg(type.asListType().elementType(), element))
                                .toList();
            case MAP -> {
                Types.MapType map = type.asMapType();
                Map<Object, Object> entries = new LinkedHashMap<>();
                ((Map<?, ?>) value)
                        .forEach((k, v) -> entries.put(toIceberg(map.keyType(), k), toIceberg(map.valueType(), v)));
                yield entries;
            }
            default -> value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
        };
    }

    private static @Nullable Object fromIceberg(@Nullable Object value) {
        return switch (value) {
            case Record record -> row(record);
            case List<?> list -> list.stream().map(IcebergRecords::fromIceberg).toList();
            case Map<?, ?> map -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                map.forEach((k, v) -> entries.put(fromIceberg(k), fromIceberg(v)));
                yield entries;
            }
            case ByteBuffer bytes -> ByteBuffers.toByteArray(bytes);
            case OffsetDateTime time -> time.toInstant();
            case null, default -> value;
        };
    }
}
