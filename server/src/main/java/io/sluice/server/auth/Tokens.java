package io.sluice.server.auth;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Roles;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Verifies each bearer token once, off the calling thread, and remembers its caller for one configuration. */
final class Tokens {
    static final String SCHEME = "Bearer ";
    static final int MAX_WAITING = 1024;
    private static final long CACHE_BYTES = 32 << 20;

    /** What a caller's grants are taken to hold, beside the token and the claims that they keep. */
    private static final int ENTRY_BYTES = 1024;

    /** Anyone can send tokens to verify, so that work gets no more than half the cores. */
    private static final Executor VERIFIERS = Executors.newFixedThreadPool(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
            Thread.ofPlatform().name("sluice-token-", 1).daemon().factory());

    /** A token that was good while {@code keys} were its issuer's. */
    private record Verified(Caller caller, long expiresMillis, IssuerKeys issuer, PublishedKeys keys) {}

    /** An Authorization header. Hashing only the end of its signature spares each request a pass over the rest. */
    private record Header(String text) {
        private static final int HASHED_CHARS = 16;

        @Override
        public int hashCode() {
            return text.substring(Math.max(0, text.length() - HASHED_CHARS)).hashCode();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Header header && text.equals(header.text);
        }
    }

    private final Oidc oidc;
    private final Roles roles;
    private final InstantSource clock;
    private final Map<String, IssuerKeys> issuers;
    private final Cache<Header, Verified> verified;
    private final Map<String, CompletableFuture<Verified>> waiting = new ConcurrentHashMap<>();
    private final Semaphore room = new Semaphore(MAX_WAITING);

    Tokens(Oidc oidc, Roles roles, Optional<Tokens> earlier, InstantSource clock) {
        this.oidc = oidc;
        this.roles = roles;
        this.clock = clock;
        issuers = earlier.filter(last -> last.oidc.issuer().equals(oidc.issuer()))
                .map(last -> last.issuers)
                .orElseGet(() -> keysOf(oidc.issuer(), clock));
        verified = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(CACHE_BYTES)
                .weigher((Header header, Verified _) -> 2 * header.text().length() + ENTRY_BYTES)
                .expireAfter(Expiry.writing(
                        (Header _, Verified known) -> Duration.ofMillis(known.expiresMillis() - clock.millis())))
                .build();
    }

    private static Map<String, IssuerKeys> keysOf(Issuer issuer, InstantSource clock) {
        Map<String, IssuerKeys> keys = new HashMap<>();
        issuer.discovery().forEach((name, url) -> keys.put(name, new IssuerKeys(name, url, clock)));
        return Map.copyOf(keys);
    }

    /** Takes the whole header, which starts with {@link #SCHEME}. */
    CompletableFuture<Caller> identify(String authorization) {
        Verified known = verified.getIfPresent(new Header(authorization));
        long now = clock.millis();
        if (known != null && now < known.expiresMillis() && known.issuer().stillHas(known.keys(), now)) {
            return completedFuture(known.caller());
        }
        return verifyOnce(authorization).thenApply(Verified::caller);
    }

    /** Requests that bring the same token at once share one verification. */
    @SuppressWarnings("ReferenceEquality")
    private CompletableFuture<Verified> verifyOnce(String authorization) {
        CompletableFuture<Verified> mine = new CompletableFuture<>();
        CompletableFuture<Verified> shared =
                waiting.computeIfAbsent(authorization, _ -> room.tryAcquire() ? mine : null);
        if (shared == null) {
            return failedFuture(new SluiceException(
                    ErrorCode.OVERLOADED, "Too many new tokens are waiting to be verified. Try again shortly."));
        }
        if (shared == mine) {
            var outcome = completedFuture(authorization).thenComposeAsync(this::verify, VERIFIERS);
            var _ = outcome.whenComplete((result, failure) -> {
                if (failure == null) {
                    verified.put(new Header(authorization), result);
                } else {
                    verified.invalidate(new Header(authorization));
                }
                waiting.remove(authorization);
                room.release();
                var _ = failure == null ? mine.complete(result) : mine.completeExceptionally(failure);
            });
        }
        return shared;
    }

    private CompletableFuture<Verified> verify(String authorization) {
        Token token = Token.read(authorization.substring(SCHEME.length()).strip(), oidc, clock);
        IssuerKeys issuer = requireNonNull(issuers.get(token.issuer()));
        return issuer.keysFor(token).thenApplyAsync(keys -> accept(token, issuer, keys), VERIFIERS);
    }

    private Verified accept(Token token, IssuerKeys issuer, PublishedKeys keys) {
        Map<String, Object> claims = token.claimsIfSignedBy(keys);
        Caller caller = new Caller("token:" + token.subject(), roles.grants(oidc.rolesOf(claims), claims), true);
        return new Verified(caller, token.expiresMillis(), issuer, keys);
    }
}
