package io.sluice.duckdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.ListVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.StructVector;
import io.sluice.model.batch.Vector;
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
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Copies Arrow's vectors into Sluice's. */
final class ArrowVectors {
    private static final int UUID_BYTES = 16;

    private ArrowVectors() {}

    static Vector copy(FieldVector source, DataType type) {
        int rows = source.getValueCount();
        boolean[] nulls = nulls(source, rows);
        if (type instanceof StructType struct) {
            List<FieldVector> children = source.getChildrenFromFields();
            return new StructVector(
                    IntStream.range(0, struct.fields().size())
                            .mapToObj(i ->
                                    copy(children.get(i), struct.fields().get(i).type()))
                            .toList(),
                    nulls);
        }
        if (type.layout() == Layout.NESTED) {
            DataType element = type instanceof MapType map
                    ? new StructType(List.of(new Field("key", map.key()), new Field("value", map.value())))
                    : ((ListType) type).element();
            return new ListVector(copy(source.getChildrenFromFields().get(0), element), offsets(source, rows), nulls);
        }
        if (type.layout() == Layout.LONG) {
            return new LongVector(longs(source, type, rows), nulls);
        }
        if (type instanceof DecimalType) {
            return wideDecimals(source, rows, nulls);
        }
        int[] offsets = offsets(source, rows);
        byte[] data = new byte[offsets[rows]];
        source.getDataBuffer().getBytes(0, data);
        BytesVector bytes = new BytesVector(data, offsets, nulls);
        return type == Primitive.UUID ? uuids(bytes, rows, nulls) : bytes;
    }

    private static boolean @Nullable [] nulls(FieldVector source, int rows) {
        if (source.getNullCount() == 0) {
            return null;
        }
        ByteBuffer validity = view(source.getValidityBuffer(), (rows + 7) / 8);
        boolean[] nulls = new boolean[rows];
        for (int row = 0; row < rows; row++) {
            nulls[row] = (validity.get(row >> 3) >> (row & 7) & 1) == 0;
        }
        return nulls;
    }

    private static int[] offsets(FieldVector source, int rows) {
        int[] offsets = new int[rows + 1];
        if (rows > 0) {
            view(source.getOffsetBuffer(), offsets.length * Integer.BYTES)
                    .asIntBuffer()
                    .get(offsets);
        }
        return offsets;
    }

    private static long[] longs(FieldVector source, DataType type, int rows) {
        long[] values = new long[rows];
        if (source instanceof BitVector) {
            ByteBuffer bits = view(source.getDataBuffer(), (rows + 7) / 8);
            Arrays.setAll(values, row -> bits.get(row >> 3) >> (row & 7) & 1);
            return values;
        }
        int width = ((BaseFixedWidthVector) source).getTypeWidth();
        ByteBuffer data = view(source.getDataBuffer(), rows * width);
        if (type == Primitive.DOUBLE) {
            for (int row = 0; row < rows; row++) {
                values[row] = Encodings.fromDouble(data.getDouble(row * Double.BYTES));
            }
        } else if (type == Primitive.FLOAT) {
            for (int row = 0; row < rows; row++) {
                values[row] = Encodings.fromDouble(data.getFloat(row * Float.BYTES));
            }
        } else if (width == Long.BYTES) {
            data.asLongBuffer().get(values);
        } else {
            for (int row = 0; row < rows; row++) {
                values[row] = switch (width) {
                    case 1 -> data.get(row);
                    case 2 -> data.getShort(row * 2);
                    case 4 -> data.getInt(row * 4);
                    default -> data.getLong(row * width); // a narrow decimal is the low half of 128 bits
                };
            }
        }
        return values;
    }

    private static Vector wideDecimals(FieldVector source, int rows, boolean @Nullable [] nulls) {
        int width = Encodings.WIDE_DECIMAL_BYTES;
        ByteBuffer data = view(source.getDataBuffer(), rows * width);
        ByteBuffer encoded = ByteBuffer.allocate(rows * width);
        for (int at = 0; at < rows * width; at += width) {
            encoded.putLong(data.getLong(at + Long.BYTES) ^ Long.MIN_VALUE).putLong(data.getLong(at));
        }
        return BytesVector.ofFixedWidth(encoded.array(), width, nulls);
    }

    /** DuckDB hands over a UUID as its text. */
    private static Vector uuids(BytesVector texts, int rows, boolean @Nullable [] nulls) {
        ByteBuffer encoded = ByteBuffer.allocate(rows * UUID_BYTES);
        for (int row = 0; row < rows; row++) {
            if (!texts.isNull(row)) {
                int from = texts.offsets()[row];
                UUID uuid = UUID.fromString(new String(texts.data(), from, texts.offsets()[row + 1] - from, US_ASCII));
                encoded.position(row * UUID_BYTES)
                        .putLong(uuid.getMostSignificantBits())
                        .putLong(uuid.getLeastSignificantBits());
            }
        }
        return BytesVector.ofFixedWidth(encoded.array(), UUID_BYTES, nulls);
    }

    private static ByteBuffer view(ArrowBuf buffer, int bytes) {
        return buffer.nioBuffer(0, bytes).order(ByteOrder.nativeOrder());
    }
}
