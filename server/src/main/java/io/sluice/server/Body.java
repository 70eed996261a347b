package io.sluice.server;

import io.sluice.output.JsonBuffer;
import java.util.function.Consumer;

/** A body that the event loop makes a piece at a time, as the client takes it. */
non-sealed interface Body extends Content {
    /** Appends until the buffer holds about {@code enough} bytes, and says whether the body is complete. */
    boolean writeSome(JsonBuffer out, int enough);

    /** Roughly the heap that the rest of the body holds. */
    default long retainedBytes() {
        return 0;
    }

    static Body of(Consumer<JsonBuffer> whole) {
        return (out, enough) -> {
            whole.accept(out);
            return true;
        };
    }
}
