package io.sluice.storage.remote;

import io.sluice.storage.ObjectInfo;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A blob container or a bucket, reached with one identity. Keys are not encoded. Safe for concurrent use.
 *
 * <p>Each call is one attempt, bounded by timeouts: paging and retrying are the caller's. What may work the next time
 * is a {@link TransientFailure}, a refusal is an {@link AccessDeniedException} whose reason names the identity and
 * the role it probably lacks, and a missing object is a {@link NoSuchFileException}. No exception, nor any of its
 * causes, holds a secret.
 */
public interface Container {

    /**
     * What to list.
     *
     * @param recursive whether to give every object under the prefix, rather than folding those below a slash
     * @param after a key at or before which entries may be left out; some services ignore it
     */
    record Query(String prefix, boolean recursive, @Nullable String after) {}

    /**
     * Some entries in any order, maybe none. Objects that only stand for folders are not among the files.
     *
     * @param folders keys without the last slash
     * @param next the marker of the next page, or null on the last
     */
    record Page(
            List<ObjectInfo> files,
            List<String> folders,
            @Nullable String next) {}

    /**
     * Bytes on their way. The stream may end early or fail; closing it early must not download the rest.
     *
     * @param object the whole object, as it was when the download began
     */
    record Download(ObjectInfo object, InputStream bytes) {}

    /** An object being written in parts, of which nothing shows until it is finished. Each call may be repeated. */
    interface Upload {
        /**
         * Parts come in order. All but the last have one size, a multiple of 8 MiB, and there are 10,000 at most.
         *
         * @param number from 1
         */
        void add(int number, long offset, byte[] part) throws IOException;

        /** Puts the object in place of any other with its key, in one step. */
        void finish() throws IOException;

        /** Drops the parts. */
        void abort() throws IOException;
    }

    /** A URL without credentials: tells containers apart in cache keys, and names this one in messages. */
    String id();

    Page list(Query query, @Nullable String marker) throws IOException;

    /** Empty also for an object that stands for a folder. */
    Optional<ObjectInfo> stat(String key) throws IOException;

    /** Downloads {@code length} bytes, or as many as there are from {@code offset}, which may be none. */
    Download read(String key, long offset, long length) throws IOException;

    /** Writes an object in one step unless there is one. Of concurrent calls, at most one returns true. */
    boolean create(String key, byte[] content) throws IOException;

    /** Begins an object of one byte or more, if it may be written. {@link Uploads} does the rest. */
    Upload upload(String key, long size) throws IOException;

    /** The key that an absolute URL stands for, in any of the cloud's spellings, if it lies in this container. */
    Optional<String> keyOf(String url);
}
