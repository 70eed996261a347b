package io.sluice.server.auth;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one issuer's keys current. Only tokens cause it to fetch them, so it has no timer and needs no closing. */
final class IssuerKeys {
    private static final Logger LOG = LoggerFactory.getLogger(IssuerKeys.class);

    /** After this, the keys are fetched again in the background. After twice this, tokens wait for that. */
    static final Duration RENEWAL = Duration.ofMinutes(5);

    /** How long the last good keys serve while the issuer is down. */
    static final Duration OUTAGE = Duration.ofHours(24);

    /** Tokens with unknown keys cause at most {@link #FETCHES} in this time, which is also the most they delay a rollover. */
    static final Duration WINDOW = Duration.ofSeconds(15);

    static final int FETCHES = 3;

    /** The last good keys, and when the last good and the last attempt ended, in epoch milliseconds. */
    private record State(@Nullable PublishedKeys keys, long fetched, long tried, boolean reached) {
        @Nullable
        PublishedKeys usable(long now) {
            return within(tried, now, 2 * RENEWAL.toMillis()) && within(fetched, now, OUTAGE.toMillis()) ? keys : null;
        }
    }

    private final String issuer;
    private final URI discovery;
    private final InstantSource clock;
    private volatile State state = new State(null, 0, 0, false);

    private CompletableFuture<State> lastFetch = CompletableFuture.completedFuture(state);
    private long windowStart;
    private int fetchesInWindow;

    IssuerKeys(String issuer, URI discovery, InstantSource clock) {
        this.issuer = issuer;
        this.discovery = discovery;
        this.clock = clock;
    }

    /** Whether what these keys signed can go on being trusted. Never blocks. */
    @SuppressWarnings("ReferenceEquality") // equal keys stay one object, since this runs for every request
    boolean stillHas(PublishedKeys keys, long now) {
        return current(now) == keys;
    }

    /** The keys to judge a token by; fails with 503 if the issuer would have to be asked, and is down. */
    CompletableFuture<PublishedKeys> keysFor(Token token) {
        PublishedKeys known = current(clock.millis());
        if (known != null && !token.needsOtherThan(known)) {
            return CompletableFuture.completedFuture(known);
        }
        return refresh().thenApply(fresh -> {
            PublishedKeys keys = fresh.usable(clock.millis());
            if (keys == null || (!fresh.reached() && token.needsOtherThan(keys))) {
                throw new SluiceException(
                        ErrorCode.ISSUER_UNAVAILABLE,
                        "The token cannot be verified, as its issuer's keys cannot be read now. Try again shortly.");
            }
            return keys;
        });
    }

    private @Nullable PublishedKeys current(long now) {
        State seen = state;
        PublishedKeys keys = seen.usable(now);
        if (keys != null && !within(seen.tried(), now, RENEWAL.toMillis())) {
            var _ = refresh();
        }
        return keys;
    }

    /** Joins the fetch under way, or starts one, or gives the last one's outcome if there have been too many. */
    private synchronized CompletableFuture<State> refresh() {
        long now = clock.millis();
        if (!within(windowStart, now, WINDOW.toMillis())) {
            windowStart = now;
            fetchesInWindow = 0;
        }
        if (lastFetch.isDone() && fetchesInWindow < FETCHES) {
            fetchesInWindow++;
            lastFetch = CompletableFuture.supplyAsync(this::fetch, Thread::startVirtualThread);
        }
        return lastFetch;
    }

    private State fetch() {
        State last = state;
        State next;
        try {
            PublishedKeys keys = PublishedKeys.fetch(issuer, discovery);
            long now = clock.millis();
            next = new State(keys.equals(last.keys()) ? last.keys() : keys, now, now, true);
        } catch (IOException | InterruptedException | ParseException | RuntimeException e) {
            LOG.warn("Cannot read the keys of the issuer {}: {}", issuer, e.getMessage());
            next = new State(last.keys(), last.fetched(), clock.millis(), false);
        }
        state = next;
        return next;
    }

    /** A clock that is set back must not prolong anything. */
    private static boolean within(long then, long now, long millis) {
        return Math.abs(now - then) < millis;
    }
}
