package io.sluice.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.model.Effort;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.Tally;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the pages that took real work, and computes equal concurrent requests once. What the index answers on the spot
 * is cheaper to answer again than to store.
 */
final class ResultCache {
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 16;
    private static final long MAX_PAGE_BYTES = MAX_BYTES / 16;

    /**
     * What a result depends on.
     *
     * @param snapshot stands for the table's identity and version
     */
    record Key(Fingerprint snapshot, String policy, Plan plan, Optional<Resume> resume, boolean nestedAsJson) {}

    private record Stored(int rows, List<Batch> batches, OptionalLong count, Optional<Resume> next, long bytes) {
        Result as(Source source) {
            return new Result(new Page(rows, Page.Batches.of(batches), count, next), source);
        }
    }

    /** How a computation ended. With neither, its page was too large to store. */
    private record Outcome(@Nullable Stored page, @Nullable Throwable failure) {}

    private final Cache<Key, Stored> stored = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MAX_BYTES)
            .<Key, Stored>weigher((key, page) -> (int) page.bytes())
            .evictionListener((_, _, _) -> Tally.RESULT_CACHE_EVICTIONS.add(1))
            .build();

    private final Map<Key, CompletableFuture<Outcome>> running = new ConcurrentHashMap<>();

    /** {@code keyBytes} is about the heap that the key holds. */
    CompletableFuture<Result> get(Key key, long keyBytes, Effort effort, Supplier<CompletableFuture<Result>> compute) {
        Stored known = stored.getIfPresent(key);
        (known != null ? Tally.RESULT_CACHE_HITS : Tally.RESULT_CACHE_MISSES).add(1);
        if (known != null) {
            return CompletableFuture.completedFuture(known.as(Source.CACHE));
        }
        CompletableFuture<Outcome> shared = new CompletableFuture<>();
        CompletableFuture<Outcome> earlier = running.putIfAbsent(key, shared);
        if (earlier != null) {
            effort.took(Effort.Detour.SHARED);
            return earlier.thenCompose(outcome -> follow(outcome, key, keyBytes, effort, compute));
        }
        return compute.get()
                .thenApply(result -> keep(key, keyBytes, result, shared))
                .whenComplete((result, failure) -> {
                    running.remove(key);
                    shared.complete(new Outcome(null, failure));
                });
    }

    private CompletableFuture<Result> follow(
            Outcome earlier, Key key, long keyBytes, Effort effort, Supplier<CompletableFuture<Result>> compute) {
        Throwable failure = earlier.failure();
        if (failure == null) {
            Stored page = earlier.page();
            return page == null ? compute.get() : CompletableFuture.completedFuture(page.as(Source.CACHE));
        }
        // If the earlier request's client left or its time ran out, one of those that waited takes over.
        return Failures.is(failure, ErrorCode.CANCELLED) || Failures.is(failure, ErrorCode.QUERY_TIMEOUT)
                ? get(key, keyBytes, effort, compute)
                : CompletableFuture.failedFuture(failure);
    }

    private Result keep(Key key, long keyBytes, Result result, CompletableFuture<Outcome> shared) {
        Page page = result.page();
        List<Batch> batches = new ArrayList<>();
        long bytes = keyBytes;
        for (Batch batch = page.batches().next();
                batch != null;
                batch = page.batches().next()) {
            batches.add(batch);
            bytes += batch.retainedBytes() + 128L * batch.columns().size();
            if (bytes > MAX_PAGE_BYTES) {
                Page.Batches all = Page.Batches.concat(List.of(Page.Batches.of(batches), page.batches()));
                return new Result(new Page(page.rows(), all, page.count(), page.next()), result.source());
            }
        }
        Stored whole = new Stored(page.rows(), batches, page.count(), page.next(), bytes);
        stored.put(key, whole);
        shared.complete(new Outcome(whole, null));
        return whole.as(result.source());
    }
}
