package io.sluice.output;

import com.google.flatbuffers.FlatBufferBuilder;
import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.ListVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.StructVector;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Field;
import io.sluice.model.type.Layout;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.ArrowBuffer;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.FBSerializables;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/**
 * Lays rows out as the body of one record batch. Going through Arrow's own vectors would copy them twice more, in native
 * memory.
 */
final class ArrowBatch {
    private final JsonBuffer body;
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ArrowBuffer> buffers = new ArrayList<>();

    private ArrowBatch(JsonBuffer body) {
        this.body = body;
    }

    /** Fills an empty body, and gives the message that describes it. */
    static ByteBuffer write(List<Field> columns, List<Slice> run, JsonBuffer body) {
        ArrowBatch batch = new ArrowBatch(body);
        for (int i = 0; i < columns.size(); i++) {
            int column = i;
            batch.column(
                    columns.get(i).type(),
                    run.stream()
                            .map(slice -> Span.of(slice.columns().get(column), slice.from(), slice.to()))
                            .toList());
        }
        return batch.message(run.stream().mapToInt(Slice::rows).sum());
    }

    /** The bytes of a value, for the types whose values have a fixed number. */
    static int width(DataType type) {
        return switch (type) {
            case Primitive.INT8 -> 1;
            case Primitive.INT16 -> 2;
            case Primitive.INT32, Primitive.FLOAT, Primitive.DATE -> 4;
            case Primitive.UUID -> 16;
            case DecimalType _ -> 16;
            default -> 8;
        };
    }

    private ByteBuffer message(int rows) {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        RecordBatch.startNodesVector(builder, nodes.size());
        int nodeList = FBSerializables.writeAllStructsToVector(builder, nodes);
        RecordBatch.startBuffersVector(builder, buffers.size());
        int bufferList = FBSerializables.writeAllStructsToVector(builder, buffers);
        RecordBatch.startRecordBatch(builder);
        RecordBatch.addLength(builder, rows);
        RecordBatch.addNodes(builder, nodeList);
        RecordBatch.addBuffers(builder, bufferList);
        return MessageSerializer.serializeMessage(
                builder, MessageHeader.RecordBatch, RecordBatch.endRecordBatch(builder), body.size, IpcOption.DEFAULT);
    }

    private void column(DataType type, List<Span> spans) {
        int rows = spans.stream().mapToInt(Span::rows).sum();
        int nulls = validity(spans, rows);
        nodes.add(new ArrowFieldNode(rows, nulls));
        switch (type) {
            case StructType(List<Field> fields) -> members(fields, spans);
            case ListType(DataType element) -> lists(element, spans, rows);
            case MapType(DataType key, DataType value) ->
                lists(new StructType(List.of(new Field("key", key), new Field("value", value))), spans, rows);
            case Primitive.BOOLEAN -> booleans(spans, rows);
            case Primitive.STRING, Primitive.BINARY, Primitive.VARIANT -> strings(spans, rows);
            default -> fixed(type, spans, rows, nulls > 0);
        }
    }

    /** Gives the number of nulls. */
    private int validity(List<Span> spans, int rows) {
        int start = allocate((rows + 7) / 8);
        byte[] bits = body.bytes;
        Arrays.fill(bits, start, body.size, (byte) -1);
        int nulls = 0;
        int first = 0;
        for (Span span : spans) {
            for (int row = span.mayHaveNulls() ? span.from() : span.to(); row < span.to(); row++) {
                if (span.isNull(row)) {
                    int bit = first + row - span.from();
                    bits[start + (bit >> 3)] ^= (byte) (1 << (bit & 7));
                    nulls++;
                }
            }
            first += span.rows();
        }
        if (nulls == 0) {
            body.size = start;
        }
        end(start);
        return nulls;
    }

    private void members(List<Field> fields, List<Span> spans) {
        for (int i = 0; i < fields.size(); i++) {
            int member = i;
            column(
                    fields.get(i).type(),
                    spans.stream()
                            .map(span -> Span.of(
                                    ((StructVector) span.values()).fields().get(member), span.from(), span.to()))
                            .toList());
        }
    }

    private void lists(DataType element, List<Span> spans, int rows) {
        List<Span> elements = new ArrayList<>();
        for (Span span : spans) {
            ListVector lists = (ListVector) span.values();
            elements.add(Span.of(lists.elements(), lists.offsets()[span.from()], lists.offsets()[span.to()]));
        }
        offsets(spans, rows);
        column(element, elements);
    }

