package io.sluice.engine.sql;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.RowStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that a thread of their own produces, a little ahead of their reader. */
final class Handoff implements RowStream {
    private static final long MAX_AHEAD_BYTES = 4 << 20;

    /** Not virtual: a query keeps its thread in native code. */
    private static final ThreadFactory PRODUCERS = Threads.named("stream-scans", Thread.MIN_PRIORITY);

    private final Cancellation cancellation;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Queue<Batch> ready = new ArrayDeque<>();
    private long readyBytes;
    private boolean ended;
    private @Nullable RuntimeException failure;

    private Handoff(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    /** {@code producer} is given where to put its batches, and what tells it to stop. */
    static RowStream from(BiConsumer<Consumer<Batch>, Cancellation> producer, Cancellation cancellation) {
        Handoff rows = new Handoff(cancellation.child());
        rows.cancellation.onCancel(() -> rows.when(() -> true, () -> {}));
        PRODUCERS.newThread(() -> rows.produce(producer)).start();
        return rows;
    }

    private void produce(BiConsumer<Consumer<Batch>, Cancellation> producer) {
        try {
            producer.accept(this::put, cancellation);
        } catch (RuntimeException | Error e) {
            failure = e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        } finally {
            when(() -> true, () -> ended = true);
        }
    }

    private void put(Batch batch) {
        when(() -> readyBytes < MAX_AHEAD_BYTES || cancellation.isCancelled(), () -> {
            cancellation.check();
            ready.add(batch);
            readyBytes += size(batch);
        });
    }

    @Override
    public @Nullable Batch next() {
        lock.lock();
        try {
            when(() -> !ready.isEmpty() || ended || cancellation.isCancelled(), cancellation::check);
            Batch batch = ready.poll();
            if (batch != null) {
                readyBytes -= size(batch);
            } else if (failure != null) {
                throw failure;
            }
            return batch;
        } finally {
            lock.unlock();
        }
    }

    /** Returns once the producer has let go of its query and files. */
    @Override
    public void close() {
        cancellation.cancel(new SluiceException(ErrorCode.CANCELLED, "The rows are no longer wanted."));
        when(() -> ended, ready::clear);
    }

    /** Never zero, since rows may have no columns. */
    private static long size(Batch batch) {
        return batch.rows() + batch.retainedBytes();
    }

    private void when(BooleanSupplier possible, Runnable change) {
        lock.lock();
        try {
            while (!possible.getAsBoolean()) {
                changed.awaitUninterruptibly();
            }
            change.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
