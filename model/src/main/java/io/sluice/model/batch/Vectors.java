package io.sluice.model.batch;

import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Layout;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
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
        return switch (type) {
            case StructType(List<Field> fields) ->
                new StructVector(
                        fields.stream().map(field -> nulls(field.type(), rows)).toList(), nulls);
            case ListType(DataType element) -> new ListVector(nulls(element, 0), new int[rows + 1], nulls);
            case MapType(DataType key, DataType value) ->
                new ListVector(
                        new StructVector(List.of(nulls(key, 0), nulls(value, 0)), null), new int[rows + 1], nulls);
            case Primitive _, DecimalType _ ->
                type.layout() == Layout.LONG
                        ? new LongVector(new long[rows], nulls)
                        : new BytesVector(new byte[0], new int[rows + 1], nulls);
        };
    }

    /** About the bytes that {@link #take} copies for the rows from one up to another. */
    public static long bytes(Vector vector, int from, int to) {
        long inside = switch (vector) {
            case StructVector struct -> {
                long sum = 0;
                for (Vector field : struct.fields()) {
                    sum += bytes(field, from, to);
                }
                yield sum;
            }
            case ListVector list -> bytes(list.elements(), list.offsets()[from], list.offsets()[to]);
            case BytesVector bytes -> bytes.offsets()[to] - bytes.offsets()[from];
            case LongVector _, CodedVector _ -> 0;
        };
        return (long) Long.BYTES * (to - from) + inside;
    }

    private static int[] offsets(int[] source, int[] rows) {
        int[] offsets = new int[rows.length + 1];
        for (int i = 0; i < rows.length; i++) {
            offsets[i + 1] = offsets[i] + source[rows[i] + 1] - source[rows[i]];
        }
        return offsets;
    }
}
