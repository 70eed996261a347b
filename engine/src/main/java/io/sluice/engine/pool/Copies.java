package io.sluice.engine.pool;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.NaturalSql;
import io.sluice.lake.DataFile;
import io.sluice.lake.Snapshot;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.type.Field;
import io.sluice.storage.CacheEntry;
import io.sluice.storage.DiskCache;
import io.sluice.storage.Lease;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes and finds tables' copies in the cache, where each table has one at most. Safe for concurrent use. */
final class Copies {
    private static final Logger LOG = LoggerFactory.getLogger(Copies.class);
    /** Changes whenever what is written does. */
    private static final String FORMAT = "copy-1";

    private static final long MIN_BUILD_MEMORY_BYTES =
            Math.min(512L << 20, Runtime.getRuntime().maxMemory() / 2);
    private static final int BUILD_MEMORY_DIVISOR = 4;

    private final DuckDb shared;
    private final DuckDb database;
    private final Scanner scanner;
    private final DiskCache cache;
    private final long buildMemoryBytes;

    /** {@code database} is where copies are attached, and may hold {@code memoryBytes}. */
    Copies(DuckDb shared, DuckDb database, Scanner scanner, DiskCache cache, long memoryBytes) {
        this.shared = shared;
        this.database = database;
        this.scanner = scanner;
        this.cache = cache;
        this.buildMemoryBytes = Math.max(MIN_BUILD_MEMORY_BYTES, memoryBytes / BUILD_MEMORY_DIVISOR);
    }

    /** Whether a copy of so many of the columns is likely to be small enough. */
    boolean mayFit(Snapshot snapshot, int columns) {
        return estimate(snapshot, columns) <= maxBytes();
    }

    /** Attaches the table's copy, whichever process made it, unless that is the one {@code attached} already. */
    Optional<Copy> find(String tableId, @Nullable Copy attached) {
        CacheEntry note = cache.find(keyOf(tableId)).orElse(null);
        Contents contents = note == null ? null : read(note).orElse(null);
        if (note == null || contents == null) {
            return Optional.empty();
        }
        return cache.find(contents.key())
                .flatMap(entry -> attached != null && attached.isIn(entry)
                        ? Optional.of(attached)
                        : attach(contents, entry, note));
    }

    /** Makes a copy, unless another has just done so, and puts it in place of the table's earlier one. */
    void make(Snapshot snapshot, List<Field> columns, Cancellation cancellation) throws IOException {
        Fingerprint table = keyOf(snapshot.tableId());
        Contents contents = Contents.of(table, snapshot, columns);
        DiskCache.Draft draft = new DiskCache.Draft(
                estimate(snapshot, columns.size()), path -> write(path, snapshot, columns, cancellation));
        try (Lease _ = cache.lease(
                contents.key(), cancellation, present -> present.isPresent() ? Optional.empty() : Optional.of(draft))) {
            Optional<Fingerprint> earlier =
                    cache.find(table).flatMap(Copies::read).map(Contents::key);
            cache.create(table, contents::write);
            earlier.filter(key -> !key.equals(contents.key()))
                    .flatMap(cache::find)
                    .ifPresent(CacheEntry::delete);
        }
    }

    private void write(Path path, Snapshot snapshot, List<Field> columns, Cancellation cancellation) {
        try (DatabaseFile file = DatabaseFile.create(
                path, shared.sibling(buildMemoryBytes), scanner, NaturalSql.EMBEDDED, cancellation)) {
            file.add(Copy.layout(columns), snapshot, _ -> {
                if (path.toFile().length() > maxBytes()) {
                    throw new SluiceException(
                            ErrorCode.LIMIT_EXCEEDED, "it would take more than half the cache; raise cache.size");
                }
            });
            file.finish();
        }
    }

    private Optional<Copy> attach(Contents contents, CacheEntry entry, CacheEntry note) {
        return entry.lease().flatMap(lease -> {
            try (lease) {
                return Optional.of(new Copy(database, contents, entry, note));
            } catch (DuckDbException e) {
                LOG.warn("A table's copy in the cache cannot be opened, and will be made again: {}", e.getMessage());
                entry.delete();
                return Optional.empty();
            }
        });
    }

    private static Optional<Contents> read(CacheEntry note) {
        return note.lease().flatMap(lease -> {
            try (lease) {
                return Optional.of(Contents.read(lease.path()));
            } catch (IOException e) {
                LOG.debug("Cannot read what a copy holds", e);
                return Optional.empty();
            }
        });
    }

    private long maxBytes() {
        return cache.budgetBytes() / 2;
    }

    private static long estimate(Snapshot snapshot, int columns) {
        long bytes = snapshot.files().stream().mapToLong(DataFile::size).sum();
        return bytes / Math.max(1, snapshot.schema().fields().size()) * columns;
    }

    private static Fingerprint keyOf(String tableId) {
        return Fingerprint.of(FORMAT, tableId);
    }
}
