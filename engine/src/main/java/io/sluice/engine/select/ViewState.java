package io.sluice.engine.select;

import io.sluice.engine.sql.DerivedRows;
import io.sluice.lake.catalog.Reading;
import java.time.Duration;

/**
 * A view as one caller sees it at one moment.
 *
 * @param reading whose snapshot has the view's columns, and a fingerprint that stands for its rows. Its version is the
 *     time that its SQL takes for now, in microseconds; 0 if it reads no clock
 * @param freshness for how long after its check it may be served
 */
public record ViewState(Reading reading, Duration freshness, Rows rows) {
    /** Where the rows come from. */
    public sealed interface Rows permits Stored, Projection, Computed {}

    /**
     * The snapshot's own file holds them.
     *
     * @param lasting whether later requests will read the same file, so that an index pays
     */
    public record Stored(boolean lasting) implements Rows {}

    /** Each request runs the view's SQL. */
    public record Computed(DerivedRows rows) implements Rows {}
}
