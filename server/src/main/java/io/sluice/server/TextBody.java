package io.sluice.server;

import io.sluice.model.batch.Page;
import io.sluice.output.JsonBuffer;
import io.sluice.output.JsonRows;
import io.sluice.output.RowText;

/** A whole result that is all in one page, in a text format. */
final class TextBody implements Body {
    private final RowText text;
    private final Page.Batches batches;
    private final JsonRows rows;
    private boolean started;

    TextBody(RowText text, Page.Batches batches) {
        this.text = text;
        this.batches = batches;
        rows = new JsonRows(text, batches);
    }

    @Override
    public boolean writeSome(JsonBuffer out, int enough) {
        if (!started) {
            out.raw(text.start());
            started = true;
        }
        boolean complete = rows.writeSome(out, enough);
        if (complete) {
            out.raw(text.end());
        }
        return complete;
    }

    @Override
    public long retainedBytes() {
        return batches.retainedBytes();
    }
}
