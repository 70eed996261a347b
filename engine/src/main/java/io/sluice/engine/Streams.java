package io.sluice.engine;

import io.sluice.model.Cancellation;
import io.sluice.model.batch.RowStream;

/** Reads a result to its end, in constant memory. */
final class Streams {
    private Streams() {}

    /** Every row from the query's resume point on. {@code nestedAsJson} is as in {@link Request}. May block. */
    static RowStream open(Workers workers, BoundQuery query, boolean nestedAsJson, Cancellation cancellation) {
        throw new UnsupportedOperationException();
    }
}
