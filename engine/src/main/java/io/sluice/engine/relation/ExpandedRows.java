package io.sluice.engine.relation;

import io.sluice.model.batch.Batch;
import io.sluice.model.batch.RowStream;
import io.sluice.model.batch.Vectors;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expands a stream, many rows at a time. */
final class ExpandedRows implements RowStream {
    private static final int MAX_ROWS = 65_536;
    private static final long MAX_BYTES = 8 << 20;

    private final ExpandedPlan plan;
    private final RowStream source;
    private final Deque<Batch> waiting = new ArrayDeque<>();
    private final Deque<Batch> expanded = new ArrayDeque<>();
    private boolean ended;

    /** Falls when rows have too many related ones, and recovers slowly, as each failure wastes a query. */
    private int rowsAtOnce = MAX_ROWS;

    ExpandedRows(ExpandedPlan plan, RowStream source) {
        this.plan = plan;
        this.source = source;
    }

    @Override
    public @Nullable Batch next() {
        while (expanded.isEmpty()) {
            List<Batch> rows = take();
            if (rows.isEmpty()) {
                return null;
            }
            try {
                expanded.addAll(plan.expand(rows));
                rowsAtOnce = Math.min(MAX_ROWS, rowsAtOnce + rowsAtOnce / 8 + 1);
            } catch (TooManyRelated e) {
                int count = rows.stream().mapToInt(Batch::rows).sum();
                if (count == 1) {
                    throw e;
                }
                rowsAtOnce = Math.max(1, count / 4);
                rows.reversed().forEach(waiting::push);
            }
        }
        return expanded.remove();
    }

    @Override
    public void close() {
        source.close();
    }

    private List<Batch> take() {
        List<Batch> rows = new ArrayList<>();
        long bytes = 0;
        for (int room = rowsAtOnce; room > 0 && bytes < MAX_BYTES && hasWaiting(); ) {
            Batch batch = waiting.pop();
            if (batch.rows() > room) {
                waiting.push(Vectors.slice(batch, room, batch.rows()));
                batch = Vectors.slice(batch, 0, room);
            }
            rows.add(batch);
            room -= batch.rows();
            bytes += batch.retainedBytes();
        }
        return rows;
    }

    private boolean hasWaiting() {
        while (waiting.isEmpty() && !ended) {
            Batch batch = source.next();
            ended = batch == null;
            if (batch != null && batch.rows() > 0) {
                waiting.add(batch);
            }
        }
        return !waiting.isEmpty();
    }
}
