package io.sluice.output;

/** Parquet's hybrid of run lengths and bit packing, as a single run of either kind. Compression finds the rest. */
final class RunLengths {
    private RunLengths() {}

    /** The bits that hold every number up to this one. */
    static int width(int greatest) {
        return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(greatest));
    }

    /** There is at least one value. */
    static void write(int[] values, int count, int width, JsonBuffer out) {
        int same = 1;
        while (same < count && values[same] == values[0]) {
            same++;
        }
        if (same == count) {
            variable(count << 1, out);
            pack(values, 1, width, out);
            return;
        }
        int groups = (count + 7) / 8;
        variable(groups << 1 | 1, out);
        int end = out.size + groups * width;
        pack(values, count, width, out);
        while (out.size < end) {
            out.raw('\0');
        }
    }

    /** Appends values of so many bits each, least significant first, and fills the last byte with zeros. */
    static void pack(int[] values, int count, int width, JsonBuffer out) {
        byte[] bytes = out.reserve((int) ((long) count * width / Byte.SIZE));
        int at = out.size;
        long pending = 0;
        int bits = 0;
        for (int i = 0; i < count; i++) {
            pending |= (long) values[i] << bits;
            bits += width;
            JsonBuffer.putWord(bytes, at, pending);
            at += bits >> 3;
            pending >>>= bits & -8;
            bits &= 7;
        }
        out.size = bits > 0 ? at + 1 : at;
    }

    private static void variable(int value, JsonBuffer out) {
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            out.raw((char) ((rest & 0x7F) | 0x80));
        }
        out.raw((char) rest);
    }
}
