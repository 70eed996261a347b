package io.sluice.output;

import io.sluice.model.type.Encodings;

/** Floats and doubles as the binary formats store them. */
final class Floats {
    private Floats() {}

    /** The IEEE 754 bits, in {@code width} bytes, of a value as a vector holds it. */
    static long bits(long encoded, int width) {
        double value = Encodings.toDouble(encoded);
        return width == Float.BYTES ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }
}
