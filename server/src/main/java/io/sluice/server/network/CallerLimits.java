package io.sluice.server.network;

import java.util.Optional;

/**
 * What one caller may ask for. Without sign-in, a caller is a client's address.
 *
 * @param requestsPerSecond also the largest burst; no limit by default
 * @param concurrentRequests by default {@link #SIGNED_IN_CONCURRENCY} for a signed-in caller, and else no limit
 */
public record CallerLimits(Optional<Integer> requestsPerSecond, Optional<Integer> concurrentRequests) {
    public static final CallerLimits DEFAULT = new CallerLimits(Optional.empty(), Optional.empty());

    /** Fewer than the engine's shortest queue holds, so that one caller cannot fill any. */
    public static final int SIGNED_IN_CONCURRENCY = 100;

    public CallerLimits {
        if (requestsPerSecond.orElse(1) < 1) {
            throw new IllegalArgumentException("requests_per_second must be at least 1");
        }
        if (concurrentRequests.orElse(1) < 1) {
            throw new IllegalArgumentException("concurrent_requests must be at least 1");
        }
    }
}
