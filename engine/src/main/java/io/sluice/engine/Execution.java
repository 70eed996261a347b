package io.sluice.engine;

import io.sluice.engine.sql.DerivedRows;
import io.sluice.index.Gaps;
import io.sluice.index.search.Search;
import io.sluice.index.search.Unanswered;
import io.sluice.index.search.Unindexed;
import io.sluice.index.search.Work;
import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.Effort.Detour;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Scalar;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Takes a query that could not be answered on the spot to the engine that can answer it soonest. While an index builds,
 * DuckDB and the build race: the first to finish answers, and the scan is cancelled.
 */
final class Execution {
    private static final long SMALL_TABLE_ROWS = 1_000_000;

    /** A part can be evicted, or a segment merged, between being found and being used. */
    private static final int MAX_ATTEMPTS = 4;

    /** The first request on a table has the cores to itself for this long, before indexes build. */
    private static final Duration HEAD_START = Duration.ofSeconds(2);

    /** A remote scan spends its first seconds downloading, and a build would only wait for the same chunks. */
    private static final Duration REMOTE_HEAD_START = Duration.ofSeconds(6);

    /** About how long its answer then takes to send. */
    private static final Duration SENDING = Duration.ofMillis(150);

    private final Workers workers;
    private final Lanes lanes;
    private final BoundQuery query;
    private final Cancellation cancellation;
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private final AtomicInteger attempts = new AtomicInteger();
    private final AtomicBoolean scanning = new AtomicBoolean();

    /** Done if the index gave up while a scan was racing it. */
    private final CompletableFuture<Void> leftToScan = new CompletableFuture<>();

    /** {@code cancellation} is also used to stop the loser of a race. */
    Execution(Workers workers, BoundQuery query, Cancellation cancellation) {
        this.workers = workers;
        this.lanes = workers.lanes();
        this.query = query;
        this.cancellation = cancellation;
    }

    /** Goes on from the index's reason for giving up; null if it does not cover the query. */
    CompletableFuture<Result> start(Unanswered.@Nullable Reason reason) {
        if (reason == null) {
            scan();
        } else {
            proceed(reason);
        }
        return result;
    }

    private void proceed(Unanswered.Reason reason) {
        switch (reason) {
            case TOO_HEAVY -> {
                note(Detour.HEAVY);
                run(lanes.searches(), () -> search(unlimited()));
            }
            case NOT_BUILT -> run(lanes.lookups(), this::findParts);
            case TOO_LARGE -> scan(Detour.TOO_LARGE);
        }
    }

    private void search(Work work) {
        try {
            finish(
                    query.needsFinishing()
                            ? new Result(
                                    workers.sql()
                                            .finish(
                                                    query.firstGroups(work),
                                                    query.plan(),
                                                    query.resume(),
                                                    cancellation),
                                    Source.MIXED)
                            : query.search(work));
        } catch (Unanswered e) {
            proceed(e.reason());
        }
    }

    private void findParts() {
        Set<Scalar> terms = Search.terms(query.plan());
        boolean forced = workers.choice() == EngineChoice.INDEX;
        if (attempts.incrementAndGet() > MAX_ATTEMPTS) {
            scan(Detour.NOT_BUILDABLE);
            return;
        }
        if (!forced && !workers.advisor().isWorthBuilding(query, terms)) {
            scan(Detour.NOT_REPEATED);
            return;
        }
        Gaps gaps = query.table().index().prepare(query.snapshot(), terms);
        boolean partly = gaps.rows() < query.snapshot().liveRows();
        if (gaps.isEmpty()) {
            if (attempts.get() == 1) {
                note(Detour.NOT_LOADED);
            }
            search(Work.quick());
        } else if (!gaps.canBeFilled()) {
            scan(Detour.NOT_BUILDABLE);
        } else if (forced || (partly && workers.advisor().isWorthAwaiting(gaps)) || scanning.getAndSet(true)) {
            fill(gaps);
        } else {
            race(gaps, partly);
        }
    }

