package io.sluice.server.observe;

import io.sluice.engine.Source;
import io.sluice.model.ErrorCode;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The server's own counts. No label comes from a caller's text, so their number is bounded. */
final class Traffic {
    /** The upper bounds of the latency buckets, in nanoseconds: 0.1 ms to 60 s. One more bucket takes the rest. */
    private static final long[] BOUNDS = {
        100_000L,
        250_000L,
        1_000_000L,
        2_500_000L,
        10_000_000L,
        25_000_000L,
        100_000_000L,
        250_000_000L,
        1_000_000_000L,
        2_500_000_000L,
        10_000_000_000L,
        60_000_000_000L
    };

    /** A record's own methods are linked at their first call, which the first answer would wait for. */
    record Kind(Door door, @Nullable Source engine, int status) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Kind kind && door == kind.door && engine == kind.engine && status == kind.status;
        }

        @Override
        public int hashCode() {
            return (door.hashCode() * 31 + Objects.hashCode(engine)) * 31 + status;
        }
    }

    /** The requests of one kind. */
    static final class Series {
        private final LongAdder[] buckets = new LongAdder[BOUNDS.length + 1];
        final LongAdder nanos = new LongAdder();
        final LongAdder bytes = new LongAdder();

        Series() {
            Arrays.setAll(buckets, _ -> new LongAdder());
        }

        /** Not cumulative. */
        long[] counts() {
            return Arrays.stream(buckets).mapToLong(LongAdder::sum).toArray();
        }
    }

    final Map<Kind, Series> requests = new ConcurrentHashMap<>();
    final Map<ErrorCode, LongAdder> errors = new EnumMap<>(ErrorCode.class);
    final LongAdder unfinished = new LongAdder();
    final LongAdder aborted = new LongAdder();
    final LongAdder slow = new LongAdder();
    final LongAdder connectionsOpened = new LongAdder();
    final LongAdder connections = new LongAdder();
    final LongAdder reloadsApplied = new LongAdder();
    final LongAdder reloadsRefused = new LongAdder();
    volatile boolean lastReloadRefused;

    Traffic() {
        for (ErrorCode code : ErrorCode.values()) {
            errors.put(code, new LongAdder());
        }
    }

    /** In seconds, with infinity last. */
    static double[] bounds() {
        double[] seconds = new double[BOUNDS.length + 1];
        Arrays.setAll(seconds, i -> i < BOUNDS.length ? BOUNDS[i] / 1e9 : Double.POSITIVE_INFINITY);
        return seconds;
    }

    void count(Exchange exchange) {
        Series series =
                requests.computeIfAbsent(new Kind(exchange.door, exchange.engine, exchange.status), _ -> new Series());
        int bucket = 0;
        while (bucket < BOUNDS.length && exchange.nanosToEnd > BOUNDS[bucket]) {
            bucket++;
        }
        series.buckets[bucket].increment();
        series.nanos.add(exchange.nanosToEnd);
        series.bytes.add(exchange.bytes);
        if (exchange.error != null) {
            Objects.requireNonNull(errors.get(exchange.error)).increment();
        }
        if (exchange.aborted) {
            aborted.increment();
        }
    }
}
