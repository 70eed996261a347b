package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.sql.SqlEngine;
import io.sluice.index.search.Search;
import io.sluice.index.search.Work;
import io.sluice.lake.Snapshot;
import io.sluice.model.Cancellation;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.RowStream;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import java.util.Optional;

/** A plan on a snapshot, from some row on. */
record BoundQuery(TableState table, Plan plan, Optional<Resume> resume) {
    Snapshot snapshot() {
        return table.data();
    }

    /** Whether the index can only find the first groups, and DuckDB must compute the rest from them. */
    boolean needsFinishing() {
        return !plan.groupings().isEmpty() && !Search.covers(plan, true);
    }

    /** For a query that {@link #needsFinishing}; otherwise like {@link #search}. */
    Batch firstGroups(Work work) {
        return requireNonNull(table.index()
                .answer(snapshot(), Search.firstGroups(plan), Optional.empty(), work)
                .batches()
                .next());
    }

    /** Throws {@link Unanswered} if the index cannot answer with this work. */
    Result search(Work work) {
        return new Result(table.index().answer(snapshot(), plan, resume, work), Source.INDEX);
    }

    /** The page, from DuckDB. Blocks. */
    Page scan(SqlEngine sql, Cancellation cancellation) {
        return table.derived()
                .map(rows -> sql.answer(rows, plan, resume, cancellation))
                .orElseGet(() -> sql.answer(snapshot(), plan, resume, cancellation));
    }

    /** Every row, from DuckDB. */
    RowStream stream(SqlEngine sql, Cancellation cancellation) {
        return table.derived()
                .map(rows -> sql.stream(rows, plan, resume, cancellation))
                .orElseGet(() -> sql.stream(snapshot(), plan, resume, cancellation));
    }
}
