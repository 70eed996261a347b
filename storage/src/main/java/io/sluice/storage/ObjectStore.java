package io.sluice.storage;

import io.sluice.storage.remote.RemoteFile;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A tree of files, none of which is ever changed or deleted through it. Paths are relative to the store's root,
 * separated by {@code /}, not encoded, with no slash at either end; the root is the empty path. Nothing outside the
 * root can be reached but by a path from {@link #pathOf}, and no exception's message holds more of a local path than
 * the relative one. A missing file is a {@link NoSuchFileException}; {@link StorageFailures} words the failures that
 * say nothing about a table.
 */
public interface ObjectStore {
    /** The direct children of a folder, each list sorted by path. */
    record Listing(List<ObjectInfo> files, List<String> folders) {}

    /** Tells this store from any other in cache keys. Never shown to callers. */
    String id();

    /** Whether each call is a round trip, so that calls are worth saving, and making in {@link Parallel}. */
    default boolean isRemote() {
        return false;
    }

    /** The folder that holds all that {@link #lease} gives, unless that is the cache. Never shown to callers. */
    default Optional<Path> localFolder() {
        return Optional.empty();
    }

    /** A folder that does not exist is empty. */
    Listing list(String folder) throws IOException;

    /** Every file at any depth below a folder, sorted by path. */
    default List<ObjectInfo> listRecursively(String folder) throws IOException {
        Listing listing = list(folder);
        List<ObjectInfo> files = new ArrayList<>(listing.files());
        for (String child : listing.folders()) {
            files.addAll(listRecursively(child));
        }
        files.sort(Comparator.comparing(ObjectInfo::path));
        return files;
    }

    /** A folder's own files whose names start with a prefix, sorted by path. */
    default List<ObjectInfo> listStartingWith(String folder, String prefix) throws IOException {
        return list(folder).files().stream()
                .filter(file -> file.name().startsWith(prefix))
                .toList();
    }

    /** A folder's own files whose names sort after an ASCII name, sorted by path. */
    default List<ObjectInfo> listAfter(String folder, String name) throws IOException {
        return list(folder).files().stream()
                .filter(file -> file.name().compareTo(name) > 0)
                .toList();
    }

    Optional<ObjectInfo> stat(String path) throws IOException;

    SeekableByteChannel open(String path) throws IOException;

    /**
     * Opens a file that was listed. A remote store keeps a copy of it, and gives that very version or throws {@link
     * ReplacedException}.
     */
    default SeekableByteChannel open(ObjectInfo file) throws IOException {
        return open(file.path());
    }

    /** Readies files that are about to be {@link #open(ObjectInfo) opened}. */
    default void prefetch(Collection<ObjectInfo> files) throws IOException {}

    /** Up to {@code length} bytes from {@code offset} on. */
    default byte[] read(String path, long offset, int length) throws IOException {
        try (SeekableByteChannel channel = open(path)) {
            return Channels.newInputStream(channel.position(offset)).readNBytes(length);
        }
    }

    /** The whole file on local disk, for readers that need a path. */
    Lease lease(String path) throws IOException;

    /** The means to fetch parts of a file that should have about this size, unless it is on local disk. Makes no call. */
    default Optional<RemoteFile> remote(String path, long size) {
        return Optional.empty();
    }

    /** Writes a file in one step unless there is one. Of concurrent calls with different content, one returns true. */
    default boolean create(String path, byte[] content) throws IOException {
        throw new AccessDeniedException(path, null, "the store is read-only");
    }

    /** The path in this store of an absolute URI or path that a table's metadata records, if it may be followed. */
    Optional<String> pathOf(String absolute);
}
