package io.sluice.model;

import java.util.concurrent.atomic.LongAdder;

/** What the whole process has done since it started, for its metrics. Nothing else may depend on these. */
@SuppressWarnings("ImmutableEnumChecker") // counting is their job
public enum Tally {
    REMOTE_CALLS,
    REMOTE_RETRIES,
    REMOTE_FAILURES,
    REMOTE_BYTES,
    DISK_CACHE_HITS,
    DISK_CACHE_MISSES,
    DISK_CACHE_EVICTIONS,
    RESULT_CACHE_HITS,
    RESULT_CACHE_MISSES,
    RESULT_CACHE_EVICTIONS;

    private final LongAdder total = new LongAdder();

    public void add(long amount) {
        total.add(amount);
    }

    public long total() {
        return total.sum();
    }
}
