package io.sluice.server;

import io.sluice.output.JsonBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Compresses one body, a piece at a time, at the level that costs least. */
final class Gzip implements AutoCloseable {
    private final ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    private final GZIPOutputStream stream;

    Gzip() {
        try {
            stream = around(compressed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static GZIPOutputStream around(OutputStream out) throws IOException {
        return new GZIPOutputStream(out, 1 << 14) {
            {
                def.setLevel(Deflater.BEST_SPEED);
            }
        };
    }

    /** The output so far, which may be empty. */
    byte[] compress(JsonBuffer piece, boolean last) {
        try {
            stream.write(piece.array(), 0, piece.size());
            if (last) {
                stream.finish();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] output = compressed.toByteArray();
        compressed.reset();
        return output;
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
