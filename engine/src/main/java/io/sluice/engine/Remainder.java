package io.sluice.engine;

import io.sluice.model.Cancellation;
import io.sluice.model.batch.RowStream;

/** The rows that follow a page, to the end of the result, from the same state of the table. */
@FunctionalInterface
public interface Remainder {
    /** May block. */
    RowStream open(Cancellation cancellation);
}
