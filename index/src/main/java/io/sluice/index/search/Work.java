package io.sluice.index.search;

import io.sluice.index.encode.Encoder;
import io.sluice.model.Cancellation;
import io.sluice.model.Threads;
import io.sluice.model.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one request may use. A unit of work is about a nanosecond.
 *
 * <p>No estimate can tell how soon a search will fill its page. So a request first runs where it arrived, on a small
 * allowance, and only one that overruns it starts again on a worker.
 */
public final class Work {
    private static final long QUICK_ALLOWANCE = 500_000;
    private static final long MAX_HELD_BYTES =
            Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 16);

    /** Runs a task on a core that would otherwise be idle, or drops it. */
    public interface SpareCores {
        void offer(Runnable task);
    }

    private final Supplier<Path> scratch;
    private final @Nullable Cancellation cancellation;
    private final SpareCores spareCores;
    private long allowance = QUICK_ALLOWANCE;
    private long heldBytes;

    private Work(Supplier<Path> scratch, @Nullable Cancellation cancellation, SpareCores spareCores) {
        this.scratch = scratch;
        this.cancellation = cancellation;
        this.spareCores = spareCores;
    }

    /** For a thread that others are waiting for. */
    public static Work quick() {
        return new Work(
                () -> {
                    throw Unanswered.because(Unanswered.Reason.TOO_HEAVY);
                },
                null,
                task -> {});
    }

    public static Work unlimited(Supplier<Path> scratch, Cancellation cancellation, SpareCores spareCores) {
        return new Work(scratch, cancellation, spareCores);
    }

    void spend(long units) {
        expect(units);
        if (cancellation == null) {
            allowance -= units;
        }
    }

    /** Gives up early if so much work, which is still to come, will not be allowed. */
    void expect(long units) {
        if (cancellation != null) {
            cancellation.check();
        } else if (units > allowance) {
            throw Unanswered.because(Unanswered.Reason.TOO_HEAVY);
        }
    }

    /** Accounts for values that are copied to the heap. Only for the request's own thread. */
    void hold(long bytes) {
        spend(bytes);
        heldBytes += bytes;
        if (heldBytes > MAX_HELD_BYTES) {
            throw Unanswered.because(Unanswered.Reason.TOO_LARGE);
        }
    }

    Encoder encoder(DataType type, int rows) {
        spend(rows * 30L);
        return Encoder.of(type, rows, scratch);
    }

    /** Folds each task into one of several states, one per thread that takes part, and gives the states. */
    <T, S> List<S> share(List<T> tasks, Supplier<S> newState, BiConsumer<S, T> fold) {
        AtomicInteger next = new AtomicInteger();
        Supplier<S> drain = () -> {
            S state = newState.get();
            try {
                for (int task = next.getAndIncrement(); task < tasks.size(); task = next.getAndIncrement()) {
                    fold.accept(state, tasks.get(task));
                }
            } finally {
                next.set(tasks.size()); // after a failure, the other threads stop too
            }
            return state;
        };
        if (tasks.size() < 2 || cancellation == null) {
            return List.of(drain.get());
        }
        List<Helper<S>> helpers = Stream.generate(() -> new Helper<>(drain))
                .limit(Math.min(tasks.size(), Runtime.getRuntime().availableProcessors()) - 1L)
                .toList();
        helpers.forEach(spareCores::offer);
        List<S> states = new ArrayList<>(List.of(drain.get()));
        helpers.forEach(helper -> helper.result().ifPresent(states::add));
        return states;
    }

    private static final class Helper<S> implements Runnable {
        private final Supplier<S> job;
        private final AtomicBoolean claimed = new AtomicBoolean();
        private final CompletableFuture<S> done = new CompletableFuture<>();

        Helper(Supplier<S> job) {
            this.job = job;
        }

        @Override
        public void run() {
            if (claimed.compareAndSet(false, true)) {
                try {
                    done.complete(job.get());
                } catch (RuntimeException | Error e) {
                    done.completeExceptionally(e);
                }
            }
        }

        /** Waits only if the helper has started. */
        Optional<S> result() {
            return claimed.compareAndSet(false, true) ? Optional.empty() : Optional.of(Threads.await(done));
        }
    }
}
