package io.sluice.storage;

import io.sluice.model.Fingerprint;
import io.sluice.model.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which entries a cache holds, which are leased, and which go when room is needed. Safe for concurrent use. */
final class Inventory {
    private static final Logger LOG = LoggerFactory.getLogger(Inventory.class);

    /** Eviction frees this fraction of the budget extra, so that entries are not ranked anew for each addition. */
    private static final int HEADROOM_DIVISOR = 32;

    private final CacheFolder folder;
    private final long budget;
    private final Usefulness.Clock clock = new Usefulness.Clock();
    private final Map<EntryName, Entry> onDisk = new HashMap<>();
    private final Map<Fingerprint, Entry> current = new HashMap<>();
    private final Queue<Runnable> notices = new ConcurrentLinkedQueue<>();
    private long bytes;
    private boolean closed;

    Inventory(CacheFolder folder, long budget) {
        this.folder = folder;
        this.budget = budget;
    }

    synchronized void prepare() throws IOException {
        if (closed) {
            throw new CacheException("the cache is closed", null);
        }
        folder.prepare();
    }

    synchronized void close() {
        closed = true;
        folder.close();
    }

    Optional<Entry> find(Fingerprint key) {
        try {
            synchronized (this) {
                if (!current.containsKey(key)) {
                    refresh();
                }
                return Optional.ofNullable(current.get(key));
            }
        } catch (IOException e) {
            LOG.debug("Cannot list the cache", e);
            return Optional.empty();
        } finally {
            sendNotices();
        }
    }

    long bytes() {
        try {
            synchronized (this) {
                try {
                    refresh();
                } catch (IOException e) {
                    LOG.debug("Cannot list the cache", e);
                }
                return bytes;
            }
        } finally {
            sendNotices();
        }
    }

    /** Counts a file that is about to be written, until it is added or the room is {@link #unreserve}d. */
    void reserve(long size) throws IOException {
        try {
            synchronized (this) {
                refresh();
                makeRoom(size);
                bytes += size;
            }
        } finally {
            sendNotices();
        }
    }

    synchronized void unreserve(long size) {
        bytes -= size;
    }

    /**
     * Moves a finished file in, in place of the key's earlier entry. It comes leased, so none can evict it first. On success it takes over the room that was reserved.
     */
    Entry.Pin add(Fingerprint key, Path temporary, long reserved) throws IOException {
        long size = Files.size(temporary);
        EntryName name = new EntryName(key, EntryName.checksumOf(temporary), CacheFolder.newId());
        try {
            synchronized (this) {
                refresh();
                makeRoom(size - reserved);
                folder.pin(name.id());
                try {
                    folder.add(temporary, name);
                } catch (IOException e) {
                    folder.unpin(name.id());
                    throw e;
                }
                Entry earlier = current.get(key);
                if (earlier != null) {
                    earlier.discard();
                }
                bytes -= reserved;
                Entry entry = register(name, size, 0);
                entry.verified = true;
                clock.advance();
                return entry.new Pin();
            }
        } finally {
            sendNotices();
        }
    }

    /** Catches up with what other processes, and earlier runs, added and removed. */
    private void refresh() throws IOException {
        Set<EntryName> names = folder.namesIfChanged().orElse(null);
        if (names == null) {
            return;
        }
        onDisk.values().stream()
                .filter(entry -> !names.contains(entry.name))
                .toList()
                .forEach(Entry::forget);
        for (EntryName name : names) {
            if (!onDisk.containsKey(name)) {
                try {
                    BasicFileAttributes file = Files.readAttributes(folder.pathOf(name), BasicFileAttributes.class);
                    register(name, file.size(), file.lastModifiedTime().toMillis());
                } catch (NoSuchFileException e) {
                    LOG.debug("Another process evicted {}", name);
                }
            }
        }
    }

    private Entry register(EntryName name, long size, long lastUsedMillis) {
        Entry entry = new Entry(name, size, new Usefulness(clock, lastUsedMillis));
        onDisk.put(name, entry);
        current.putIfAbsent(name.key(), entry);
        bytes += size;
        return entry;
    }

