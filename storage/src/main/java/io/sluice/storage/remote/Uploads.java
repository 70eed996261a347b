package io.sluice.storage.remote;

import io.sluice.model.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes local files of any size to a container. */
public final class Uploads {
    private static final Logger LOG = LoggerFactory.getLogger(Uploads.class);
    private static final long PART_UNIT_BYTES = 8 << 20;
    private static final int MAX_PARTS = 10_000;

    private Uploads() {}

    /** Begins an upload and drops it, so that a refusal comes before the work of making a file. Changes no object. */
    public static void requireWritable(Container container, String key, Cancellation cancellation) throws IOException {
        abort(new Calls(container).make(key, cancellation, _ -> container.upload(key, 1)));
    }

    /**
     * Blocks. Readers of the key see the earlier object, if any, or all of the new one. Calls that fail are repeated.
     *
     * @param file which is not empty, and does not change meanwhile
     * @param progress is told the share that has been sent
     */
    public static void replace(
            Container container, String key, Path file, DoubleConsumer progress, Cancellation cancellation)
            throws IOException {
        long size = Files.size(file);
        int partBytes = Math.toIntExact(Math.ceilDiv(size, PART_UNIT_BYTES * MAX_PARTS) * PART_UNIT_BYTES);
        Calls calls = new Calls(container);
        Container.Upload upload = calls.make(key, cancellation, _ -> container.upload(key, size));
        try (InputStream bytes = Files.newInputStream(file)) {
            for (long sent = 0; sent < size; sent += partBytes) {
                long offset = sent;
                byte[] part = bytes.readNBytes(partBytes);
                calls.make(key, cancellation, _ -> {
                    upload.add((int) (offset / partBytes) + 1, offset, part);
                    return upload;
                });
                progress.accept((double) (offset + part.length) / size);
            }
            calls.make(key, cancellation, _ -> {
                upload.finish();
                return upload;
            });
        } catch (IOException | RuntimeException e) {
            abort(upload);
            throw e;
        }
    }

    private static void abort(Container.Upload upload) {
        try {
            upload.abort();
        } catch (IOException e) {
            LOG.debug("Cannot drop the parts of a failed upload", e);
        }
    }
}
