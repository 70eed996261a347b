package io.sluice.lake.delta;

import com.fasterxml.jackson.core.JsonGenerator;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.sluice.lake.StoredField;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Turns a checkpoint's typed rows into what a commit would have said, so that one parser serves both. */
final class CheckpointRows {
    private static final Map<Primitive, DataType> BOUNDED_TYPES = Map.ofEntries(
            Map.entry(Primitive.BOOLEAN, BooleanType.BOOLEAN),
            Map.entry(Primitive.INT8, ByteType.BYTE),
            Map.entry(Primitive.INT16, ShortType.SHORT),
            Map.entry(Primitive.INT32, IntegerType.INTEGER),
            Map.entry(Primitive.INT64, LongType.LONG),
            Map.entry(Primitive.FLOAT, FloatType.FLOAT),
            Map.entry(Primitive.DOUBLE, DoubleType.DOUBLE),
            Map.entry(Primitive.DATE, DateType.DATE),
            Map.entry(Primitive.TIMESTAMP, TimestampType.TIMESTAMP),
            Map.entry(Primitive.TIMESTAMP_NTZ, TimestampNTZType.TIMESTAMP_NTZ),
            Map.entry(Primitive.STRING, StringType.STRING));

    private CheckpointRows() {}

    static LogObject read(ColumnarBatch batch, int row) {
        return struct(batch.getSchema(), batch::getColumnVector, row);
    }

    private static LogObject struct(StructType type, IntFunction<ColumnVector> children, int row) {
        Map<String, Object> members = new HashMap<>();
        for (int i = 0; i < type.length(); i++) {
            ColumnVector child = children.apply(i);
            if (!child.isNullAt(row)) {
                members.put(type.at(i).getName(), value(child, row));
            }
        }
        return new LogObject(members);
    }

    private static Object value(ColumnVector vector, int row) {
        DataType type = vector.getDataType();
        return switch (type) {
            case StructType struct -> struct(struct, vector::getChild, row);
            case ArrayType _ -> {
                ArrayValue array = vector.getArray(row);
                yield IntStream.range(0, array.getSize())
                        .mapToObj(i -> value(array.getElements(), i))
                        .toList();
            }
            case MapType _ -> {
                MapValue map = vector.getMap(row);
                Map<String, Object> members = new HashMap<>();
                for (int i = 0; i < map.getSize(); i++) {
                    if (!map.getValues().isNullAt(i)) {
                        members.put(map.getKeys().getString(i), value(map.getValues(), i));
                    }
                }
                yield new LogObject(members);
            }
            case DateType _ -> LocalDate.ofEpochDay(vector.getInt(row)).toString();
            case TimestampType _, TimestampNTZType _ ->
                Instant.EPOCH.plus(vector.getLong(row), ChronoUnit.MICROS).toString();
            default -> VectorUtils.getValueAsObject(vector, type, row).toString();
        };
    }

    /** The type of {@code add.stats_parsed}, for the columns that can have bounds. */
    static StructType statsSchema(DeltaSchema schema) {
        List<Field> columns = schema.columns().stream().map(StoredField::field).toList();
        StructType stats = new StructType().add("numRecords", LongType.LONG);
        StructType bounds = perColumn(columns, type -> type);
        return bounds.length() == 0
                ? stats
                : stats.add("minValues", bounds)
                        .add("maxValues", bounds)
                        .add("nullCount", perColumn(columns, type -> LongType.LONG));
    }

    private static StructType perColumn(List<Field> fields, UnaryOperator<DataType> leaf) {
        List<StructField> members = new ArrayList<>();
        for (Field field : fields) {
            Optional<? extends DataType> type;
            if (field.type() instanceof io.sluice.model.type.StructType struct) {
                type = Optional.of(perColumn(struct.fields(), leaf)).filter(nested -> nested.length() > 0);
            } else if (field.type() instanceof DecimalType decimal) {
                type = Optional.of(
                        leaf.apply(new io.delta.kernel.types.DecimalType(decimal.precision(), decimal.scale())));
            } else {
                type = Optional.ofNullable(BOUNDED_TYPES.get(field.type())).map(leaf);
            }
            type.ifPresent(found -> members.add(new StructField(field.id(), found, true)));
        }
        return new StructType(members);
    }

    /** Writes an object of objects and text, which takes a fraction of the memory that way. */
    static String toJson(LogObject object) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = LogObject.JSON.createGenerator(text)) {
            write(object, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(LogObject object, JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (Map.Entry<String, Object> member : object.members().entrySet()) {
            json.writeFieldName(member.getKey());
            if (member.getValue() instanceof LogObject nested) {
                write(nested, json);
            } else {
                json.writeString(member.getValue().toString());
            }
        }
        json.writeEndObject();
    }
}
