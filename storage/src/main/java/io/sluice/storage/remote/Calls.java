package io.sluice.storage.remote;

import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.Tally;
import io.sluice.storage.RefusedException;
import io.sluice.storage.UnavailableException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the calls to one container: a bounded number at once, each repeated while it may yet work. */
final class Calls {
    private static final Logger LOG = LoggerFactory.getLogger(Calls.class);
    private static final int MAX_AT_ONCE = 64;

    /** With a tenth of all calls failing, one in 10^8 runs out of attempts. The pauses add up to about 2.4 s. */
    private static final int MAX_ATTEMPTS = 8;

    private static final int MIN_ATTEMPTS = 2;
    private static final long FIRST_PAUSE_NANOS = Duration.ofMillis(25).toNanos();
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Container container;
    private final Progress progress;
    private final Semaphore slots = new Semaphore(MAX_AT_ONCE);

    /** Until then, or a success, calls make few attempts, so that requests in a queue do not each sit out an outage. */
    private volatile long downUntil = System.nanoTime();

    interface Call<T> {
        T on(Container container) throws IOException;
    }

    Calls(Container container) {
        this.container = container;
        this.progress = new Progress(container.id());
    }

    Container container() {
        return container;
    }

    Progress progress() {
        return progress;
    }

    /** {@code path} is what the call is about, as its caller knows it. */
    <T> T make(String path, Cancellation cancellation, Call<T> call) throws IOException {
        try (var _ = cancellation.effort().begin(Effort.Wait.FETCH)) {
            return repeat(cancellation, call);
        } catch (AccessDeniedException e) {
            throw new RefusedException(path, e.getReason());
        } catch (NoSuchFileException e) {
            throw new NoSuchFileException(path);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private <T> T repeat(Cancellation cancellation, Call<T> call) throws IOException, InterruptedException {
        long failing = 0;
        for (int attempt = 1; ; attempt++) {
            TransientFailure failure;
            slots.acquire();
            long start = System.nanoTime();
            try {
                cancellation.check();
                Tally.REMOTE_CALLS.add(1);
                cancellation.effort().add(Effort.Count.REMOTE_CALLS, 1);
                T result = call.on(container);
                downUntil = start;
                return result;
            } catch (TransientFailure e) {
                failure = e;
            } finally {
                slots.release();
            }
            long now = System.nanoTime();
            long ceiling = FIRST_PAUSE_NANOS << (attempt - 1);
            long pause = ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling);
            boolean askedTooMuch = failure.retryAfter().compareTo(PATIENCE) > 0;
            pause += askedTooMuch ? 0 : failure.retryAfter().toNanos();
            failing += now - start + pause;
            boolean exhausted = askedTooMuch
                    || attempt == MAX_ATTEMPTS
                    || (attempt >= MIN_ATTEMPTS && failing > PATIENCE.toNanos());
            if (exhausted) {
                downUntil = now + PATIENCE.toNanos();
            }
            if (exhausted || (attempt >= MIN_ATTEMPTS && downUntil - now > 0)) {
                Tally.REMOTE_FAILURES.add(1);
                throw new UnavailableException(
                        "The store " + container.id() + " is unavailable (" + failure.getMessage() + ")", failure);
            }
            LOG.debug("Repeating a call to {}: {}", container.id(), failure.getMessage());
            sleep(pause, cancellation);
            Tally.REMOTE_RETRIES.add(1);
            cancellation.effort().add(Effort.Count.REMOTE_RETRIES, 1);
        }
    }

    private static void sleep(long nanos, Cancellation cancellation) throws InterruptedException {
        CountDownLatch cancelled = new CountDownLatch(1);
        try (var _ = cancellation.onCancel(cancelled::countDown)) {
            if (cancelled.await(nanos, TimeUnit.NANOSECONDS)) {
                throw cancellation.reason();
            }
        }
    }
}
