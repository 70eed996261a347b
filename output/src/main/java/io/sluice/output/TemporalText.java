package io.sluice.output;

import java.time.LocalDate;
import java.util.stream.LongStream;

/** Writes dates and times as ISO 8601 strings. It remembers the last date, which neighbouring rows mostly share. */
final class TemporalText {
    private static final int MAX_BYTES = 48;
    private static final int SECONDS_PER_DAY = 86_400;

    /** Two digits as two little-endian bytes. */
    private static final long[] PAIRS = LongStream.range(0, 100)
            .map(n -> ('0' + n / 10) | ('0' + n % 10) << 8)
            .toArray();

    /** The width of a quotation mark. One is always stored; without a width, it is overwritten or left past the end. */
    private final int quote;

    private long day = Long.MIN_VALUE;
    private long yearAndMonth;
    private long dayOfMonth;

    TemporalText(boolean quoted) {
        quote = quoted ? 1 : 0;
    }

    void date(long epochDay, JsonBuffer out) {
        byte[] bytes = out.reserve(MAX_BYTES);
        bytes[out.size] = '"';
        close(date(bytes, out.size + quote, epochDay), out);
    }

    /** {@code fraction} has {@code scale} digits. */
    void time(long second, long fraction, int scale, JsonBuffer out) {
        byte[] bytes = out.reserve(MAX_BYTES);
        bytes[out.size] = '"';
        close(Digits.fraction(bytes, clock(bytes, out.size + quote, (int) second), fraction, scale), out);
    }

    void timestamp(long epochSecond, long fraction, int scale, boolean utc, JsonBuffer out) {
        byte[] bytes = out.reserve(MAX_BYTES);
        bytes[out.size] = '"';
        long epochDay = Math.floorDiv(epochSecond, SECONDS_PER_DAY);
        int at = date(bytes, out.size + quote, epochDay);
        bytes[at] = 'T';
        at = clock(bytes, at + 1, (int) (epochSecond - epochDay * SECONDS_PER_DAY));
        at = Digits.fraction(bytes, at, fraction, scale);
        if (utc) {
            bytes[at++] = 'Z';
        }
        close(at, out);
    }

    private int date(byte[] bytes, int at, long epochDay) {
        if (epochDay != day) {
            LocalDate date = LocalDate.ofEpochDay(epochDay);
            int year = date.getYear();
            if (year < 0 || year > 9999) {
                return Digits.ascii(bytes, at, date.toString());
            }
            day = epochDay;
            yearAndMonth = PAIRS[year / 100]
                    | PAIRS[year % 100] << 16
                    | (long) '-' << 32
                    | PAIRS[date.getMonthValue()] << 40
                    | (long) '-' << 56;
            dayOfMonth = PAIRS[date.getDayOfMonth()];
        }
        JsonBuffer.putWord(bytes, at, yearAndMonth);
        JsonBuffer.putWord(bytes, at + 8, dayOfMonth);
        return at + 10;
    }

    private static int clock(byte[] bytes, int at, int second) {
        long colons = (long) ':' << 16 | (long) ':' << 40;
        JsonBuffer.putWord(
                bytes, at, colons | PAIRS[second / 3600] | PAIRS[second / 60 % 60] << 24 | PAIRS[second % 60] << 48);
        return at + 8;
    }

    private void close(int end, JsonBuffer out) {
        out.bytes[end] = '"';
        out.size = end + quote;
    }
}
