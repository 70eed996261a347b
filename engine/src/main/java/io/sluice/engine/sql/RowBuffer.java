package io.sluice.engine.sql;

import io.sluice.model.batch.Batch;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.Page;
import io.sluice.model.plan.Resume;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.Window;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Gathers batches until it has enough rows, or too many bytes. */
final class RowBuffer extends RowSink {
    private final long maxBytes;
    private final List<Batch> batches = new ArrayList<>();
    private long bytes;

    RowBuffer(long maxRows, long maxBytes) {
        super(maxRows);
        this.maxBytes = maxBytes;
    }

    /** The types of a query that gives these columns and then one BIGINT. */
    static List<DataType> types(List<Scalar> columns) {
        return Stream.concat(columns.stream().map(Scalar::type), Stream.of(Primitive.INT64))
                .toList();
    }

    /** The one number that a query gives. */
    static long number(Consumer<RowBuffer> query) {
        RowBuffer result = new RowBuffer(1, Long.MAX_VALUE);
        query.accept(result);
        return ((LongVector) result.batches().get(0).columns().get(0)).values()[0];
    }

    List<Batch> batches() {
        return batches;
    }

    /** Being over the bytes takes two rows: one for the page, and one to show that another page follows. */
    @Override
    boolean isFull() {
        return super.isFull() || (bytes > maxBytes && rows() > 1);
    }

    @Override
    void add(Batch batch) {
        batches.add(batch);
        bytes += batch.retainedBytes();
    }

    /** The window's page, from a buffer that was to hold {@link Window#fetch()} rows. */
    Page toPage(Window window, OptionalLong count) {
        int pageRows = (int) Math.min(window.limit(), isFull() && wanted() > 0 ? rows() - 1 : rows());
        List<Batch> page = new ArrayList<>(batches.size());
        long lastPosition = 0;
        int left = pageRows;
        for (Batch batch : batches) {
            int taken = Math.min(left, batch.rows());
            if (taken > 0) {
                int positions = batch.columns().size() - 1;
                page.add(new Batch(taken, batch.columns().subList(0, positions)));
                lastPosition = ((LongVector) batch.columns().get(positions)).values()[taken - 1];
                left -= taken;
            }
        }
        Optional<Resume> next =
                rows() > pageRows ? Optional.of(window.resume(pageRows, lastPosition)) : Optional.empty();
        return new Page(pageRows, Page.Batches.of(page), count, next);
    }
}
