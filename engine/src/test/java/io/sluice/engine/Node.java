package io.sluice.engine;

import io.sluice.duckdb.DuckDb;
import io.sluice.index.ColumnIndex;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.storage.DiskCache;
import io.sluice.storage.LocalStore;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** All that one server process has of its own: an engine, a catalog and a view of the cache. */
final class Node implements AutoCloseable {
    /** Only ends a test that hangs. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** By default, a node sees each commit at once. */
    static final class Options {
        EngineChoice choice = EngineChoice.AUTOMATIC;
        int segmentRows = 1 << 20;
        long awaitedCells = ColumnIndex.SMALL_CELLS;
        long cacheBytes = 1 << 30;
        Lanes lanes = Lanes.forThisMachine();
        Clock clock = Clock.systemUTC();
        String secret = "shared by all replicas";
        Duration queryTime = PATIENCE;
        Duration freshness = Duration.ZERO;
        List<String> warm = List.of();
    }

    final WatchedStore store;
    private final DiskCache cache;
    private final Engine engine;

    Node(Path lake, Path cacheFolder, DuckDb database, Options options) {
        store = new WatchedStore(new LocalStore(lake));
        cache = DiskCache.open(cacheFolder, options.cacheBytes);
        Footers footers = new Footers();
        Scanner scanner = new Scanner(database, footers);
        engine = new Engine(
                new Catalog(store, "lake", "", database, cache, footers, scanner),
                scanner,
                database,
                cache,
                new EngineSettings(
                        Map.of(Ask.TABLE, new EngineSettings.Table(options.warm, options.freshness)),
                        options.secret,
                        options.queryTime,
                        options.choice),
                new Tuning(options.segmentRows, options.awaitedCells, options.lanes, options.clock));
    }

    static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("what the test waits for does not happen");
            }
            LockSupport.parkNanos(500_000);
        }
    }

    CompletableFuture<Reply> send(Ask ask, Cancellation cancellation) {
        try {
            return engine.answer(ask.request(), cancellation).thenApply(Reply::of);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    CompletableFuture<Reply> send(Ask ask) {
        return send(ask, new Cancellation());
    }

    Answer.Rows rows(Ask ask) {
        return (Answer.Rows) engine.answer(ask.request(), new Cancellation()).join();
    }

    Reply get(Ask ask) {
        return send(ask).join();
    }

    Reply get(String query) {
        return get(Ask.of(query));
    }

    /** Waits for every build and merge. */
    Node settled() {
        await(() -> engine.building() == 0);
        return this;
    }

    @Override
    public void close() {
        store.builds.release();
        store.scans.release();
        engine.close();
        cache.close();
    }
}
