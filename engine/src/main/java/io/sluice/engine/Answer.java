package io.sluice.engine;

import io.sluice.lake.Snapshot;
import io.sluice.model.Fingerprint;
import io.sluice.model.batch.Page;
import io.sluice.model.plan.Plan;
import java.util.List;
import java.util.Optional;

/** What a {@link Request} comes to. */
public sealed interface Answer {
    Snapshot snapshot();

    /** Stands for all that the answer was made from: the snapshot, related tables and the tables' settings. */
    Fingerprint state();

    /** The client's copy is current. */
    record Unchanged(Snapshot snapshot, Fingerprint state) implements Answer {}

    /** A page, with the cursor of the next one and the rows from there on, if there are any. */
    record Rows(
            Snapshot snapshot,
            Fingerprint state,
            List<Plan.Output> columns,
            Page page,
            Optional<String> cursor,
            Optional<Remainder> remainder,
            Source source)
            implements Answer {}
}
