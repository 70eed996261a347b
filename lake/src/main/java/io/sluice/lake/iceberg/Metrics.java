package io.sluice.lake.iceberg;

import io.sluice.lake.ColumnBounds;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Field;
import io.sluice.model.type.Value;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** What a manifest records about the columns of one file, packed: it is kept for every file of every open table. */
final class Metrics {
    private static final int NO_NULLS = 1;
    private static final int ONLY_NULLS = 2;
    private static final int NO_NANS = 4;
    private static final int BOUNDED = 8;

    private final int[] ids;
    private final byte[] flags;

    /** Column {@code i} has its lower bound from {@code offsets[2 * i]} on, and its upper bound after that. */
    private final byte[] bounds;

    private final int[] offsets;

    Metrics(ContentFile<?> file) {
        Map<Integer, Long> nulls = orEmpty(file.nullValueCounts());
        Map<Integer, Long> nans = orEmpty(file.nanValueCounts());
        Map<Integer, ByteBuffer> lower = orEmpty(file.lowerBounds());
        Map<Integer, ByteBuffer> upper = orEmpty(file.upperBounds());
        ids = Stream.concat(nulls.keySet().stream(), lower.keySet().stream())
                .mapToInt(Integer::intValue)
                .distinct()
                .sorted()
                .toArray();
        flags = new byte[ids.length];
        offsets = new int[2 * ids.length + 1];
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (int i = 0; i < ids.length; i++) {
            long nullCount = nulls.getOrDefault(ids[i], -1L);
            ByteBuffer min = lower.get(ids[i]);
            ByteBuffer max = upper.get(ids[i]);
            boolean bounded = min != null && max != null;
            flags[i] = (byte) ((nullCount == 0 ? NO_NULLS : 0)
                    | (nullCount == file.recordCount() && min == null ? ONLY_NULLS : 0)
                    | (nans.getOrDefault(ids[i], -1L) == 0 ? NO_NANS : 0)
                    | (bounded ? BOUNDED : 0));
            packed.writeBytes(bounded ? ByteBuffers.toByteArray(min) : new byte[0]);
            offsets[2 * i + 1] = packed.size();
            packed.writeBytes(bounded ? ByteBuffers.toByteArray(max) : new byte[0]);
            offsets[2 * i + 2] = packed.size();
        }
        bounds = packed.toByteArray();
    }

    /** The bounds of a column, or of the struct member that {@code path} leads to. */
    ColumnBounds of(List<Field> path) {
        Field field = path.getLast();
        int i = field.type().isComparable() ? Arrays.binarySearch(ids, Integer.parseInt(field.id())) : -1;
        if (i < 0) {
            return ColumnBounds.UNKNOWN;
        }
        // Writers disagree on whether a null struct counts as a null in each of its members.
        boolean counted = path.size() == 1;
        boolean mayHaveNulls = !counted || !has(i, NO_NULLS);
        boolean mayHaveValues = !counted || !has(i, ONLY_NULLS);
        Value min = has(i, BOUNDED) ? bound(2 * i, field.type()) : null;
        Value max = has(i, BOUNDED) ? bound(2 * i + 1, field.type()) : null;
        if (min == null || max == null || min.compareTo(max) > 0) {
            return new ColumnBounds(null, null, mayHaveNulls, mayHaveValues);
        }
        if (!field.type().isFloating()) {
            return new ColumnBounds(min, max, mayHaveNulls, mayHaveValues);
        }
        double low = Encodings.toDouble(min.asLong());
        double high = Encodings.toDouble(max.asLong());
        if (Double.isNaN(high)) { // its writer compared with NaN, which spoils the lower bound too
            return new ColumnBounds(null, null, mayHaveNulls, mayHaveValues);
        }
        return new ColumnBounds(
                Value.ofDouble(low == 0 ? -0.0 : low),
                has(i, NO_NANS) ? Value.ofDouble(high == 0 ? 0.0 : high) : null,
                mayHaveNulls,
                mayHaveValues);
    }

    private boolean has(int column, int flag) {
        return (flags[column] & flag) != 0;
    }

    private @Nullable Value bound(int slot, DataType type) {
        return Values.bound(Arrays.copyOfRange(bounds, offsets[slot], offsets[slot + 1]), type);
    }

    private static <V> Map<Integer, V> orEmpty(@Nullable Map<Integer, V> map) {
        return map == null ? Map.of() : map;
    }
}
