package io.sluice.output;

import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.Vector;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a page's rows as text, without what goes before and after them, a piece at a time. */
public final class JsonRows {
    private final Function<List<Vector>, JsonCells> text;
    private final boolean commas;
    private final Page.Batches batches;
    private @Nullable JsonCells cells;
    private int row;
    private int rows;
    private boolean started;

    /** As the elements of a JSON array. */
    public JsonRows(JsonObjects objects, Page.Batches batches) {
        this(objects::cells, true, batches);
    }

    public JsonRows(RowText text, Page.Batches batches) {
        this(text.rows(), text.commas(), batches);
    }

    private JsonRows(Function<List<Vector>, JsonCells> text, boolean commas, Page.Batches batches) {
        this.text = text;
        this.commas = commas;
        this.batches = batches;
    }

    /** Appends rows until the buffer holds at least {@code enough} bytes, and says whether all rows are written. */
    public boolean writeSome(JsonBuffer out, int enough) {
        while (out.size() < enough) {
            JsonCells current = cells;
            if (current == null || row == rows) {
                Batch batch = batches.next();
                if (batch == null) {
                    return true;
                }
                cells = text.apply(batch.columns());
                row = 0;
                rows = batch.rows();
            } else {
                current.write(row++, started && commas ? out.raw(',') : out);
                started = true;
            }
        }
        return false;
    }
}
