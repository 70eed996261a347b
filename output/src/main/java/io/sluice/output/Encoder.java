package io.sluice.output;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** One output, whose runs of rows can be encoded side by side. */
interface Encoder {
    /** Encoded rows. Parts are written in order, on one thread. */
    interface Part {
        void writeTo(OutputStream out) throws IOException;
    }

    /** How much to encode at once, by {@link Slice#bytes} and {@link #bytesPerRow}. */
    long runBytes();

    /** What a row takes besides its values. */
    default int bytesPerRow() {
        return 1;
    }

    void start(OutputStream out) throws IOException;

    /** Called on any thread, with at least one row. {@code buffer} is empty, and the part's own until it is written. */
    Part encode(List<Slice> run, JsonBuffer buffer);

    void finish(OutputStream out) throws IOException;
}
