package io.sluice.storage;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Cancellation;
import io.sluice.model.Fingerprint;
import io.sluice.model.Tally;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Files that can be made again, kept on local disk under one budget. Entries outlive the process and are shared with
 * other processes that use the folder. Each is checked against its checksum before its first use in a process, so
 * nothing is ever synced: a crash can lose an entry but cannot make one wrong. Safe for concurrent use; calls block.
 */
public final class DiskCache implements AutoCloseable {
    /** The one child of the given folder that the cache writes to and deletes from. */
    public static final String SUBFOLDER = "sluice-cache-v1";

    private static final Logger LOG = LoggerFactory.getLogger(DiskCache.class);

    /** How long a file waits for leases to end and make room for it. */
    private static final Duration ROOM_PATIENCE = Duration.ofSeconds(5);

    /** A disk that is full at start may not stay so. */
    private static final long MIN_AFFORDABLE_BYTES = 256_000_000;

    private static final Duration POLL = Duration.ofMillis(20);
    private static final Set<String> FULL_DISK = Set.of("No space left on device", "Disk quota exceeded");

    /** A file whose size is known before it is written, so that it counts against the budget from its first byte. */
    public record Draft(long size, CacheWriter writer) {}

    /** Decides whether an entry will do. */
    public interface Reviser {
        /** The file to make, or nothing to keep the present one, which stays in place until the draft is written. */
        Optional<Draft> revise(Optional<Path> present) throws IOException;
    }

    private final Inventory inventory;
    private final Allowance allowance;
    private final Path scratch;
    private final long budgetBytes;
    private final Map<Fingerprint, CompletableFuture<Boolean>> building = new ConcurrentHashMap<>();

    private DiskCache(CacheFolder folder, long budgetBytes) {
        this.inventory = new Inventory(folder, budgetBytes);
        this.scratch = folder.scratch();
        this.budgetBytes = budgetBytes;
        this.allowance = new Allowance(budgetBytes - budgetBytes / 4);
    }

    /** Never fails: while the folder cannot be written, nothing is found and every attempt to create throws. */
    public static DiskCache open(Path folder, long budgetBytes) {
        DiskCache cache = new DiskCache(new CacheFolder(folder), budgetBytes);
        try {
            cache.inventory.prepare();
        } catch (IOException e) {
            LOG.warn(
                    "Cannot write to the cache folder {} ({}). Indexes, CSV and JSON tables need it: set SLUICE_CACHE_DIR to a writable folder.",
                    folder,
                    reason(e));
        }
        return cache;
    }

    /** As much of a budget as the folder's disk has room for, with a quarter left for spills and other programs. */
    public static long affordable(Path folder, long budgetBytes) {
        CacheFolder files = new CacheFolder(folder);
        long free = files.freeBytes();
        if (free - free / 4 >= budgetBytes) {
            return budgetBytes;
        }
        long room = free + files.entryBytes();
        return Math.min(budgetBytes, Math.max(MIN_AFFORDABLE_BYTES, room - room / 4));
    }

    public long budgetBytes() {
        return budgetBytes;
    }

    /** What counts against the budget. */
    public long usedBytes() {
        return inventory.bytes();
    }

    /** What is left on the cache's disk. */
    public long freeBytes() {
        return scratch.toFile().getUsableSpace();
    }

    /** What readers of remote files take before they lease many entries. */
    public Allowance allowance() {
        return allowance;
    }

    /** Holds the entries and the {@link #scratchFolder}. */
    public Path folder() {
        return requireNonNull(scratch.getParent());
    }

    /** A folder of this process's own, outside the budget. If the process dies, the next one removes it. */
    public Path scratchFolder() {
        return scratch;
    }

    /** A damaged entry is deleted and reported absent. */
    public Optional<CacheEntry> find(Fingerprint key) {
        Inventory.Entry entry = inventory.find(key).orElse(null);
        if (entry != null && !entry.intact()) {
            entry.delete();
            entry = null;
        }
        if (entry == null) {
            Tally.DISK_CACHE_MISSES.add(1);
            return Optional.empty();
        }
        Tally.DISK_CACHE_HITS.add(1);
        entry.touch();
        return Optional.of(entry);
    }

    /** Makes the key's entry, replacing any other. On failure, for lack of room too, nothing is left behind. */
    public CacheEntry create(Fingerprint key, CacheWriter writer) throws IOException {
        try (Inventory.Entry.Pin pin = build(key, new Draft(0, writer), new Cancellation())) {
            return pin.entry();
        }
    }

