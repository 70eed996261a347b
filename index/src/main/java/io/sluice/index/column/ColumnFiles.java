package io.sluice.index.column;

import io.sluice.index.encode.Encoded;
import io.sluice.index.io.ByteStrings;
import io.sluice.index.io.FileOutput;
import io.sluice.index.io.MappedFile;
import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Layout;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Writes and opens the three kinds of part. */
public final class ColumnFiles {
    private static final int STEP = 8192;

    /** Few enough values to decode at once, however long they are. */
    private static final int DECODE_STEP = 64;

    /**
     * A values file is codes, starts, zones, values and a directory of the values (fences, or offsets), each aligned
     * to eight bytes; then this trailer.
     */
    private record Trailer(
            long rows, long size, long maxValueBytes, long starts, long zones, long values, long directory) {
        static final int BYTES = 7 * Long.BYTES;

        static Trailer read(ByteBuffer in) {
            return new Trailer(
                    in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong());
        }

        void write(FileOutput out) {
            LongStream.of(rows, size, maxValueBytes, starts, zones, values, directory)
                    .forEach(out::putLong);
        }
    }

    private ColumnFiles() {}

    public static void writeValues(Path file, DataType type, Encoded encoded, int rows) {
        try (FileOutput out = FileOutput.create(file)) {
            out.put(encoded.codes(), rows, Codes.widthFor(encoded.size()));
            long startsAt = out.align();
            out.put(starts(encoded, rows), encoded.size() + 1, Integer.BYTES);
            long zonesAt = out.align();
            int[] zones = zones(encoded.codes(), rows);
            out.put(zones, zones.length, Integer.BYTES);
            long valuesAt = out.align();
            boolean longs = type.layout() == Layout.LONG;
            long[] directory = longs ? writeLongs(encoded, out) : writeBytes(encoded, out);
            long directoryAt = out.align();
            Arrays.stream(directory).forEach(out::putLong);
            long maxValueBytes = longs ? Long.BYTES : longestGap(directory);
            new Trailer(rows, encoded.size(), maxValueBytes, startsAt, zonesAt, valuesAt, directoryAt).write(out);
            out.flush();
        }
    }

    public static CodedColumn openValues(MappedFile file, DataType type) {
        long end = file.size() - Trailer.BYTES;
        Trailer at = Trailer.read(file.slice(end, Trailer.BYTES));
        int size = (int) at.size();
        ByteBuffer directory = file.slice(at.directory(), end - at.directory());
        Dictionary dictionary = type.layout() == Layout.LONG
                ? new LongDictionary(file.slice(at.values(), at.directory() - at.values()), directory, size)
                : new BytesDictionary(new ByteStrings(directory, file, at.values()), size, (int) at.maxValueBytes());
        return new CodedColumn(
                type,
                (int) at.rows(),
                dictionary,
                new Codes(file.slice(0, at.starts()), Codes.widthFor(size)),
                new Codes(file.slice(at.starts(), at.zones() - at.starts()), Integer.BYTES),
                new Codes(file.slice(at.zones(), at.values() - at.zones()), Integer.BYTES));
    }

    /** Writes the rows by ascending code, and ascending within a code. */
    public static void writeOrder(Path file, CodedColumn column) {
        int[] next = new int[column.dictionary().size()];
        Arrays.setAll(next, column::start);
        int[] order = new int[column.rows()];
        int[] codes = new int[STEP];
        for (int from = 0; from < order.length; from += STEP) {
            int count = Math.min(STEP, order.length - from);
            column.codes().read(from, count, codes);
            for (int i = 0; i < count; i++) {
                order[next[codes[i]]++] = from + i;
            }
        }
        try (FileOutput out = FileOutput.create(file)) {
            out.put(order, order.length, Integer.BYTES);
            out.flush();
        }
    }

    public static Codes openOrder(MappedFile file) {
        return new Codes(file.slice(0, file.size()), Integer.BYTES);
    }

    /** Writes a column's codes in another column's order. */
    public static void writeCopy(Path file, CodedColumn column, Codes order) {
        int[] buffer = new int[STEP];
        try (FileOutput out = FileOutput.create(file)) {
            for (int from = 0; from < column.rows(); from += STEP) {
                int count = Math.min(STEP, column.rows() - from);
                order.read(from, count, buffer);
                column.codes().gather(buffer, count, buffer);
                out.put(buffer, count, column.codes().width());
            }
            out.flush();
        }
    }

    public static Codes openCopy(MappedFile file, CodedColumn column) {
        return new Codes(file.slice(0, file.size()), column.codes().width());
    }

    private static int[] starts(Encoded encoded, int rows) {
        int[] starts = new int[encoded.size() + 1];
        int[] codes = encoded.codes();
        for (int row = 0; row < rows; row++) {
            starts[codes[row] + 1]++;
        }
        for (int code = 1; code < starts.length; code++) {
            starts[code] += starts[code - 1];
        }
        return starts;
    }

    private static int[] zones(int[] codes, int rows) {
        int[] zones = new int[Math.ceilDiv(rows, CodedColumn.ZONE_ROWS) * 2];
        for (int zone = 0; zone * 2 < zones.length; zone++) {
            int min = Integer.MAX_VALUE;
            int max = 0;
            for (int row = zone * CodedColumn.ZONE_ROWS;
                    row < Math.min(rows, (zone + 1) * CodedColumn.ZONE_ROWS);
                    row++) {
                min = Math.min(min, codes[row]);
                max = Math.max(max, codes[row]);
            }
            zones[zone * 2] = min;
            zones[zone * 2 + 1] = max;
        }
        return zones;
    }

    /** Gives the fences. Null is written as 0, which adds nothing to a sum. */
    private static long[] writeLongs(Encoded encoded, FileOutput out) {
        int gap = LongDictionary.FENCE_GAP;
        long[] fences = new long[Math.ceilDiv(encoded.size() - 1, gap)];
        out.putLong(0);
        for (int fence = 0; fence < fences.length; fence++) {
            int from = 1 + fence * gap;
            long[] values = ((LongVector) decode(encoded, from, Math.min(from + gap, encoded.size()))).values();
            fences[fence] = values[0];
            for (long value : values) {
                out.putLong(value);
            }
        }
        return fences;
    }

    /** Gives the offsets. */
    private static long[] writeBytes(Encoded encoded, FileOutput out) {
        long[] offsets = new long[encoded.size() + 1];
        for (int from = 0; from < encoded.size(); from += DECODE_STEP) {
            int count = Math.min(DECODE_STEP, encoded.size() - from);
            BytesVector values = (BytesVector) decode(encoded, from, from + count);
            out.put(values.data(), 0, values.offsets()[count]);
            for (int i = 1; i <= count; i++) {
                offsets[from + i] = offsets[from] + values.offsets()[i];
            }
        }
        return offsets;
    }

    private static Vector decode(Encoded encoded, int from, int to) {
        int[] codes = new int[to - from];
        Arrays.setAll(codes, i -> from + i);
        return encoded.decoder().decode(codes, codes.length);
    }

    private static long longestGap(long[] offsets) {
        return IntStream.range(1, offsets.length)
                .mapToLong(i -> offsets[i] - offsets[i - 1])
                .max()
                .orElse(0);
    }
}
