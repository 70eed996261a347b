package io.sluice.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Writes numbers into an array that has {@link #MAX_BYTES} of room. Each method returns where the text ends. */
final class Digits {
    static final int MAX_BYTES = 32;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    /** Three digits as three little-endian bytes from 0 to 9. */
    private static final int[] THOUSANDS = IntStream.range(0, 1000)
            .map(n -> n / 100 | n / 10 % 10 << 8 | n % 10 << 16)
            .toArray();

    private static final double SHORT_UNIT = 1e6;

    private Digits() {}

    static int integer(byte[] out, int at, long value) {
        return NumberOutput.outputLong(value, out, at);
    }

    /** A number of at most 18 digits, with exactly {@code scale} decimal places. */
    static int decimal(byte[] out, int start, long unscaled, int scale) {
        if (scale == 0) {
            return integer(out, start, unscaled);
        }
        int at = start;
        if (unscaled < 0) {
            out[at++] = '-';
        }
        long magnitude = Math.abs(unscaled);
        at = integer(out, at, magnitude / POWERS_OF_TEN[scale]);
        out[at++] = '.';
        return fixed(out, at, magnitude % POWERS_OF_TEN[scale], scale);
    }

    /** The shortest text that reads back as this finite double. */
    static int shortest(byte[] out, int at, double value) {
        // Most stored doubles are short decimals. One of at most 15 digits that reads back is the only such decimal.
        double scaled = Math.rint(value * SHORT_UNIT);
        if (Math.abs(scaled) < 1e15 && scaled / SHORT_UNIT == value) {
            return shortDecimal(out, at, (long) Math.abs(scaled), Double.doubleToRawLongBits(value) < 0);
        }
        return ascii(out, at, NumberOutput.toString(value, true));
    }

    /** The shortest text that reads back as this finite float. */
    static int shortest(byte[] out, int at, float value) {
        return ascii(out, at, NumberOutput.toString(value, true));
    }

    /** A point and the digits of a fraction without its trailing zeros; nothing if it is zero. */
    static int fraction(byte[] out, int at, long fraction, int scale) {
        if (fraction == 0) {
            return at;
        }
        out[at] = '.';
        int end = fixed(out, at + 1, fraction, scale);
        while (out[end - 1] == '0') {
            end--;
        }
        return end;
    }

    static int fixed(byte[] out, int at, long value, int digits) {
        long rest = value;
        for (int i = digits - 1; i >= 0; i--) {
            out[at + i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return at + digits;
    }

    static int ascii(byte[] out, int at, String text) {
        for (int i = 0; i < text.length(); i++) {
            out[at + i] = (byte) text.charAt(i);
        }
        return at + text.length();
    }

    private static int shortDecimal(byte[] out, int start, long millionths, boolean negative) {
        int at = start;
        if (negative) {
            out[at++] = '-';
        }
        at = integer(out, at, millionths / 1_000_000);
        long fraction = millionths % 1_000_000;
        long digits = THOUSANDS[(int) fraction / 1000] | (long) THOUSANDS[(int) fraction % 1000] << 24;
        JsonBuffer.putWord(out, at, (digits | 0x303030303030L) << 8 | '.');
        // The digits are counted up to the last that is not zero, and one is always kept.
        return at + 1 + Long.BYTES - Long.numberOfLeadingZeros(digits | 1) / Byte.SIZE;
    }
}