    /** Of concurrent calls with one key, one builds and the others wait for it. */
    public CacheEntry getOrCreate(Fingerprint key, CacheWriter writer) throws IOException {
        try (Inventory.Entry.Pin pin = pin(key, writer)) {
            return pin.entry();
        }
    }

    /** As {@link #getOrCreate}, with the file pinned until the lease is closed. */
    public Lease lease(Fingerprint key, CacheWriter writer) throws IOException {
        return pin(key, writer);
    }

    /** Leases the key's entry, after making or replacing it if need be. Calls with one key take turns. */
    public Lease lease(Fingerprint key, Cancellation cancellation, Reviser reviser) throws IOException {
        return pin(key, cancellation, reviser);
    }

    @Override
    public void close() {
        inventory.close();
    }

    private Inventory.Entry.Pin pin(Fingerprint key, CacheWriter writer) throws IOException {
        return pin(
                key,
                new Cancellation(),
                present -> present.isPresent() ? Optional.empty() : Optional.of(new Draft(0, writer)));
    }

    private Inventory.Entry.Pin pin(Fingerprint key, Cancellation cancellation, Reviser reviser) throws IOException {
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        // A builder's failure, which may be its own cancellation, is not passed on: the next in line tries for itself.
        for (var other = building.putIfAbsent(key, turn); other != null; other = building.putIfAbsent(key, turn)) {
            await(other, cancellation);
        }
        Optional<Lease> found = Optional.empty();
        try {
            found = find(key).flatMap(CacheEntry::lease);
            Optional<Draft> draft = reviser.revise(found.map(Lease::path));
            if (draft.isPresent()) {
                return build(key, draft.get(), cancellation);
            }
            Inventory.Entry.Pin kept = (Inventory.Entry.Pin) found.orElseThrow();
            found = Optional.empty();
            return kept;
        } finally {
            found.ifPresent(Lease::close);
            building.remove(key);
            turn.complete(true);
        }
    }

    private static void await(CompletableFuture<Boolean> other, Cancellation cancellation) {
        CompletableFuture<Boolean> wait = other.copy();
        try (var _ = cancellation.onCancel(() -> wait.complete(false))) {
            wait.join();
        }
        cancellation.check();
    }

    private void reserve(long size, Cancellation cancellation) throws IOException {
        long deadline = System.nanoTime() + ROOM_PATIENCE.toNanos();
        while (true) {
            try {
                inventory.reserve(size);
                return;
            } catch (CacheException full) {
                if (size > budgetBytes || System.nanoTime() - deadline > 0) {
                    throw full;
                }
                cancellation.check();
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
    }

    private Inventory.Entry.Pin build(Fingerprint key, Draft draft, Cancellation cancellation) throws IOException {
        long reserved = 0;
        // In a folder of its own, so that whatever else a failed writer made beside the file goes with it.
        Path workshop = scratch.resolve(Long.toHexString(CacheFolder.newId()));
        try {
            inventory.prepare();
            if (draft.size() > 0) {
                reserve(draft.size(), cancellation);
                reserved = draft.size();
            }
            Path temporary = Files.createDirectory(workshop).resolve("entry");
            draft.writer().write(temporary);
            Inventory.Entry.Pin pin = inventory.add(key, temporary, reserved);
            reserved = 0;
            return pin;
        } catch (FileSystemException e) {
            // Stores name their files by relative paths, so an absolute one is the cache's and must not be shown.
            if (e.getFile() != null && new File(e.getFile()).isAbsolute()) {
                throw new CacheException("the cache folder cannot be written (" + reason(e) + ")", e);
            }
            throw e;
        } catch (IOException e) {
            // Java has no type for a full disk, which would otherwise be blamed on the store that was being read.
            if (FULL_DISK.contains(String.valueOf(e.getMessage()))) {
                throw new CacheException(
                        "the cache's disk is full (" + e.getMessage() + "); lower cache.size or set SLUICE_CACHE_DIR",
                        e);
            }
            throw e;
        } finally {
            Folders.discard(workshop);
            inventory.unreserve(reserved);
        }
    }

    /** The cause without the path, since callers may show it. */
    private static String reason(IOException failure) {
        return failure instanceof FileSystemException system && system.getReason() != null
                ? system.getReason()
                : failure.getClass().getSimpleName();
    }
}
