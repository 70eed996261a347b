package io.sluice.storage.remote;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.Tally;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.ReplacedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The download of one range of one version of an object. Where a stream is cut or short, it goes on from there. */
final class Transfer {
    private static final int BUFFER_BYTES = 64 * 1024;

    /** Takes bytes in order, with their offset in the object. */
    interface Sink {
        void accept(long offset, ByteBuffer bytes) throws IOException;
    }

    private final Location location;
    private final Sink sink;
    private final Cancellation cancellation;
    private @Nullable String version;
    private @Nullable ObjectInfo object;
    private long position;
    private long end;

    /** Without a version, it is the one that the first call finds. */
    Transfer(
            Location location,
            @Nullable String version,
            long offset,
            long length,
            Sink sink,
            Cancellation cancellation) {
        this.location = location;
        this.version = version;
        this.position = offset;
        this.end = offset + length;
        this.sink = sink;
        this.cancellation = cancellation;
    }

    /** Returns once all of the range that the object has was handed over. */
    ObjectInfo run() throws IOException {
        do {
            if (!location.calls().make(location.path(), cancellation, this::advance)) {
                throw new ReplacedException(location.path());
            }
        } while (position < end);
        return location.describe(requireNonNull(object));
    }

    /** One call, which fails only if it gets nowhere. False if it finds another version. */
    private boolean advance(Container container) throws IOException {
        long start = position;
        Container.Download download = container.read(location.key(), start, end - start);
        try (InputStream in = download.bytes()) {
            ObjectInfo found = download.object();
            if (version != null && !version.equals(found.version())) {
                return false;
            }
            object = found;
            version = found.version();
            end = Math.max(start, Math.min(end, found.size()));
            drain(in);
        }
        if (position == start && position < end) {
            throw new TransientFailure("a download ended early", Duration.ZERO);
        }
        return true;
    }

    private void drain(InputStream in) throws IOException {
        byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, end - position) + 1];
        while (true) {
            cancellation.check();
            int count;
            try {
                // Reading on to the stream's end lets its connection be used again.
                count = in.read(buffer);
            } catch (IOException cut) {
                return;
            }
            if (count < 0 || position == end) {
                return;
            }
            int wanted = (int) Math.min(count, end - position);
            sink.accept(position, ByteBuffer.wrap(buffer, 0, wanted));
            position += wanted;
            location.calls().progress().arrived(wanted);
            Tally.REMOTE_BYTES.add(wanted);
            cancellation.effort().add(Effort.Count.REMOTE_BYTES, wanted);
        }
    }
}