    private void race(Gaps gaps, boolean partly) {
        note(Detour.NOT_BUILT);
        AtomicBoolean filling = new AtomicBoolean();
        Runnable fillOnce = () -> {
            if (!filling.getAndSet(true)) {
                fill(gaps);
            }
        };
        Lane lane = isSmallTable() ? lanes.smallScans() : lanes.firstScans();
        if (gaps.isFilling() || !lane.hasFreeThread()) {
            fillOnce.run();
            lane = isSmallTable() ? lane : lanes.interimScans();
        } else {
            Duration lead = query.snapshot().isRemote() ? REMOTE_HEAD_START : HEAD_START;
            CompletableFuture<?> headStart = result.handleAsync((found, failure) -> true, after(SENDING))
                    .completeOnTimeout(true, lead.toMillis(), TimeUnit.MILLISECONDS);
            if (!isSmallTable()) {
                gaps.makeWayFor(headStart);
            }
            after(lead).execute(fillOnce);
        }
        var _ = lane.supply(cancellation, () -> partly && Search.coversInPart(query.plan()) ? mixed(gaps) : sql())
                .whenComplete((found, failure) -> {
                    if (failure == null) {
                        fillOnce.run();
                        finish(found);
                    } else if (Failures.is(failure, ErrorCode.OVERLOADED)) {
                        scanning.set(false); // no room to scan: wait for the index, unless that has given up too
                        fillOnce.run();
                        var unusedRetry = leftToScan.thenRun(this::scan);
                    } else {
                        filling.compareAndSet(false, !cancellation.isCancelled()); // a build would fail the same way
                        result.completeExceptionally(failure);
                    }
                });
    }

    private void fill(Gaps gaps) {
        CompletableFuture<?> built = gaps.fill(this::rehearse);
        note(Detour.NOT_BUILT);
        var _ = cancellation.effort().during(Effort.Wait.BUILD, CompletableFuture.anyOf(built, result));
        var _ = built.thenRun(() -> {
            if (!result.isDone()) {
                proceed(Unanswered.Reason.NOT_BUILT);
            }
        });
    }

    /** Searches for nobody, so that the orders that this request wants are built before it comes again. */
    private void rehearse() {
        try {
            Work work = Work.unlimited(workers.cache()::scratchFolder, new Cancellation(), task -> {});
            var _ = query.needsFinishing() ? query.firstGroups(work) : query.search(work);
        } catch (Unanswered e) {
            return; // the build failed, or the result is DuckDB's to give
        }
    }

    private void note(Detour detour) {
        cancellation.effort().took(detour);
    }

    private void scan(Detour why) {
        note(why);
        scan();
    }

    private void scan() {
        if (scanning.getAndSet(true)) {
            leftToScan.complete(null);
        } else {
            run(isSmallTable() ? lanes.smallScans() : lanes.scans(), () -> finish(sql()));
        }
    }

    private Result sql() {
        return new Result(query.scan(workers.sql(), cancellation), Source.DUCKDB);
    }

    private Result mixed(Gaps gaps) {
        try {
            Unindexed rest = workers.sql().reader(query.snapshot(), gaps.slices(), query.plan(), cancellation);
            return new Result(gaps.ready().answer(query.plan(), query.resume(), rest, unlimited()), Source.MIXED);
        } catch (Unanswered e) {
            return sql();
        }
    }

    private void finish(Result found) {
        if (result.complete(found) && scanning.get()) {
            cancellation.cancel(new SluiceException(ErrorCode.CANCELLED, "The query has been answered."));
        }
    }

    private static Executor after(Duration delay) {
        return CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Work unlimited() {
        return Work.unlimited(workers.cache()::scratchFolder, cancellation, lanes.searches()::offer);
    }

    private boolean isSmallTable() {
        return query.table().derived().map(DerivedRows::rowsRead).orElseGet(query.snapshot()::liveRows)
                <= SMALL_TABLE_ROWS;
    }

    private void run(Lane lane, Runnable step) {
        var _ = lane.supply(cancellation, () -> {
                    step.run();
                    return true;
                })
                .exceptionally(result::completeExceptionally);
    }
}
