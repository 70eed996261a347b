package io.sluice.engine;

import io.sluice.index.search.Search;
import io.sluice.index.search.Unanswered;
import io.sluice.index.search.Work;
import io.sluice.model.Cancellation;
import io.sluice.model.Threads;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.RowStream;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a result to its end, in constant memory: page by page from the index while it can answer, and then the rest as
 * one query of DuckDB's. Both give the same order, so the change may come at any row.
 */
final class Streams implements RowStream {
    /** A page of the index holds four bytes a row. */
    private static final int UNSORTED_PAGE_ROWS = 1 << 19;

    private static final int SORTED_PAGE_ROWS = 1 << 18;

    private final Workers workers;
    private final Deadlines deadlines;
    private final BoundQuery query;
    private final Cancellation cancellation;

    private boolean indexed;
    private Optional<Resume> resume;
    private boolean ended;
    private Page.Batches page = Page.Batches.of(List.of());
    private @Nullable RowStream scan;

    private Streams(Workers workers, Deadlines deadlines, BoundQuery query, boolean indexed, Cancellation stop) {
        this.workers = workers;
        this.deadlines = deadlines;
        this.query = query;
        this.indexed = indexed;
        cancellation = stop;
        resume = query.resume();
    }

    /**
     * Every row from the query's resume point on. The query time bounds each wait for rows, not the whole stream.
     *
     * @param nestedAsJson as in {@link Request}
     */
    static RowStream open(
            Workers workers, Deadlines deadlines, BoundQuery query, boolean nestedAsJson, Cancellation cancellation) {
        boolean indexed = workers.choice() != EngineChoice.DUCKDB
                && query.table().isIndexable()
                && Search.covers(query.plan(), nestedAsJson);
        return new Streams(workers, deadlines, query, indexed, cancellation);
    }

    @Override
    public @Nullable Batch next() {
        if (scan != null) {
            return inTime(scan::next);
        }
        Batch batch = page.next();
        while (batch == null && !ended) {
            Optional<Page> found = indexed ? inTurn(workers.lanes().searches(), this::search) : Optional.empty();
            if (found.isEmpty()) {
                return startScan();
            }
            page = found.get().batches();
            resume = found.get().next();
            ended = resume.isEmpty();
            batch = page.next();
        }
        return batch;
    }

    private Optional<Page> search() {
        Plan plan = query.plan();
        // Each page of a sorted or grouped result may visit every row, so the index is asked for only one.
        indexed = plan.order().isEmpty() && plan.groupings().isEmpty();
        Plan paged = new Plan(
                plan.filter(),
                plan.groupings(),
                plan.order(),
                plan.columns(),
                plan.skip(),
                plan.top(),
                indexed ? UNSORTED_PAGE_ROWS : SORTED_PAGE_ROWS,
                false);
        Work work = Work.unlimited(
                workers.cache()::scratchFolder, cancellation, workers.lanes().searches()::offer);
        try {
            query.table().index().prepare(query.snapshot(), Search.terms(paged));
            return Optional.of(
                    new BoundQuery(query.table(), paged, resume).search(work).page());
        } catch (Unanswered _) {
            return Optional.empty();
        }
    }

    /** Sorting and grouping are done by the first batch, so waiting for it in a lane bounds how many run at once. */
    private @Nullable Batch startScan() {
        return inTurn(workers.lanes().scans(), () -> {
            RowStream rows = new BoundQuery(query.table(), query.plan(), resume).stream(workers.sql(), cancellation);
            scan = rows;
            return rows.next();
        });
    }

    private <T extends @Nullable Object> T inTurn(Lane lane, Supplier<T> step) {
        CompletableFuture<T> result = lane.supply(cancellation, step);
        return inTime(() -> Threads.await(result));
    }

    private <T extends @Nullable Object> T inTime(Supplier<T> step) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        var _ = deadlines.enforce(done, cancellation);
        try {
            return step.get();
        } finally {
            done.complete(true);
        }
    }

    @Override
    public void close() {
        if (scan != null) {
            scan.close();
        }
    }
}
