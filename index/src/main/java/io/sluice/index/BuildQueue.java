package io.sluice.index;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs builds in the background. Large ones run one at a time, which bounds their memory; small ones have a thread of
 * their own, so that a commit is indexed at once while a large table builds.
 */
final class BuildQueue implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(BuildQueue.class);

    private final ExecutorService small =
            Executors.newSingleThreadExecutor(Threads.named("index-small", Thread.NORM_PRIORITY));
    private final ExecutorService large =
            Executors.newSingleThreadExecutor(Threads.named("index-large", Thread.NORM_PRIORITY));
    private final AtomicInteger unfinished = new AtomicInteger();
    private final Cancellation shutdown = new Cancellation();

    private volatile CompletableFuture<?> goesFirst = CompletableFuture.completedFuture(null);

    /** {@code work} must end soon, and without a failure. */
    void makeWayFor(CompletableFuture<?> work) {
        goesFirst = work;
    }

    /** For a build that can wait to call between its steps. */
    void awaitWay() {
        while (!goesFirst.isDone()) {
            goesFirst.join();
        }
    }

    /** The jobs that are waiting or running. */
    int size() {
        return unfinished.get();
    }

    Cancellation shutdown() {
        return shutdown;
    }

    /** Completes {@code done} when the job has run, whether or not it failed. */
    void submit(long cells, CompletableFuture<Void> done, Runnable job) {
        submitAfter(CompletableFuture.completedFuture(null), cells, done, job);
    }

    /** Like {@link #submit}, for a job that counts as waiting from now but starts only after something else. */
    void submitAfter(CompletableFuture<?> earlier, long cells, CompletableFuture<Void> done, Runnable job) {
        unfinished.incrementAndGet();
        var _ = earlier.thenRunAsync(
                        () -> {
                            shutdown.check();
                            job.run();
                        },
                        cells <= ColumnIndex.SMALL_CELLS ? small : large)
                .whenComplete((nothing, failure) -> {
                    if (failure != null && !shutdown.isCancelled()) {
                        LOG.warn("An index build failed", failure);
                    }
                    done.complete(null);
                    unfinished.decrementAndGet();
                });
    }

    @Override
    public void close() {
        shutdown.cancel(new SluiceException(ErrorCode.OVERLOADED, "The server is shutting down."));
        Threads.stop(small, large);
    }
}
