package io.sluice.model;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What one request waited for and read, and why. It is there to be reported, and nothing may depend on it. Counts and
 * detours can tell of rows that the caller may not see. Safe for concurrent use.
 */
@SuppressWarnings("EnumOrdinal") // indexes, never stored
public final class Effort {
    /** A wait counts once, however many threads are in it. */
    public enum Wait {
        /** For a look at the table's log or folder. */
        CHECK,
        /** For a worker. */
        QUEUE,
        /** For a part of the index, perhaps while DuckDB scans. */
        BUILD,
        /** For remote storage. */
        FETCH
    }

    /** A file that is opened twice counts twice. */
    public enum Count {
        FILES_SCANNED,
        FILES_SKIPPED,
        ROWS_SCANNED,
        ROWS_SKIPPED,
        /** Rows that SQL took from a hot table's copy, and not from files. */
        ROWS_HOT,
        REMOTE_CALLS,
        REMOTE_RETRIES,
        REMOTE_BYTES,
        /** Of any table, as the request began. */
        BUILDS_PENDING
    }

    /** Why the index did not answer on the spot. */
    public enum Detour {
        ENGINE_FORCED,
        VIEW_NOT_STORED,
        NOT_COVERED,
        NOT_LOADED,
        NOT_BUILT,
        NOT_REPEATED,
        NOT_BUILDABLE,
        TOO_LARGE,
        HEAVY,
        SHARED
    }

    /** A wait that is under way. It is closed once. */
    public interface Waiting extends AutoCloseable {
        @Override
        void close();
    }

    private static final class Timer {
        private int waiting;
        private long since;
        private long nanos;
    }

    private static final class Facts {
        private final Timer[] timers = new Timer[Wait.values().length];
        private final long[] counts = new long[Count.values().length];
        private final Set<Detour> detours = EnumSet.noneOf(Detour.class);
        private final Map<String, Long> tables = new TreeMap<>();

        Facts() {
            for (int i = 0; i < timers.length; i++) {
                timers[i] = new Timer();
            }
        }
    }

    /** Most requests have nothing to record, and so cost nothing. */
    private volatile @Nullable Facts facts;

    /** The name of one of its constants in logs and headers. */
    public static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public boolean isEmpty() {
        return facts == null;
    }

    public synchronized Waiting begin(Wait wait) {
        Timer timer = facts().timers[wait.ordinal()];
        if (timer.waiting++ == 0) {
            timer.since = System.nanoTime();
        }
        return () -> end(timer);
    }

    /** Counts the time until {@code step} is done, and gives its outcome. */
    public <T> CompletableFuture<T> during(Wait wait, CompletableFuture<T> step) {
        Waiting waiting = begin(wait);
        return step.whenComplete((_, _) -> waiting.close());
    }

    /** So far, with a wait that is still under way: a request that runs out of time ends in one. */
    public synchronized long nanos(Wait wait) {
        Timer timer = facts().timers[wait.ordinal()];
        return timer.nanos + (timer.waiting > 0 ? System.nanoTime() - timer.since : 0);
    }

    public synchronized void add(Count count, long amount) {
        facts().counts[count.ordinal()] += amount;
    }

    public synchronized long total(Count count) {
        return facts().counts[count.ordinal()];
    }

    public synchronized void took(Detour detour) {
        facts().detours.add(detour);
    }

    public synchronized Set<Detour> detours() {
        return EnumSet.copyOf(facts().detours);
    }

    /** Notes a table that the request's URL does not name. */
    public synchronized void read(String table, long version) {
        facts().tables.put(table, version);
    }

    /** Versions, by table. */
    public synchronized Map<String, Long> tables() {
        return new TreeMap<>(facts().tables);
    }

    private synchronized void end(Timer timer) {
        if (--timer.waiting == 0) {
            timer.nanos += System.nanoTime() - timer.since;
        }
    }

    private Facts facts() {
        Facts known = facts;
        if (known == null) {
            known = new Facts();
            facts = known;
        }
        return known;
    }
}