    private void strings(List<Span> spans, int rows) {
        offsets(spans, rows);
        int start = body.size;
        for (Span span : spans) {
            BytesVector strings = (BytesVector) span.values();
            int[] offsets = strings.offsets();
            if (span.codes() == null) {
                body.raw(strings.data(), offsets[span.from()], offsets[span.to()] - offsets[span.from()]);
                continue;
            }
            for (int row = span.from(); row < span.to(); row++) {
                int index = span.index(row);
                body.copy(strings.data(), offsets[index], offsets[index + 1] - offsets[index]);
            }
        }
        end(start);
    }

    private void offsets(List<Span> spans, int rows) {
        int start = allocate((rows + 1) * Integer.BYTES);
        byte[] out = body.bytes;
        int at = start;
        int end = 0;
        JsonBuffer.putInt(out, at, 0);
        for (Span span : spans) {
            int[] offsets = span.values() instanceof ListVector lists
                    ? lists.offsets()
                    : ((BytesVector) span.values()).offsets();
            for (int row = span.from(); row < span.to(); row++) {
                int index = span.index(row);
                end += offsets[index + 1] - offsets[index];
                at += Integer.BYTES;
                JsonBuffer.putInt(out, at, end);
            }
        }
        end(start);
    }

    private void booleans(List<Span> spans, int rows) {
        int start = allocate((rows + 7) / 8);
        Arrays.fill(body.bytes, start, body.size, (byte) 0);
        int bit = 0;
        for (Span span : spans) {
            long[] values = ((LongVector) span.values()).values();
            for (int row = span.from(); row < span.to(); row++, bit++) {
                if (values[span.index(row)] != 0 && !span.isNull(row)) {
                    body.bytes[start + (bit >> 3)] |= (byte) (1 << (bit & 7));
                }
            }
        }
        end(start);
    }

    private void fixed(DataType type, List<Span> spans, int rows, boolean hasNulls) {
        int width = width(type);
        int start = allocate(rows * width);
        int at = start;
        for (Span span : spans) {
            if (type.layout() == Layout.LONG) {
                longs(type, span, body.bytes, at, width);
            } else {
                wide(type, span, body.bytes, at);
            }
            // What lies under a null may be left over from a row that the caller must not see.
            for (int row = hasNulls ? span.from() : span.to(); row < span.to(); row++) {
                if (span.isNull(row)) {
                    int cell = at + (row - span.from()) * width;
                    Arrays.fill(body.bytes, cell, cell + width, (byte) 0);
                }
            }
            at += span.rows() * width;
        }
        end(start);
    }

    /** Stores whole words, each over the excess of the one before. */
    private static void longs(DataType type, Span span, byte[] out, int start, int width) {
        long[] values = ((LongVector) span.values()).values();
        int at = start;
        if (type.isFloating()) {
            for (int row = span.from(); row < span.to(); row++, at += width) {
                JsonBuffer.putWord(out, at, Floats.bits(values[span.index(row)], width));
            }
        } else if (width == Long.BYTES && span.codes() == null) {
            ByteBuffer.wrap(out, start, span.rows() * width)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .put(values, span.from(), span.rows());
        } else if (width > Long.BYTES) {
            for (int row = span.from(); row < span.to(); row++, at += width) {
                long value = values[span.index(row)];
                JsonBuffer.putWord(out, at, value);
                JsonBuffer.putWord(out, at + Long.BYTES, value >> 63);
            }
        } else {
            for (int row = span.from(); row < span.to(); row++, at += width) {
                JsonBuffer.putWord(out, at, values[span.index(row)]);
            }
        }
    }

    /** UUIDs, and decimals as {@link Encodings#fromWideDecimal} holds them. */
    private static void wide(DataType type, Span span, byte[] out, int start) {
        BytesVector values = (BytesVector) span.values();
        ByteBuffer words = ByteBuffer.wrap(values.data());
        for (int row = span.from(), at = start; row < span.to(); row++, at += 2 * Long.BYTES) {
            if (span.isNull(row)) {
                continue;
            }
            int from = values.offsets()[span.index(row)];
            if (type == Primitive.UUID) {
                System.arraycopy(values.data(), from, out, at, 2 * Long.BYTES);
            } else {
                JsonBuffer.putWord(out, at, words.getLong(from + Long.BYTES));
                JsonBuffer.putWord(out, at + Long.BYTES, words.getLong(from) ^ Long.MIN_VALUE);
            }
        }
    }

    /** Gives where the new bytes start. */
    private int allocate(int bytes) {
        body.reserve(bytes);
        body.size += bytes;
        return body.size - bytes;
    }

    /** Ends a buffer. The next starts at a multiple of eight. */
    private void end(int start) {
        buffers.add(new ArrowBuffer(start, body.size - start));
        JsonBuffer.putWord(body.reserve(Long.BYTES), body.size, 0);
        body.size = (body.size + 7) & -8;
    }
}
