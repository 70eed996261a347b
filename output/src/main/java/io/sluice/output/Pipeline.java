package io.sluice.output;

import io.sluice.model.Threads;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.RowStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Cuts a stream of rows into runs, has idle cores encode them, and writes them in order. */
final class Pipeline {
    /** Bounds what one output holds when its reader is slow. */
    private static final int MAX_UNWRITTEN_RUNS = 3;

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** Shared, so that the runs being encoded are few however many outputs there are. */
    private static final Executor ENCODERS = new ThreadPoolExecutor(
            CORES,
            CORES,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1),
            Threads.named("encoders", Thread.MIN_PRIORITY),
            new ThreadPoolExecutor.CallerRunsPolicy());

    private record Pending(CompletableFuture<Encoder.Part> part, JsonBuffer buffer) {}

    private final Encoder encoder;
    private final OutputStream out;
    private final Queue<Pending> unwritten = new ArrayDeque<>();
    private final Queue<JsonBuffer> spare = new ArrayDeque<>();
    private List<Slice> run = new ArrayList<>();
    private long runBytes;

    private Pipeline(Encoder encoder, OutputStream out) {
        this.encoder = encoder;
        this.out = out;
    }

    static void run(Encoder encoder, RowStream rows, OutputStream out) throws IOException {
        Pipeline pipeline = new Pipeline(encoder, out);
        Batch batch = rows.next(); // first, so that a query which fails at once writes nothing
        encoder.start(out);
        for (; batch != null; batch = rows.next()) {
            pipeline.add(new Slice(batch.columns(), 0, batch.rows()));
        }
        pipeline.submit(Runnable::run);
        pipeline.writeAllBut(0);
        encoder.finish(out);
    }

    private void add(Slice slice) throws IOException {
        long bytes = slice.bytes() + (long) encoder.bytesPerRow() * slice.rows();
        if (bytes > encoder.runBytes() && slice.rows() > 1) {
            int middle = (slice.from() + slice.to()) >>> 1;
            add(new Slice(slice.columns(), slice.from(), middle));
            add(new Slice(slice.columns(), middle, slice.to()));
        } else if (slice.rows() > 0) {
            if (runBytes + bytes > encoder.runBytes()) {
                submit(ENCODERS);
                writeAllBut(MAX_UNWRITTEN_RUNS - 1);
            }
            run.add(slice);
            runBytes += bytes;
        }
    }

    private void submit(Executor executor) {
        List<Slice> slices = run;
        if (!slices.isEmpty()) {
            JsonBuffer buffer = spare.isEmpty() ? new JsonBuffer(4096) : spare.remove();
            buffer.clear();
            unwritten.add(
                    new Pending(CompletableFuture.supplyAsync(() -> encoder.encode(slices, buffer), executor), buffer));
            run = new ArrayList<>();
            runBytes = 0;
        }
    }

    /** Writes the runs that are ready, and waits for others until only so many are left. */
    private void writeAllBut(int left) throws IOException {
        while (unwritten.size() > left
                || (!unwritten.isEmpty() && unwritten.element().part().isDone())) {
            Pending next = unwritten.remove();
            Threads.await(next.part()).writeTo(out);
            spare.add(next.buffer());
        }
    }
}
