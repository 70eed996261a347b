package io.sluice.engine;

import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Threads for one kind of work, with a bounded queue, so that no kind can starve another. */
final class Lane implements AutoCloseable {
    private final String work;
    private final int threads;
    private final ThreadPoolExecutor pool;
    private final AtomicInteger unfinished = new AtomicInteger();

    /** {@code work} is a plural noun, for thread names and refusals. */
    Lane(String work, int threads, int queue, int priority) {
        this(work, threads, queue, Threads.named(work.replace(' ', '-'), priority));
    }

    Lane(String work, int threads, int queue, ThreadFactory factory) {
        this.work = work;
        this.threads = threads;
        pool = new ThreadPoolExecutor(threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(queue), factory);
        Queues.opened(this);
    }

    /** Fails with {@link ErrorCode#OVERLOADED} if the queue is full. */
    <T> CompletableFuture<T> supply(Supplier<T> task) {
        return supply(task, () -> {});
    }

    /** The same for a step of a request, which notes how long it waits, and is not run once that is cancelled. */
    <T> CompletableFuture<T> supply(Cancellation request, Supplier<T> step) {
        Effort.Waiting queued = request.effort().begin(Effort.Wait.QUEUE);
        return supply(
                () -> {
                    queued.close();
                    request.check();
                    return step.get();
                },
                queued::close);
    }

    private <T> CompletableFuture<T> supply(Supplier<T> task, Runnable ifRefused) {
        unfinished.incrementAndGet();
        try {
            return CompletableFuture.supplyAsync(
                    () -> {
                        try {
                            return task.get();
                        } finally {
                            unfinished.decrementAndGet();
                        }
                    },
                    pool);
        } catch (RejectedExecutionException e) {
            unfinished.decrementAndGet();
            ifRefused.run();
            return CompletableFuture.failedFuture(new SluiceException(
                    ErrorCode.OVERLOADED,
                    "The limit of " + (pool.getQueue().size() + pool.getQueue().remainingCapacity()) + " waiting "
                            + work + " is reached. Try again shortly."));
        }
    }

    /** Runs a task only if a thread is free for it. */
    void offer(Runnable task) {
        if (hasFreeThread()) {
            var _ = supply(() -> {
                task.run();
                return true;
            });
        }
    }

    boolean hasFreeThread() {
        return unfinished.get() < threads;
    }

    String work() {
        return work;
    }

    Queues.Depth depth() {
        return new Queues.Depth(pool.getQueue().size(), pool.getActiveCount());
    }

    @Override
    public void close() {
        Queues.closed(this);
        Threads.stop(pool);
    }
}
