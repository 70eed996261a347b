package io.sluice.index;

import io.sluice.index.io.MappedFile;
import io.sluice.model.Fingerprint;
import io.sluice.storage.CacheEntry;
import io.sluice.storage.CacheWriter;
import io.sluice.storage.Lease;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One file of the index, which may be mapped, on disk only, being built, or held off after a failure. */
final class Part<T> {
    /** Goes into every key, so that files of another layout are never found. */
    static final String FORMAT = "index-1";

    private static final Logger LOG = LoggerFactory.getLogger(Part.class);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(15);
    private static final int MAX_DOUBLINGS = 7;

    /** A part that is evicted sooner than this does not fit the cache beside the others in use. */
    private static final Duration SHORT_LIFE = Duration.ofMinutes(2);

    private record Mapped<T>(T content, CacheEntry entry, long since) {}

    private final Fingerprint key;
    private final Parts parts;
    private final Function<MappedFile, T> open;
    private final Object loading = new Object();
    private volatile @Nullable Mapped<T> mapped;
    private volatile CompletableFuture<?> pending = CompletableFuture.completedFuture(null);
    private volatile long pausedUntil = System.nanoTime();
    private volatile boolean sought;
    private int setbacks;

    /** Written without a lock, and only when it changes, so that cores do not fight over it. */
    private boolean usedLately;

    private volatile long lastUse = System.nanoTime();

    Part(Fingerprint key, Parts parts, Function<MappedFile, T> open) {
        this.key = key;
        this.parts = parts;
        this.open = open;
    }

    /** The content if it is mapped. Never blocks. */
    @Nullable
    T use() {
        Mapped<T> current = mapped;
        if (current == null) {
            return null;
        }
        current.entry().touch();
        if (!usedLately) {
            usedLately = true;
        }
        return current.content();
    }

    /** Like {@link #use}, without counting as a use. */
    Optional<T> peek() {
        return Optional.ofNullable(mapped).map(Mapped::content);
    }

    /** A {@link System#nanoTime()} no earlier than the last use. */
    long lastUse() {
        if (usedLately) {
            usedLately = false;
            lastUse = System.nanoTime();
        }
        return lastUse;
    }

    /** For a part that is built ahead of need, so that it goes cold when the one that it follows would have. */
    void inheritLastUse(long nanoTime) {
        lastUse = nanoTime;
    }

    /** Whether {@link #load} would search the disk. */
    boolean isUnsought() {
        return mapped == null && !sought;
    }

    /** Maps the file if the cache has it, and says whether the part is mapped. The disk is searched once. */
    boolean load() {
        synchronized (loading) {
            if (isUnsought()) {
                parts.cache().find(key).ifPresent(this::map);
                sought = true;
            }
            return mapped != null;
        }
    }

    /** Writes and maps the file. A failure is logged and holds off the next attempt. */
    void build(CacheWriter writer) {
        try {
            map(parts.cache().create(key, writer));
        } catch (IOException | UncheckedIOException | OutOfMemoryError e) {
            LOG.warn("An index could not be stored, so DuckDB goes on answering: {}", e.getMessage());
            pause();
        }
    }

    /** Done when the build that is queued or running ends, however it ends. */
    CompletableFuture<?> pending() {
        return pending;
    }

    boolean isPaused() {
        return System.nanoTime() - pausedUntil < 0;
    }

    boolean isAbandoned() {
        return mapped == null && pending.isDone() && !isPaused();
    }

    /** Makes {@code build} the pending build, unless the part needs none or may have none now. */
    boolean claim(CompletableFuture<?> build) {
        if (!isAbandoned()) {
            return false;
        }
        synchronized (this) {
            if (!isAbandoned()) {
                return false;
            }
            pending = build;
            return true;
        }
    }

    synchronized void pause() {
        pausedUntil = System.nanoTime() + (FIRST_PAUSE.toNanos() << Math.min(setbacks++, MAX_DOUBLINGS));
    }

    void discard() {
        Mapped<T> current = mapped;
        if (current != null) {
            drop(current);
            current.entry().delete();
        }
    }

    private void map(CacheEntry entry) {
        Optional<Lease> pinned = entry.lease();
        if (pinned.isEmpty()) {
            pause();
            return;
        }
        try (Lease lease = pinned.get()) {
            mapped = new Mapped<>(open.apply(MappedFile.of(lease.path())), entry, System.nanoTime());
            // The entry outlives the segments of older versions and dropped tables, and must not keep them mapped.
            WeakReference<Part<T>> self = new WeakReference<>(this);
            entry.onEvicted(() -> Optional.ofNullable(self.get()).ifPresent(part -> part.evicted(entry)));
        } catch (IOException e) {
            LOG.warn("An index could not be mapped: {}", e.getMessage());
            pause();
        }
    }

    private void evicted(CacheEntry entry) {
        Mapped<T> current = mapped;
        if (current != null
                && current.entry().equals(entry)
                && drop(current)
                && System.nanoTime() - current.since() < SHORT_LIFE.toNanos()) {
            pause();
        }
    }

    private boolean drop(Mapped<T> expected) {
        synchronized (this) {
            if (!expected.equals(mapped)) {
                return false;
            }
            mapped = null;
            sought = false;
        }
        parts.released(expected.content(), expected.entry().size());
        return true;
    }
}