    private void makeRoom(long size) throws IOException {
        if (bytes + size <= budget) {
            return;
        }
        record Candidate(Entry entry, Usefulness.Rank rank) {}
        List<Candidate> candidates = onDisk.values().stream()
                .filter(entry -> entry.leases == 0)
                .map(entry -> new Candidate(entry, entry.usefulness.rank()))
                .sorted(Comparator.comparing(Candidate::rank))
                .toList();
        long evictable =
                candidates.stream().mapToLong(candidate -> candidate.entry.size).sum();
        if (bytes - evictable + size <= budget) {
            for (Candidate candidate : candidates) {
                if (bytes + size <= budget - budget / HEADROOM_DIVISOR) {
                    break;
                }
                if (folder.remove(candidate.entry.name)) {
                    candidate.entry.forget();
                    clock.evicted(candidate.rank);
                    Tally.DISK_CACHE_EVICTIONS.add(1);
                }
            }
        }
        if (bytes + size > budget) {
            throw new CacheException(
                    "no room for " + size + " bytes in a cache of " + budget + " bytes; raise cache.size", null);
        }
    }

    private void sendNotices() {
        for (Runnable notice = notices.poll(); notice != null; notice = notices.poll()) {
            notice.run();
        }
    }

    /** The inventory's lock guards the mutable state. */
    final class Entry implements CacheEntry {
        private final EntryName name;
        private final Path path;
        private final long size;
        private final Usefulness usefulness;
        private final List<Runnable> listeners = new ArrayList<>();
        private int leases;
        private boolean evicted;
        private volatile boolean verified;

        private Entry(EntryName name, long size, Usefulness usefulness) {
            this.name = name;
            this.path = folder.pathOf(name);
            this.size = size;
            this.usefulness = usefulness;
        }

        @Override
        public Path path() {
            return path;
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public void touch() {
            usefulness.touch();
        }

        @Override
        public boolean verify() {
            verified = false;
            return intact();
        }

        /** Whether the file is there and holds what was written. Reads it once in a process. */
        boolean intact() {
            if (verified) {
                return Files.exists(path);
            }
            try {
                verified = EntryName.checksumOf(path) == name.checksum();
                Files.setLastModifiedTime(path, FileTime.from(Instant.now())); // tells the next run that it was used
            } catch (IOException e) {
                LOG.debug("Cannot check {}", name, e);
            }
            return verified;
        }

        @Override
        public Optional<Lease> lease() {
            synchronized (Inventory.this) {
                if (!evicted && (leases > 0 || (folder.pin(name.id()) && Files.exists(path)))) {
                    return Optional.of(new Pin());
                }
                if (!evicted) {
                    folder.unpin(name.id());
                    forget();
                }
            }
            sendNotices();
            return Optional.empty();
        }

        @Override
        public void onEvicted(Runnable action) {
            synchronized (Inventory.this) {
                (evicted ? notices : listeners).add(action);
            }
            sendNotices();
        }

        @Override
        public void delete() {
            synchronized (Inventory.this) {
                discard();
            }
            sendNotices();
        }

        private void discard() {
            withdraw();
            if (leases == 0 && folder.remove(name)) {
                forget();
            }
        }

        private void withdraw() {
            evicted = true;
            current.remove(name.key(), this);
            notices.addAll(listeners);
            listeners.clear();
        }

        private void forget() {
            withdraw();
            if (onDisk.remove(name, this)) {
                bytes -= size;
            }
        }

        /** Made under the inventory's lock, with the file pinned in the folder. */
        final class Pin implements Lease {
            private boolean released;

            private Pin() {
                leases++;
                touch();
            }

            CacheEntry entry() {
                return Entry.this;
            }

            @Override
            public Path path() {
                return path;
            }

            @Override
            public void close() {
                synchronized (Inventory.this) {
                    if (!released && --leases == 0) {
                        folder.unpin(name.id());
                        if (evicted) {
                            discard();
                        }
                    }
                    released = true;
                }
            }
        }
    }
}
