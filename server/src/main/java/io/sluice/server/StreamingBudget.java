package io.sluice.server;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory that unfinished responses hold. When it runs out, the responses that have been read for longest make way,
 * or a few slow readers could keep it from everyone else for as long as they liked. For the same reason, a
 * signed-in caller has at most three quarters of it.
 */
final class StreamingBudget {
    /** Each one that waits holds a worker, and other callers need some. */
    private static final int MAX_WAITING_OF_OWNER = 8;

    private final long capacity;
    private final long graceNanos;

    /** Oldest first. */
    private final Set<Share> shares = new LinkedHashSet<>();

    /** The owner of each that waits for room. */
    private final List<@Nullable String> waiting = new ArrayList<>();

    private final Map<String, Long> owned = new HashMap<>();
    private long used;

    StreamingBudget(Limits limits) {
        capacity = limits.streamingBytes();
        graceNanos = limits.streamingGrace().toNanos();
    }

    /** One response's part of the budget. */
    final class Share implements AutoCloseable {
        private final LongSupplier heldUpNanos;
        private final long bytes;
        private final @Nullable String owner;
        private final Runnable abort;

        private Share(long bytes, @Nullable String owner, LongSupplier heldUpNanos, Runnable abort) {
            this.heldUpNanos = heldUpNanos;
            this.bytes = bytes;
            this.owner = owner;
            this.abort = abort;
        }

        @Override
        public void close() {
            release(this);
        }
    }

    /**
     * A response that is alone always fits.
     *
     * @param owner as in {@link Call#owner}
     * @param abort ends the response from any thread, and does not block
     */
    Share take(long bytes, @Nullable String owner, Runnable abort) {
        long since = System.nanoTime();
        return take(bytes, owner, () -> System.nanoTime() - since, abort, Duration.ZERO);
    }

    /**
     * For a response that also waits for its rows.
     *
     * @param heldUpNanos how long it has waited for its client
     * @param patience how long to block for others to finish
     */
    synchronized Share take(
            long bytes, @Nullable String owner, LongSupplier heldUpNanos, Runnable abort, Duration patience) {
        Share share = new Share(bytes, owner, heldUpNanos, abort);
        long deadline = System.nanoTime() + patience.toNanos();
        while (isOverOwnPart(share) || (!shares.isEmpty() && used + bytes > capacity)) {
            boolean own = isOverOwnPart(share);
            Optional<Share> slow = shares.stream()
                    .filter(other -> !own || Objects.equals(other.owner, owner))
                    .filter(other -> other.heldUpNanos.getAsLong() >= graceNanos)
                    .findFirst();
            if (slow.isPresent()) {
                release(slow.get());
                slow.get().abort.run();
            } else if (!awaitRelease(owner, deadline - System.nanoTime())) {
                throw own
                        ? new SluiceException(
                                ErrorCode.TOO_MANY_REQUESTS,
                                "The large responses that this caller is still reading hold as much memory as one caller may."
                                        + " Try again when one has ended.")
                        : new SluiceException(
                                ErrorCode.OVERLOADED,
                                "Responses that clients are still reading have reached the limit of " + (capacity >> 20)
                                        + " MB. Try again shortly, or with a smaller $first or $top.");
            }
        }
        shares.add(share);
        count(share, bytes);
        return share;
    }

    private boolean isOverOwnPart(Share share) {
        Long held = share.owner == null ? null : owned.get(share.owner);
        return held != null && held + share.bytes > capacity / 4 * 3;
    }

    private void count(Share share, long bytes) {
        used += bytes;
        if (share.owner != null) {
            owned.merge(share.owner, bytes, (held, change) -> held + change == 0 ? null : held + change);
        }
    }

    /** Says whether there was time left to wait. */
    private boolean awaitRelease(@Nullable String owner, long nanos) {
        if (owner != null && Collections.frequency(waiting, owner) == MAX_WAITING_OF_OWNER) {
            return false;
        }
        waiting.add(owner);
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
            return nanos > 0;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            waiting.remove(owner);
        }
    }

    private synchronized void release(Share share) {
        if (shares.remove(share)) {
            count(share, -share.bytes);
            notifyAll();
        }
    }
}
