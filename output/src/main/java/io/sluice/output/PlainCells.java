package io.sluice.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sluice.model.batch.BytesVector;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Primitive;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;

/** The JSON of values that are neither null nor nested. Unless {@code quoted}, what JSON has as a string is bare. */
final class PlainCells {
    private static final long MICROS = 1_000_000;
    private static final long NANOS = 1_000_000_000;
    private static final byte[][] BOOLEANS = {"false".getBytes(US_ASCII), "true".getBytes(US_ASCII)};

    private PlainCells() {}

    static JsonCells of(DataType type, long[] values, boolean quoted) {
        if (type instanceof DecimalType decimal) {
            int scale = decimal.scale();
            return (row, out) -> out.size = Digits.decimal(out.reserve(Digits.MAX_BYTES), out.size, values[row], scale);
        }
        return switch ((Primitive) type) {
            case BOOLEAN ->
                (row, out) -> {
                    byte[] text = BOOLEANS[(int) values[row]];
                    out.raw(text, 0, text.length);
                };
            case INT8, INT16, INT32, INT64 -> (row, out) -> out.number(values[row]);
            case FLOAT -> (row, out) -> floating(Encodings.toDouble(values[row]), true, quoted, out);
            case DOUBLE -> (row, out) -> floating(Encodings.toDouble(values[row]), false, quoted, out);
            case DATE -> {
                TemporalText text = new TemporalText(quoted);
                yield (row, out) -> text.date(values[row], out);
            }
            case TIME -> {
                TemporalText text = new TemporalText(quoted);
                yield (row, out) -> text.time(values[row] / MICROS, values[row] % MICROS, 6, out);
            }
            case TIME_NS -> {
                TemporalText text = new TemporalText(quoted);
                yield (row, out) -> text.time(values[row] / NANOS, values[row] % NANOS, 9, out);
            }
            case TIMESTAMP, TIMESTAMP_NTZ -> {
                TemporalText text = new TemporalText(quoted);
                boolean utc = type == Primitive.TIMESTAMP;
                yield (row, out) -> text.timestamp(
                        Math.floorDiv(values[row], MICROS), Math.floorMod(values[row], MICROS), 6, utc, out);
            }
            case TIMESTAMP_NS, TIMESTAMP_NTZ_NS -> {
                TemporalText text = new TemporalText(quoted);
                boolean utc = type == Primitive.TIMESTAMP_NS;
                yield (row, out) -> text.timestamp(
                        Math.floorDiv(values[row], NANOS), Math.floorMod(values[row], NANOS), 9, utc, out);
            }
            case STRING, BINARY, UUID, VARIANT -> throw new IllegalArgumentException(type + " is not held in longs");
        };
    }

    static JsonCells of(DataType type, BytesVector vector, boolean quoted) {
        byte[] data = vector.data();
        int[] offsets = vector.offsets();
        if (type == Primitive.STRING && quoted) {
            return (row, out) -> out.string(data, offsets[row], offsets[row + 1]);
        }
        if (type == Primitive.BINARY) {
            return (row, out) -> text(
                    Base64.getEncoder().encodeToString(Arrays.copyOfRange(data, offsets[row], offsets[row + 1])),
                    quoted,
                    out);
        }
        if (type == Primitive.UUID) {
            ByteBuffer words = ByteBuffer.wrap(data);
            return (row, out) -> text(
                    new UUID(words.getLong(offsets[row]), words.getLong(offsets[row] + Long.BYTES)).toString(),
                    quoted,
                    out);
        }
        if (type instanceof DecimalType decimal) {
            return wideDecimals(data, offsets, decimal.scale());
        }
        return (row, out) -> out.raw(data, offsets[row], offsets[row + 1] - offsets[row]);
    }

    private static JsonCells wideDecimals(byte[] data, int[] offsets, int scale) {
        ByteBuffer words = ByteBuffer.wrap(data);
        return (row, out) -> {
            long high = words.getLong(offsets[row]) ^ Long.MIN_VALUE;
            long low = words.getLong(offsets[row] + Long.BYTES);
            if (high == low >> 63 && low != Long.MIN_VALUE && scale <= DecimalType.MAX_LONG_PRECISION) {
                out.size = Digits.decimal(out.reserve(Digits.MAX_BYTES), out.size, low, scale);
            } else {
                out.raw(new BigDecimal(Encodings.toWideDecimal(data, offsets[row]), scale).toPlainString());
            }
        };
    }

    private static void floating(double value, boolean single, boolean quoted, JsonBuffer out) {
        if (Double.isFinite(value)) {
            byte[] bytes = out.reserve(Digits.MAX_BYTES);
            out.size =
                    single ? Digits.shortest(bytes, out.size, (float) value) : Digits.shortest(bytes, out.size, value);
        } else {
            text(Double.isNaN(value) ? "NaN" : value > 0 ? "INF" : "-INF", quoted, out);
        }
    }

    private static void text(String text, boolean quoted, JsonBuffer out) {
        if (quoted) {
            out.string(text);
        } else {
            out.raw(text);
        }
    }
}
