package io.sluice.model;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Background threads, which never keep the process alive. */
public final class Threads {
    private static final Duration GRACE = Duration.ofSeconds(5);

    private Threads() {}

    public static ThreadFactory named(String name, int priority) {
        return named(name, priority, 0);
    }

    /** With a stack of this size, or of the default one if it is 0. */
    @SuppressWarnings("ThreadPriorityCheck") // priority changes only who waits less, never what happens
    public static ThreadFactory named(String name, int priority, long stackBytes) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(null, task, "sluice-" + name + "-" + count.incrementAndGet(), stackBytes);
            thread.setDaemon(true);
            thread.setPriority(priority);
            return thread;
        };
    }

    /** Waits for a result. A failure is thrown as it was on the other thread, without the future's wrapper. */
    public static <T extends @Nullable Object> T await(CompletableFuture<T> result) {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Waits a short while for the tasks, which must have been told to stop. Interrupting would close their files. */
    public static void stop(ExecutorService... pools) {
        Stream.of(pools).forEach(ExecutorService::shutdown);
        long deadline = System.nanoTime() + GRACE.toNanos();
        try {
            for (ExecutorService pool : pools) {
                pool.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
