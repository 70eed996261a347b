package io.sluice.output;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of output, JSON or other, that is meant to be reused. Not safe for concurrent use. */
public final class JsonBuffer {
    /** Room that {@link #reserve} always adds, so that short text can be stored a whole word at a time. */
    static final int SLACK = 32;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final long ONES = 0x0101010101010101L;

    byte[] bytes;
    int size;

    public JsonBuffer(int capacity) {
        bytes = new byte[capacity];
    }

    /** The text is the first {@link #size()} bytes. */
    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** Appends text as it is. */
    public JsonBuffer raw(String json) {
        byte[] encoded = json.getBytes(UTF_8);
        raw(encoded, 0, encoded.length);
        return this;
    }

    public JsonBuffer raw(char ascii) {
        reserve(1)[size++] = (byte) ascii;
        return this;
    }

    public void raw(byte[] json, int from, int length) {
        System.arraycopy(json, from, reserve(length), size, length);
        size += length;
    }

    public JsonBuffer number(long value) {
        size = Digits.integer(reserve(Digits.MAX_BYTES), size, value);
        return this;
    }

    public JsonBuffer string(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        string(encoded, 0, encoded.length);
        return this;
    }

    /** Appends UTF-8 as a quoted string. */
    void string(byte[] utf8, int from, int to) {
        raw('"');
        int clean = from;
        int at = from;
        while (at < to) {
            if (at + Long.BYTES <= to && !needsEscape(word(utf8, at))) {
                at += Long.BYTES;
                continue;
            }
            int next = utf8[at++] & 0xFF;
            if (next < ' ' || next == '"' || next == '\\') {
                raw(utf8, clean, at - 1 - clean);
                escape(next);
                clean = at;
            }
        }
        raw(utf8, clean, to - clean);
        raw('"');
    }

    JsonBuffer littleEndian(int value) {
        putInt(reserve(Integer.BYTES), size, value);
        size += Integer.BYTES;
        return this;
    }

    /** Like {@link #raw(byte[], int, int)}, and quicker for a value that is likely to be short. */
    void copy(byte[] source, int from, int length) {
        if (length <= Long.BYTES && from + Long.BYTES <= source.length) {
            putWord(reserve(length), size, word(source, from));
            size += length;
        } else {
            raw(source, from, length);
        }
    }

    /** Like {@link #raw(byte[], int, int)} but quicker, for text with {@link #SLACK} bytes of any kind after it. */
    void padded(byte[] json, int from, int length) {
        byte[] target = reserve(length);
        int at = size;
        size = at + length;
        if (length > SLACK) {
            System.arraycopy(json, from, target, at, length);
            return;
        }
        putWord(target, at, word(json, from));
        if (length > 8) {
            putWord(target, at + 8, word(json, from + 8));
            if (length > 16) {
                putWord(target, at + 16, word(json, from + 16));
                putWord(target, at + 24, word(json, from + 24));
            }
        }
    }

    /** The array, with room for {@code more} bytes. */
    byte[] reserve(int more) {
        if (bytes.length - size - SLACK < more) {
            grow(more);
        }
        return bytes;
    }

    /** The text so far, fit to be passed to {@link #padded}. */
    byte[] toPaddedArray() {
        return Arrays.copyOf(bytes, size + SLACK);
    }

    static void putWord(byte[] target, int at, long word) {
        WORDS.set(target, at, word);
    }

    static void putInt(byte[] target, int at, int value) {
        INTS.set(target, at, value);
    }

    static long word(byte[] source, int at) {
        return (long) WORDS.get(source, at);
    }

    private void grow(int more) {
        bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size + SLACK, more), bytes.length + bytes.length / 2));
    }

    private void escape(int character) {
        raw('\\');
        switch (character) {
            case '"', '\\' -> raw((char) character);
            case '\n' -> raw('n');
            case '\r' -> raw('r');
            case '\t' -> raw('t');
            default ->
                raw('u').raw('0').raw('0').raw((char) HEX[character >> 4]).raw((char) HEX[character & 15]);
        }
    }

    /** Whether any of eight bytes is a control character, a quote or a backslash. */
    private static boolean needsEscape(long word) {
        long below = (word - ONES * ' ') | ((word ^ (ONES * '"')) - ONES) | ((word ^ (ONES * '\\')) - ONES);
        return (below & ~word & (ONES << 7)) != 0;
    }
}
