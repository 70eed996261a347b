package io.sluice.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Encodes any of the text formats. */
final class TextEncoder implements Encoder {
    /** Small enough for the text to be still in the processor's cache when it is sent. */
    private static final long RUN_BYTES = 768 << 10;

    private final RowText text;
    private boolean started;

    TextEncoder(RowText text) {
        this.text = text;
    }

    @Override
    public long runBytes() {
        return RUN_BYTES;
    }

    @Override
    public int bytesPerRow() {
        return text.bytesPerRow();
    }

    @Override
    public void start(OutputStream out) throws IOException {
        out.write(text.start().getBytes(UTF_8));
    }

    @Override
    public Part encode(List<Slice> run, JsonBuffer buffer) {
        boolean commas = text.commas();
        for (Slice slice : run) {
            JsonCells rows = text.rows().apply(slice.columns());
            for (int row = slice.from(); row < slice.to(); row++) {
                rows.write(row, commas ? buffer.raw(',') : buffer);
            }
        }
        return out -> {
            int from = commas && !started ? 1 : 0;
            started = true;
            out.write(buffer.array(), from, buffer.size() - from);
        };
    }

    @Override
    public void finish(OutputStream out) throws IOException {
        out.write(text.end().getBytes(UTF_8));
    }
}
