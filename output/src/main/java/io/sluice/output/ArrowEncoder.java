package io.sluice.output;

import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Arrow's streaming format, with a record batch for each run. */
final class ArrowEncoder implements Encoder {
    private static final long RUN_BYTES = 1 << 20;

    private final List<Field> columns;

    ArrowEncoder(List<Field> columns) {
        this.columns = columns;
    }

    @Override
    public long runBytes() {
        // Each column adds to every batch's metadata, so wide results get larger batches.
        return Math.max(RUN_BYTES, Math.min(4 * RUN_BYTES, 8192L * columns.size()));
    }

    @Override
    public void start(OutputStream out) throws IOException {
        MessageSerializer.serialize(channel(out), new Schema(fields(columns)));
    }

    @Override
    public Part encode(List<Slice> run, JsonBuffer buffer) {
        ByteBuffer metadata = ArrowBatch.write(columns, run, buffer);
        return out -> {
            MessageSerializer.writeMessageBuffer(channel(out), metadata.remaining(), metadata);
            out.write(buffer.array(), 0, buffer.size());
        };
    }

    @Override
    public void finish(OutputStream out) throws IOException {
        ArrowStreamWriter.writeEndOfStream(channel(out), IpcOption.DEFAULT);
    }

    private static WriteChannel channel(OutputStream out) {
        return new WriteChannel(Channels.newChannel(out));
    }

    private static List<org.apache.arrow.vector.types.pojo.Field> fields(List<Field> fields) {
        return fields.stream()
                .map(field -> field(field.name(), field.type(), true))
                .toList();
    }

    private static org.apache.arrow.vector.types.pojo.Field field(String name, DataType type, boolean nullable) {
        Map<String, String> metadata = type == Primitive.UUID || type == Primitive.VARIANT
                ? Map.of(
                        ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME,
                        type == Primitive.UUID ? "arrow.uuid" : "arrow.json",
                        ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA,
                        "")
                : Map.of();
        return new org.apache.arrow.vector.types.pojo.Field(
                name, new FieldType(nullable, type(type), null, metadata), children(type));
    }

    private static List<org.apache.arrow.vector.types.pojo.Field> children(DataType type) {
        return switch (type) {
            case StructType(List<Field> members) -> fields(members);
            case ListType(DataType element) -> List.of(field("item", element, true));
            case MapType(DataType key, DataType value) ->
                List.of(new org.apache.arrow.vector.types.pojo.Field(
                        "entries",
                        FieldType.notNullable(ArrowType.Struct.INSTANCE),
                        List.of(field("key", key, false), field("value", value, true))));
            case Primitive _, DecimalType _ -> List.of();
        };
    }

    private static ArrowType type(DataType type) {
        TimeUnit unit = type.countsNanoseconds() ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
        return switch (type) {
            case StructType _ -> ArrowType.Struct.INSTANCE;
            case ListType _ -> ArrowType.List.INSTANCE;
            case MapType _ -> new ArrowType.Map(false);
            case DecimalType(int precision, int scale) -> new ArrowType.Decimal(precision, scale, 128);
            case Primitive primitive ->
                switch (primitive) {
                    case BOOLEAN -> ArrowType.Bool.INSTANCE;
                    case INT8, INT16, INT32, INT64 -> new ArrowType.Int(Byte.SIZE * ArrowBatch.width(type), true);
                    case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
                    case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
                    case DATE -> new ArrowType.Date(DateUnit.DAY);
                    case TIME, TIME_NS -> new ArrowType.Time(unit, Long.SIZE);
                    case TIMESTAMP, TIMESTAMP_NS -> new ArrowType.Timestamp(unit, "UTC");
                    case TIMESTAMP_NTZ, TIMESTAMP_NTZ_NS -> new ArrowType.Timestamp(unit, null);
                    case STRING, VARIANT -> ArrowType.Utf8.INSTANCE;
                    case BINARY -> ArrowType.Binary.INSTANCE;
                    case UUID -> new ArrowType.FixedSizeBinary(ArrowBatch.width(type));
                };
        };
    }
}
