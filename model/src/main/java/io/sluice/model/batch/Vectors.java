package io.sluice.model.batch;

import io.sluice.model.type.DataType;
import io.sluice.model.type.Layout;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.StructType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Makes vectors out of others. */
public final class Vectors {
    private Vectors() {}

    /** A copy of these rows, in this order. */
    public static Vector take(Vector source, int[] rows) {
        if (source instanceof CodedVector coded) {
            int[] codes = new int[rows.length];
            Arrays.setAll(codes, i -> coded.codes()[rows[i]]);
            return new CodedVector(codes, coded.dictionary());
        }
        boolean[] nulls = new boolean[rows.length];
        for (int i = 0; i < rows.length; i++) {
            nulls[i] = source.isNull(rows[i]);
        }
        if (source instanceof LongVector longs) {
            long[] values = new long[rows.length];
            Arrays.setAll(values, i -> longs.values()[rows[i]]);
            return new LongVector(values, nulls);
        }
        if (source instanceof StructVector struct) {
            return new StructVector(
                    struct.fields().stream().map(field -> take(field, rows)).toList(), nulls);
        }
        if (source instanceof ListVector list) {
            int[] elements = Arrays.stream(rows)
                    .flatMap(row -> IntStream.range(list.offsets()[row], list.offsets()[row + 1]))
                    .toArray();
            return new ListVector(take(list.elements(), elements), offsets(list.offsets(), rows), nulls);
        }
        BytesVector bytes = (BytesVector) source;
        int[] offsets = offsets(bytes.offsets(), rows);
        byte[] data = new byte[offsets[rows.length]];
        for (int i = 0; i < rows.length; i++) {
            System.arraycopy(bytes.data(), bytes.offsets()[rows[i]], data, offsets[i], offsets[i + 1] - offsets[i]);
        }
        return new BytesVector(data, offsets, nulls);
    }

    /** A copy of a batch's rows from one up to another. */
    public static Batch slice(Batch batch, int from, int to) {
        return take(batch, IntStream.range(from, to).toArray());
    }

    public static Batch take(Batch batch, int[] rows) {
        return new Batch(
                rows.length,
                batch.columns().stream().map(column -> take(column, rows)).toList());
    }

    /** So many rows of null. */
    public static Vector nulls(DataType type, int rows) {
        boolean[] nulls = new boolean[rows];
        Arrays.fill(nulls, true);
        if (type instanceof StructType struct) {
            return new StructVector(
                    struct.fields().stream()
                            .map(field -> nulls(field.type(), rows))
                            .toList(),
                    nulls);
        }
        if (type instanceof ListType list) {
            return new ListVector(nulls(list.element(), 0), new int[rows + 1], nulls);
        }
        if (type instanceof MapType map) {
            return new ListVector(
                    new StructVector(List.of(nulls(map.key(), 0), nulls(map.value(), 0)), null),
                    new int[rows + 1],
                    nulls);
        }
        return type.layout() == Layout.LONG
                ? new LongVector(new long[rows], nulls)
                : new BytesVector(new byte[0], new int[rows + 1], nulls);
    }

    /** About the bytes that {@link #take} copies for the rows from one up to another. */
    public static long bytes(Vector vector, int from, int to) {
        long own = (long) Long.BYTES * (to - from);
        if (vector instanceof StructVector struct) {
            return own
                    + struct.fields().stream()
                            .mapToLong(field -> bytes(field, from, to))
                            .sum();
        }
        if (vector instanceof ListVector list) {
            return own + bytes(list.elements(), list.offsets()[from], list.offsets()[to]);
        }
        return vector instanceof BytesVector bytes ? own + bytes.offsets()[to] - bytes.offsets()[from] : own;
    }

    private static int[] offsets(int[] source, int[] rows) {
        int[] offsets = new int[rows.length + 1];
        for (int i = 0; i < rows.length; i++) {
            offsets[i + 1] = offsets[i] + source[rows[i] + 1] - source[rows[i]];
        }
        return offsets;
    }
}
