package io.sluice.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.index.Gaps;
import io.sluice.model.bind.Caseless;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Decides which requests are worth building an index for. */
final class IndexAdvisor {
    private static final int REPEATS = 3;

    /** Rows times columns that take seconds to index. */
    private static final long LARGE_CELLS = 20_000_000;

    private record Sighting(String tableId, Set<Scalar> terms) {}

    private final Cache<Sighting, AtomicInteger> sightings =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(1024).build();

    private final long awaitedCells;

    IndexAdvisor(long awaitedCells) {
        this.awaitedCells = awaitedCells;
    }

    /** Whether the gaps are filled so soon that a request had better wait than scan them. */
    boolean isWorthAwaiting(Gaps gaps) {
        return gaps.cells() <= awaitedCells;
    }

    /**
     * Most requests are worth it at once. Two kinds must come again first: those with an expression, whose constants
     * may differ each time, and a look at a large table's first rows, which DuckDB gives as quickly.
     */
    boolean isWorthBuilding(BoundQuery query, Set<Scalar> terms) {
        Plan plan = query.plan();
        boolean glance = Conditions.isAlways(plan.filter())
                && plan.order().isEmpty()
                && plan.groupings().isEmpty()
                && query.snapshot().liveRows() * terms.size() > LARGE_CELLS;
        if (!glance && terms.stream().allMatch(IndexAdvisor::isStored)) {
            return true;
        }
        return sightings
                        .get(new Sighting(query.snapshot().tableId(), terms), key -> new AtomicInteger())
                        .updateAndGet(seen -> Math.min(seen + 1, REPEATS))
                == REPEATS;
    }

    /** Whether a term is the table's own, or follows from its settings, rather than from a request's constants. */
    private static boolean isStored(Scalar term) {
        return switch (term) {
            case Scalar.Column _ -> true;
            case Scalar.Member member -> isStored(member.struct());
            case Scalar.Call key when key.operation() == Operation.KEY -> true;
            default -> Caseless.isFoldedColumn(term);
        };
    }
}
