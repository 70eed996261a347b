package io.sluice.server;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The memory that unfinished responses hold. When it runs out, the responses that have been read for longest make way,
 * or a few slow readers could keep it from everyone else for as long as they liked.
 */
final class StreamingBudget {
    private final long capacity;
    private final long graceNanos;

    /** Oldest first. */
    private final Set<Share> shares = new LinkedHashSet<>();

    private long used;

    StreamingBudget(Limits limits) {
        capacity = limits.streamingBytes();
        graceNanos = limits.streamingGrace().toNanos();
    }

    /** One response's part of the budget. */
    final class Share implements AutoCloseable {
        private final LongSupplier heldUpNanos;
        private final long bytes;
        private final Runnable abort;

        private Share(long bytes, LongSupplier heldUpNanos, Runnable abort) {
            this.heldUpNanos = heldUpNanos;
            this.bytes = bytes;
            this.abort = abort;
        }

        @Override
        public void close() {
            release(this);
        }
    }

    /** A response that is alone always fits. {@code abort} ends it from any thread, and does not block. */
    Share take(long bytes, Runnable abort) {
        long since = System.nanoTime();
        return take(bytes, () -> System.nanoTime() - since, abort, Duration.ZERO);
    }

    /**
     * For a response that also waits for its rows.
     *
     * @param heldUpNanos how long it has waited for its client
     * @param patience how long to block for others to finish
     */
    synchronized Share take(long bytes, LongSupplier heldUpNanos, Runnable abort, Duration patience) {
        Share share = new Share(bytes, heldUpNanos, abort);
        long deadline = System.nanoTime() + patience.toNanos();
        while (!shares.isEmpty() && used + bytes > capacity) {
            Optional<Share> slow = shares.stream()
                    .filter(other -> other.heldUpNanos.getAsLong() >= graceNanos)
                    .findFirst();
            if (slow.isPresent()) {
                release(slow.get());
                slow.get().abort.run();
            } else if (!awaitRelease(deadline - System.nanoTime())) {
                throw new SluiceException(
                        ErrorCode.OVERLOADED,
                        "Responses that clients are still reading have reached the limit of " + (capacity >> 20)
                                + " MB. Try again shortly, or with a smaller $first or $top.");
            }
        }
        shares.add(share);
        used += bytes;
        return share;
    }

    /** Says whether there was time left to wait. */
    private boolean awaitRelease(long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
            return nanos > 0;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private synchronized void release(Share share) {
        if (shares.remove(share)) {
            used -= share.bytes;
            notifyAll();
        }
    }
}
