package io.sluice.engine.select;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.duckdb.Sql;
import io.sluice.lake.DataFile;
import io.sluice.lake.Snapshot;
import io.sluice.lake.StoredField;
import io.sluice.lake.TableFormat;
import io.sluice.lake.parquet.Footers;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import io.sluice.model.type.Field;
import io.sluice.model.type.StructType;
import io.sluice.storage.CacheEntry;
import io.sluice.storage.DiskCache;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the results of views in the cache, each as one Parquet file under a key that stands for all that went into it.
 * A stored result is therefore never stale; it only stops being asked for. Safe for concurrent use.
 */
final class StoredViews implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoredViews.class);

    /** A build outlasts the request that set it off, so that a later one finds it done. */
    private static final int QUERY_TIMES_PER_BUILD = 10;

    private static final int MAX_BUILDS = 4;
    private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofMinutes(1);

    private final DiskCache cache;
    private final Duration buildTime;
    private final Footers footers = new Footers();
    private final Cancellation closing = new Cancellation();
    private final Map<Fingerprint, CompletableFuture<Optional<CacheEntry>>> builds = new ConcurrentHashMap<>();
    private final ExecutorService builders =
            Executors.newFixedThreadPool(MAX_BUILDS, Threads.named("stored-views", Thread.MIN_PRIORITY));

    /** The views for which the cache lately had no room. */
    private final Cache<String, Boolean> refused = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterWrite(PAUSE_AFTER_REFUSAL)
            .build();

    StoredViews(DiskCache cache, Duration queryTime) {
        this.cache = cache;
        this.buildTime = queryTime.multipliedBy(QUERY_TIMES_PER_BUILD);
    }

    /** Waits for the result to be built, if need be. Empty if the cache cannot take it. */
    Optional<Snapshot> get(ViewQuery view, Cancellation cancellation) {
        Fingerprint key =
                view.select().fingerprint().with("stored view", view.time().toString());
        return cache.find(key)
                .or(() -> refused.getIfPresent(view.name()) != null ? Optional.empty() : await(key, view, cancellation))
                .map(entry -> snapshot(view, entry));
    }

    /** The builds that are queued or running. */
    int building() {
        return builds.size();
    }

    @Override
    public void close() {
        closing.cancel(new SluiceException(ErrorCode.OVERLOADED, "The server is shutting down."));
        Threads.stop(builders);
    }

    private Optional<CacheEntry> await(Fingerprint key, ViewQuery view, Cancellation cancellation) {
        closing.check();
        CompletableFuture<Optional<CacheEntry>> wait = builds.computeIfAbsent(
                        key, _ -> CompletableFuture.supplyAsync(() -> build(key, view), builders))
                .copy();
        try (var _ = cancellation.onCancel(() -> wait.completeExceptionally(cancellation.reason()))) {
            return Threads.await(wait);
        }
    }

    private Optional<CacheEntry> build(Fingerprint key, ViewQuery view) {
        Cancellation stop = closing.child();
        CompletableFuture<Boolean> inTime = new CompletableFuture<>();
        var _ = inTime.completeOnTimeout(false, buildTime.toMillis(), TimeUnit.MILLISECONDS)
                .thenRun(() -> stop.cancel(new SluiceException(
                        ErrorCode.QUERY_TIMEOUT,
                        "Storing view " + Names.quote(view.name()) + " took longer than the limit of "
                                + buildTime.toMillis() / 1000.0 + " s. Narrow it, or raise limits.query_time.")));
        try {
            return Optional.of(cache.getOrCreate(key, file -> view.write(file, stop)));
        } catch (IOException e) {
            LOG.warn("Cannot store view {}: {}", view.name(), e.getMessage());
            refused.put(view.name(), true);
            return Optional.empty();
        } finally {
            inTime.complete(true);
            builds.remove(key);
        }
    }

    /** A result that is built again may differ, so what identifies it is its file's name, which is never used twice. */
    private Snapshot snapshot(ViewQuery view, CacheEntry entry) {
        String build = String.valueOf(entry.path().getFileName());
        Fingerprint identity = Fingerprint.of("stored view", build);
        DataFile.Content content = () -> entry.lease().orElseThrow(() -> new NoSuchFileException(view.name()));
        DataFile file = new DataFile(
                view.name(),
                identity,
                entry.size(),
                footers.read(view.name(), identity, content).rows(),
                Map.of(),
                DataFile.Statistics.NONE,
                new RoaringBitmap(),
                content);
        List<Field> fields = view.fields();
        return new Snapshot(
                TableFormat.VIEW,
                "view " + view.select().lineage(),
                Views.version(view.time()),
                build,
                IntStream.range(0, fields.size())
                        .mapToObj(i -> stored(StoredField.byName(fields.get(i)), Sql.column(i)))
                        .toList(),
                List.of(file));
    }

    /** The file names columns and struct members by their places. */
    private static StoredField stored(StoredField field, String name) {
        boolean struct = field.field().type() instanceof StructType;
        List<StoredField> children = field.children();
        return new StoredField(
                field.field(),
                OptionalInt.empty(),
                List.of(name),
                Optional.empty(),
                IntStream.range(0, children.size())
                        .mapToObj(i -> stored(
                                children.get(i),
                                struct ? Sql.member(i) : children.get(i).field().name()))
                        .toList());
    }
}
