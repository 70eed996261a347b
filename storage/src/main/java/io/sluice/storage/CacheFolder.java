package io.sluice.storage;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cache's files, and how processes share them. Each entry and each process's scratch folder has a random id, which
 * is a byte offset in one lock file: users hold that byte shared, and nothing is deleted without holding it
 * exclusively. The system drops a dead process's locks. Not thread-safe.
 */
final class CacheFolder {
    private static final Logger LOG = LoggerFactory.getLogger(CacheFolder.class);
    private static final Pattern SCRATCH = Pattern.compile("scratch-([0-3][0-9a-f]{15})");

    private final Path home;
    private final Path entries;
    private final long scratchId = newId();
    private final Path scratch;
    private final Map<Long, FileLock> pins = new HashMap<>();
    private @Nullable FileChannel locks;
    private @Nullable FileTime lastSeen;

    CacheFolder(Path folder) {
        home = folder.toAbsolutePath().resolve(DiskCache.SUBFOLDER);
        entries = home.resolve("entries");
        scratch = home.resolve("scratch-" + HexFormat.of().toHexDigits(scratchId));
    }

    static long newId() {
        return ThreadLocalRandom.current().nextLong() >>> 2;
    }

    Path scratch() {
        return scratch;
    }

    /** On the disk that has the folder, or will have it. */
    long freeBytes() {
        File existing = entries.toFile();
        while (!existing.exists() && existing.getParentFile() != null) {
            existing = existing.getParentFile();
        }
        return existing.getUsableSpace();
    }

    long entryBytes() {
        return Stream.ofNullable(entries.toFile().listFiles())
                .flatMap(Stream::of)
                .mapToLong(File::length)
                .sum();
    }

    Path pathOf(EntryName name) {
        return entries.resolve(name.toString());
    }

    /** Makes the folders unless they are there, and clears away what dead processes left. */
    void prepare() throws IOException {
        if (locks != null && Files.isDirectory(scratch) && Files.isDirectory(entries)) {
            return;
        }
        if (!Files.isDirectory(home)) {
            Folders.createPrivate(home);
        }
        requireOwnership();
        Folders.makePrivate(home);
        Files.createDirectories(entries);
        closeLocks();
        locks = FileChannel.open(
                home.resolve("locks"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        pin(scratchId);
        Files.createDirectories(scratch);
        for (String name : namesIn(home)) {
            Matcher matcher = SCRATCH.matcher(name);
            if (matcher.matches() && !home.resolve(name).equals(scratch)) {
                deleteUnlessPinned(HexFormat.fromHexDigitsToLong(matcher.group(1)), home.resolve(name));
            }
        }
    }

    /** Every entry's name, unless no other process has changed them since the last call. */
    Optional<Set<EntryName>> namesIfChanged() throws IOException {
        if (locks == null || unchanged()) {
            return Optional.empty();
        }
        lastSeen = Files.getLastModifiedTime(entries);
        return Optional.of(namesIn(entries).stream()
                .flatMap(name -> EntryName.parse(name).stream())
                .collect(Collectors.toSet()));
    }

    void add(Path temporary, EntryName name) throws IOException {
        boolean current = unchanged();
        Files.move(temporary, pathOf(name), StandardCopyOption.ATOMIC_MOVE);
        stamp(current);
    }

    /** Deletes an entry's file, unless a process has pinned it. */
    boolean remove(EntryName name) {
        boolean current = unchanged();
        boolean removed = deleteUnlessPinned(name.id(), pathOf(name));
        if (removed) {
            stamp(current);
        }
        return removed;
    }

    /** Keeps other processes from deleting; false if one is doing so right now. */
    boolean pin(long id) {
        try {
            FileLock lock = locks == null ? null : locks.tryLock(id, 1, true);
            if (lock != null) {
                pins.put(id, lock);
            }
            return lock != null;
        } catch (OverlappingFileLockException e) {
            return true; // another cache in this JVM holds the process's lock
        } catch (IOException e) {
            LOG.warn("Cannot lock a cache file: {}", e.toString());
            return false;
        }
    }

    void unpin(long id) {
        FileLock lock = pins.remove(id);
        try {
            if (lock != null) {
                lock.release();
            }
        } catch (IOException e) {
            LOG.warn("Cannot unlock a cache file: {}", e.toString());
        }
    }

    void close() {
        unpin(scratchId);
        deleteUnlessPinned(scratchId, scratch);
        closeLocks();
    }

    /** Whoever owns the folder could read the lake's data from it, or plant entries. */
    private void requireOwnership() throws IOException {
        Path own = Files.createFile(home.resolve("owner-" + newId()));
        try {
            if (!Files.getOwner(home, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
                throw new FileSystemException(home.toString(), null, "it belongs to another user");
            }
        } finally {
            Files.delete(own);
        }
    }

    private boolean unchanged() {
        try {
            return Files.getLastModifiedTime(entries).equals(lastSeen);
        } catch (IOException e) {
            return false;
        }
    }

    /** Tells other processes of a change, by a finer clock than the file system's own. */
    private void stamp(boolean wasCurrent) {
        try {
            Files.setLastModifiedTime(entries, FileTime.from(Instant.now()));
            lastSeen = wasCurrent ? Files.getLastModifiedTime(entries) : null;
        } catch (IOException e) {
            lastSeen = null;
        }
    }

    private boolean deleteUnlessPinned(long id, Path path) {
        try (FileLock lock = locks == null ? null : locks.tryLock(id, 1, false)) {
            if (lock != null) {
                Folders.delete(path);
            }
            return lock != null;
        } catch (OverlappingFileLockException e) {
            return false;
        } catch (IOException e) {
            LOG.warn("Cannot delete from the cache: {}", e.toString());
            return false;
        }
    }

    private void closeLocks() {
        try {
            if (locks != null) {
                locks.close();
            }
        } catch (IOException e) {
            LOG.warn("Cannot close the cache's lock file: {}", e.toString());
        }
        locks = null;
        pins.clear();
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.map(child -> child.getFileName().toString()).toList();
        }
    }
}
