package io.sluice.output;

import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Primitive;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/** The values of one column chunk that are not null. Reused from one chunk to the next. */
abstract sealed class ParquetValues {
    /** Unknown to whoever wrote the data, who so cannot make hashes collide. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    DataType type = Primitive.INT64;
    Type stored = Type.INT64;
    int count;

    void reset(ParquetSchema.Leaf leaf) {
        type = leaf.type();
        stored = leaf.stored();
        count = 0;
    }

    abstract void add(Vector source, int[] indexes, int added);

    /** Its high bits are the best mixed. */
    abstract long hash(int index);

    abstract boolean same(int first, int second);

    /** Keeps only the values at these ascending places. */
    abstract void keep(int[] indexes, int kept);

    /** Appends them all in the PLAIN encoding. */
    abstract void plain(JsonBuffer out);

    /** Sets the least and greatest value, if they can be relied on. There is at least one value. */
    abstract void bound(Statistics statistics);

    static long mix(long hash, long word) {
        long mixed = (hash ^ word ^ SEED) * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 32)) * 0xBF58476D1CE4E5B9L;
    }

    static final class Longs extends ParquetValues {
        private long[] values = new long[0];

        @Override
        void add(Vector source, int[] indexes, int added) {
            if (values.length < count + added) {
                values = Arrays.copyOf(values, 2 * count + added);
            }
            long[] from = ((LongVector) source).values();
            for (int i = 0; i < added; i++) {
                values[count + i] = from[indexes[i]];
            }
            count += added;
        }

        @Override
        long hash(int index) {
            return mix(0, values[index]);
        }

        @Override
        boolean same(int first, int second) {
            return values[first] == values[second];
        }

        @Override
        void keep(int[] indexes, int kept) {
            for (int i = 0; i < kept; i++) {
                values[i] = values[indexes[i]];
            }
            count = kept;
        }

        @Override
        void plain(JsonBuffer out) {
            if (stored == Type.BOOLEAN) {
                RunLengths.pack(
                        Arrays.stream(values, 0, count)
                                .mapToInt(value -> (int) value)
                                .toArray(),
                        count,
                        1,
                        out);
                return;
            }
            int width = width();
            boolean floating = type.isFloating();
            byte[] bytes = out.reserve(count * width);
            int start = out.size;
            for (int i = 0; i < count; i++) {
                JsonBuffer.putWord(bytes, start + i * width, floating ? Floats.bits(values[i], width) : values[i]);
            }
            out.size += count * width;
        }

        @Override
        void bound(Statistics statistics) {
            long least = Long.MAX_VALUE;
            long greatest = Long.MIN_VALUE;
            for (int i = 0; i < count; i++) {
                least = Math.min(least, values[i]);
                greatest = Math.max(greatest, values[i]);
            }
            if (!type.isFloating()) {
                statistics.setMin_value(bytes(least)).setMax_value(bytes(greatest));
            } else if (!Double.isNaN(Encodings.toDouble(greatest))) {
                // Bounds must take in both zeros.
                statistics
                        .setMin_value(bytes(Floats.bits(least == 0 ? Encodings.NEGATIVE_ZERO : least, width())))
                        .setMax_value(bytes(Floats.bits(greatest == Encodings.NEGATIVE_ZERO ? 0 : greatest, width())));
            }
        }

        private byte[] bytes(long bits) {
            byte[] word = new byte[Long.BYTES];
            JsonBuffer.putWord(word, 0, bits);
            return Arrays.copyOf(word, width());
        }

        private int width() {
            return switch (stored) {
                case BOOLEAN -> 1;
                case INT32, FLOAT -> Integer.BYTES;
                default -> Long.BYTES;
            };
        }
    }

    static final class Bytes extends ParquetValues {
        private static final int MAX_BOUND_BYTES = 64;

        private final JsonBuffer data = new JsonBuffer(JsonBuffer.SLACK);
        private int[] offsets = new int[1];

        @Override
        void add(Vector source, int[] indexes, int added) {
            if (offsets.length <= count + added) {
                offsets = Arrays.copyOf(offsets, 2 * count + added + 1);
            }
            BytesVector strings = (BytesVector) source;
            int[] starts = strings.offsets();
            data.size = offsets[count];
            for (int i = 0; i < added; i++) {
                int index = indexes[i];
                data.copy(strings.data(), starts[index], starts[index + 1] - starts[index]);
                offsets[count + i + 1] = data.size;
            }
            count += added;
        }

        @Override
        long hash(int index) {
            int at = offsets[index];
            int end = offsets[index + 1];
            long hash = mix(0, end - at);
            for (; at + Long.BYTES <= end; at += Long.BYTES) {
                hash = mix(hash, JsonBuffer.word(data.bytes, at));
            }
            return mix(hash, head(at, end - at));
        }

        @Override
        boolean same(int first, int second) {
            int length = length(first);
            return length == length(second)
                    && (length < Long.BYTES
                            ? head(offsets[first], length) == head(offsets[second], length)
                            : compare(first, second) == 0);
        }

        /** Fewer than eight bytes, as a number. */
        private long head(int at, int length) {
            return JsonBuffer.word(data.bytes, at) & ((1L << (Byte.SIZE * length)) - 1);
        }

        @Override
        void keep(int[] indexes, int kept) {
            for (int i = 0; i < kept; i++) {
                int length = length(indexes[i]);
                System.arraycopy(data.bytes, offsets[indexes[i]], data.bytes, offsets[i], length);
                offsets[i + 1] = offsets[i] + length;
            }
            count = kept;
        }

        @Override
        void plain(JsonBuffer out) {
            for (int i = 0; i < count; i++) {
                if (stored == Type.BYTE_ARRAY) {
                    out.littleEndian(length(i));
                }
                append(i, out);
            }
        }

        private void append(int index, JsonBuffer out) {
            int start = out.size;
            out.padded(data.bytes, offsets[index], length(index));
            if (type instanceof DecimalType) {
                out.bytes[start] ^= (byte) 0x80; // see Encodings.fromWideDecimal
            }
        }

        @Override
        void bound(Statistics statistics) {
            int least = 0;
            int greatest = 0;
            for (int i = 1; i < count; i++) {
                least = compare(i, least) < 0 ? i : least;
                greatest = compare(i, greatest) > 0 ? i : greatest;
            }
            if (Math.max(length(least), length(greatest)) <= MAX_BOUND_BYTES) {
                statistics.setMin_value(bytes(least)).setMax_value(bytes(greatest));
            }
        }

        private byte[] bytes(int index) {
            JsonBuffer value = new JsonBuffer(0);
            append(index, value);
            return value.toByteArray();
        }

        private int compare(int first, int second) {
            return Arrays.compareUnsigned(
                    data.bytes, offsets[first], offsets[first + 1], data.bytes, offsets[second], offsets[second + 1]);
        }

        private int length(int index) {
            return offsets[index + 1] - offsets[index];
        }
    }
}
