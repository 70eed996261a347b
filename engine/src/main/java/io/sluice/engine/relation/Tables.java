package io.sluice.engine.relation;

import io.sluice.model.batch.Page;
import io.sluice.model.bind.Binder;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import java.util.Optional;

/** How one request reaches the lake. Each table stays in the state in which it was first opened. */
public interface Tables {
    /** Empty if the caller may not see it. Throws if it does not exist or cannot be read. */
    Optional<Table> open(String name);

    /** Says that about so many rows are to be handled next, which the calling thread may not have time for. */
    void expect(long rows);

    /** One state of a table, as the caller may see it. */
    interface Table {
        /** Its own, however it was asked for. */
        String name();

        Binder binder();

        Page read(Plan plan, Optional<Resume> resume);
    }
}
