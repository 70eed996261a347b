package io.sluice.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.lake.Snapshot;
import io.sluice.model.Fingerprint;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Conditions;
import java.time.Instant;

/** The binders of restricted callers, so that a rule is bound once. Per-user claims make many, so they are bounded. */
final class Binders {
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 32;
    /** About the heap that a binder holds for each column of its table, and for each value of its rule. */
    private static final int BYTES_PER_ITEM = 160;

    private record Key(Fingerprint snapshot, String policy) {}

    private record Bound(Binder binder, long items) {}

    private final Cache<Key, Bound> bound = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MAX_BYTES / BYTES_PER_ITEM)
            .<Key, Bound>weigher((_, known) -> (int) known.items())
            .build();

    Binder of(Snapshot snapshot, Policy policy) {
        Key key = new Key(snapshot.fingerprint(), policy.identity());
        Bound known = bound.getIfPresent(key);
        if (known == null) {
            Binder binder = new Binder(snapshot.schema(), policy);
            known = new Bound(
                    binder, 8 + snapshot.schema().fields().size() + Conditions.size(binder.shownRows(Instant.now())));
            bound.put(key, known);
        }
        return known.binder();
    }
}
