package io.sluice.engine;

import io.sluice.index.search.Search;
import io.sluice.index.search.Unanswered;
import io.sluice.index.search.Work;
import io.sluice.model.Cancellation;
import io.sluice.model.Effort.Detour;
import io.sluice.model.batch.RowStream;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Plan;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Gets a bound query's rows: from the index on the spot, from the result cache, or from an {@link Execution}. */
final class Pages {
    /** About the heap that a plan holds for each character of its query. */
    private static final int PLAN_BYTES_PER_CHARACTER = 32;

    /** The same for each value, which a relation can add without a character. */
    private static final int PLAN_BYTES_PER_VALUE = 96;

    private final Workers workers;
    private final Deadlines deadlines;
    private final ResultCache results = new ResultCache();

    Pages(Workers workers, Deadlines deadlines) {
        this.deadlines = deadlines;
        this.workers = workers;
    }

    /** Empty unless the index has the page within the allowance of an event loop. */
    Optional<Result> onTheSpot(Request request, BoundQuery query) {
        try {
            return isCovered(request, query) ? Optional.of(query.search(Work.quick())) : Optional.empty();
        } catch (Unanswered _) {
            return Optional.empty();
        }
    }

    CompletableFuture<Result> get(Request request, BoundQuery query, Cancellation cancellation) {
        Unanswered.Reason reason = null;
        if (isCovered(request, query)) {
            try {
                return CompletableFuture.completedFuture(query.search(Work.quick()));
            } catch (Unanswered e) {
                reason = e.reason();
            }
        } else if (isIndexed(query) && query.needsFinishing()) {
            reason = Unanswered.Reason.TOO_HEAVY;
        } else {
            cancellation.effort().took(whyNotCovered(query));
        }
        Execution execution = new Execution(workers, query, cancellation.child());
        Unanswered.Reason why = reason;
        if (request.bypassCache()) {
            return execution.start(why);
        }
        ResultCache.Key key = new ResultCache.Key(
                query.snapshot().fingerprint(),
                request.access().identity(),
                query.plan(),
                query.resume(),
                request.nestedAsJson());
        return results.get(key, bytes(request, query.plan()), cancellation.effort(), () -> execution.start(why));
    }

    /** Every row from the query's resume point on. May block. */
    RowStream stream(Request request, BoundQuery query, Cancellation cancellation) {
        return Streams.open(workers, deadlines, query, request.nestedAsJson(), cancellation);
    }

    private boolean isCovered(Request request, BoundQuery query) {
        return isIndexed(query) && Search.covers(query.plan(), request.nestedAsJson());
    }

    private Detour whyNotCovered(BoundQuery query) {
        if (workers.choice() == EngineChoice.DUCKDB) {
            return Detour.ENGINE_FORCED;
        }
        return query.table().isIndexable() ? Detour.NOT_COVERED : Detour.VIEW_NOT_STORED;
    }

    private boolean isIndexed(BoundQuery query) {
        return workers.choice() != EngineChoice.DUCKDB && query.table().isIndexable();
    }

    private static long bytes(Request request, Plan plan) {
        long values = Conditions.size(plan.filter())
                + plan.quota().stream()
                        .flatMap(quota -> quota.each().stream())
                        .mapToLong(Conditions::size)
                        .sum();
        return 1024
                + (long) PLAN_BYTES_PER_CHARACTER * request.spelling().get().length()
                + PLAN_BYTES_PER_VALUE * values;
    }
}
