package io.sluice.engine.relation;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import java.util.ArrayList;
import java.util.List;

/** The related rows of some rows are more than may be held at once. Those of fewer rows may not be. */
final class TooManyRelated extends SluiceException {
    static final int MAX_ROWS = 100_000;
    static final long MAX_BYTES = 32 << 20;

    private static final long serialVersionUID = 1;

    TooManyRelated() {
        super(
                ErrorCode.LIMIT_EXCEEDED,
                "What $expand adds to one row is over the limit of " + MAX_ROWS + " related rows or "
                        + (MAX_BYTES >> 20)
                        + " MB. Give the relation a $top, $filter or $select, as in lines($top=10), or query its table.");
    }

    /** All of a page's batches, unless they are too large. */
    static List<Batch> gather(Page page, long maxBytes) {
        List<Batch> batches = new ArrayList<>(2);
        long bytes = 0;
        for (Batch batch = page.batches().next();
                batch != null;
                batch = page.batches().next()) {
            batches.add(batch);
            bytes += batch.retainedBytes();
            if (bytes > maxBytes) {
                throw new TooManyRelated();
            }
        }
        return batches;
    }
}
