package io.sluice.server.network;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Counts what each caller asks for, and each address's failed sign-ins. The counts outlast a change of the limits. */
public final class Throttle {
    /** Past this many of each kind, the least active are forgotten, and start afresh. */
    private static final int REMEMBERED = 50_000;

    private static final int FAILURES_PER_SECOND = 10;
    private static final int FAILURE_BURST = 100;
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    /** A request's place among those of its caller. Close it once. */
    public interface Permit extends AutoCloseable {
        Permit FREE = () -> {};

        @Override
        void close();
    }

    /** A client, as far as it cannot choose: one IPv6 client often has a whole /64 of addresses. */
    private record Network(int addressBytes, long prefix) {
        static Network of(InetAddress client) {
            ByteBuffer bytes = ByteBuffer.wrap(client.getAddress());
            return new Network(bytes.capacity(), bytes.capacity() == Integer.BYTES ? bytes.getInt() : bytes.getLong());
        }
    }

    private record SignIn(String caller, Network network) {}

    private final LongSupplier clock;
    private final Cache<String, Account> callers = bounded();
    private final Cache<Network, Account> anonymous = bounded();
    private final Cache<Network, Bucket> failures = bounded();
    private final Cache<SignIn, Boolean> signIns = bounded();

    /** {@code clock} is in nanoseconds. */
    public Throttle(LongSupplier clock) {
        this.clock = clock;
    }

    /** Throws if a client that has not signed in is over a limit. */
    public Permit admit(InetAddress client, CallerLimits limits) {
        if (limits.requestsPerSecond().isEmpty() && limits.concurrentRequests().isEmpty()) {
            return Permit.FREE;
        }
        return anonymous.get(Network.of(client), _ -> new Account()).admit(limits, Integer.MAX_VALUE);
    }

    /**
     * Throws if a signed-in caller is over a limit. An address with too many failed sign-ins gets the same refusal for a
     * right guess as for a wrong one, but callers who have signed in from it before are not locked out.
     */
    public Permit admit(String caller, InetAddress client, CallerLimits limits) {
        Account account = callers.get(caller, _ -> new Account());
        if (!client.equals(account.lastClient)) {
            SignIn signIn = new SignIn(caller, Network.of(client));
            if (signIns.getIfPresent(signIn) == null) {
                Bucket failed = failures.getIfPresent(signIn.network());
                if (failed != null && failed.isEmpty(FAILURES_PER_SECOND, FAILURE_BURST)) {
                    throw tooManyFailures();
                }
                signIns.put(signIn, true);
            }
            account.lastClient = client;
        }
        return account.admit(limits, CallerLimits.SIGNED_IN_CONCURRENCY);
    }

    /** Throws if it is one too many. */
    public void countFailedSignIn(InetAddress client) {
        if (!failures.get(Network.of(client), _ -> new Bucket()).take(FAILURES_PER_SECOND, FAILURE_BURST)) {
            throw tooManyFailures();
        }
    }

    private static SluiceException tooManyFailures() {
        return refusal(
                "Too many sign-ins from this address have failed. Check the key or token, and try again shortly.");
    }

    private static SluiceException refusal(String message) {
        return new SluiceException(ErrorCode.TOO_MANY_REQUESTS, message);
    }

    private static <K, V> Cache<K, V> bounded() {
        return Caffeine.newBuilder()
                .maximumSize(REMEMBERED)
                .executor(Runnable::run)
                .build();
    }

    private final class Account implements Permit {
        private final Bucket requests = new Bucket();
        private final AtomicInteger underWay = new AtomicInteger();
        private volatile @Nullable InetAddress lastClient;

        Permit admit(CallerLimits limits, int defaultConcurrency) {
            int most = limits.concurrentRequests().orElse(defaultConcurrency);
            if (underWay.getAndUpdate(count -> count < most ? count + 1 : count) >= most) {
                throw refusal("This caller has reached the limit of " + most
                        + " requests at once (limits.concurrent_requests). Try again when one has ended.");
            }
            if (limits.requestsPerSecond().isPresent()) {
                int rate = limits.requestsPerSecond().get();
                if (!requests.take(rate, rate)) {
                    close();
                    throw refusal("This caller has reached the limit of " + rate
                            + " requests a second (limits.requests_per_second). Try again shortly.");
                }
            }
            return this;
        }

        @Override
        public void close() {
            underWay.decrementAndGet();
        }
    }

    /** A token bucket, kept as the time at which it will be full again. */
    private final class Bucket {
        private final AtomicLong fullAt = new AtomicLong(clock.getAsLong());

        boolean take(int perSecond, int size) {
            while (true) {
                long before = fullAt.get();
                long now = clock.getAsLong();
                if (isEmpty(before - now, perSecond, size)) {
                    return false;
                }
                if (fullAt.compareAndSet(before, now + Math.max(before - now, 0) + SECOND / perSecond)) {
                    return true;
                }
            }
        }

        boolean isEmpty(int perSecond, int size) {
            return isEmpty(fullAt.get() - clock.getAsLong(), perSecond, size);
        }

        private static boolean isEmpty(long nanosToFill, int perSecond, int size) {
            return nanosToFill > (size - 1) * (SECOND / perSecond);
        }
    }
}
