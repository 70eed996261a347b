package io.sluice.engine;

import io.sluice.duckdb.DuckDb;
import io.sluice.engine.pool.BufferPool;
import io.sluice.index.ColumnIndex;
import io.sluice.lake.scan.Scanner;
import io.sluice.storage.DiskCache;
import java.nio.file.Path;
import java.util.Set;

/**
 * The index and the hot tables, which an engine shares with its successors. Two indexes over one disk cache would
 * discard each other's work, and two pools would double the memory.
 */
final class Caches implements AutoCloseable {
    /** What a pool cannot change once it is made. */
    private record PoolShape(long memoryBytes, Set<Path> folders) {
        PoolShape(long memoryBytes, Scanner scanner) {
            this(memoryBytes, Set.copyOf(scanner.localFolders()));
        }
    }

    private record Pool(PoolShape shape, BufferPool tables, Holders holders) {}

    private final DuckDb database;
    private final DiskCache disk;
    private final ColumnIndex index;
    private final Holders indexHolders;
    private final Pool pool;

    Caches(DuckDb database, Scanner scanner, DiskCache disk, int segmentRows, long poolBytes) {
        this.database = database;
        this.disk = disk;
        index = new ColumnIndex(database, scanner, disk, segmentRows);
        indexHolders = new Holders(index::close);
        pool = newPool(scanner, poolBytes);
    }

    /** Shares what it can with {@code before}, which is still open. */
    Caches(Caches before, Scanner scanner, long poolBytes) {
        database = before.database;
        disk = before.disk;
        index = before.index;
        indexHolders = before.indexHolders;
        indexHolders.add();
        if (before.pool.shape().equals(new PoolShape(poolBytes, scanner))) {
            pool = before.pool;
            pool.holders().add();
        } else {
            pool = newPool(scanner, poolBytes);
        }
    }

    DuckDb database() {
        return database;
    }

    DiskCache disk() {
        return disk;
    }

    ColumnIndex index() {
        return index;
    }

    BufferPool pool() {
        return pool.tables();
    }

    int building() {
        return index.building() + pool().building();
    }

    @Override
    public void close() {
        indexHolders.remove();
        pool.holders().remove();
    }

    private Pool newPool(Scanner scanner, long bytes) {
        BufferPool tables = new BufferPool(database, scanner, disk, bytes);
        return new Pool(new PoolShape(bytes, scanner), tables, new Holders(tables::close));
    }
}
