package io.sluice.server.observe;

import io.sluice.model.Threads;
import io.sluice.output.JsonBuffer;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes lines from any thread without waiting, and writes them in batches on a thread of its own. If the output cannot
 * keep up, lines are dropped, and a line in their place says how many.
 */
final class LogWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogWriter.class);

    /** For each of two buffers: one fills while the other is written. */
    static final int MAX_BYTES = 8 << 20;

    /** A batch is written once it is this large, while it is still in the processor's cache, or this old. */
    private static final int BATCH_BYTES = 256 << 10;

    private static final Duration BATCH_AGE = Duration.ofMillis(50);

    /** An output that nobody reads must not keep the process from ending. */
    private static final Duration LAST_WRITE = Duration.ofSeconds(2);

    private static final class Batch {
        private final JsonBuffer text = new JsonBuffer(0);
        private long lines;

        /** Those that found no room after its last line. */
        private long refused;
    }

    private final OutputStream out;
    private Batch filling = new Batch();
    private @Nullable Thread writer;
    private long dropped;
    private volatile boolean closed;

    LogWriter(OutputStream out) {
        this.out = out;
    }

    synchronized void add(byte[] line) {
        int before = filling.text.size();
        if (closed || filling.refused > 0 || before + line.length > MAX_BYTES) {
            filling.refused++;
            dropped++;
            return;
        }
        filling.text.raw(line, 0, line.length);
        filling.lines++;
        if (writer == null) {
            writer = Threads.named("log", Thread.NORM_PRIORITY).newThread(this::writeUntilClosed);
            writer.start();
        } else if (before == 0 || (before < BATCH_BYTES && filling.text.size() >= BATCH_BYTES)) {
            LockSupport.unpark(writer);
        }
    }

    /** The lines lost so far. */
    synchronized long dropped() {
        return dropped;
    }

    /** Writes what is left. Leaves the output open. */
    @Override
    public void close() {
        Thread running;
        synchronized (this) {
            closed = true;
            running = writer;
        }
        LockSupport.unpark(running);
        try {
            if (running != null && !running.join(LAST_WRITE)) {
                LOG.warn("The end of the request log is lost, as nothing reads it.");
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void writeUntilClosed() {
        Batch spare = new Batch();
        long unwritten = 0;
        while (awaitBatch()) {
            spare = swap(spare);
            unwritten = write(spare, unwritten);
            spare.text.clear();
            spare.lines = 0;
            spare.refused = 0;
        }
    }

    /** False once it is closed and empty. */
    private boolean awaitBatch() {
        while (!closed && waitingBytes() == 0) {
            LockSupport.park(this);
        }
        long due = System.nanoTime() + BATCH_AGE.toNanos();
        while (!closed && waitingBytes() < BATCH_BYTES && due - System.nanoTime() > 0) {
            LockSupport.parkNanos(this, due - System.nanoTime());
        }
        return waitingBytes() > 0;
    }

    /** {@code unwritten} lines were lost to failed writes just before. Gives that number anew. */
    private long write(Batch batch, long unwritten) {
        try {
            if (unwritten > 0) {
                out.write('\n'); // the failed write may have ended within a line
                out.write(new LogLine().dropped(unwritten));
            }
            out.write(batch.text.array(), 0, batch.text.size());
            if (batch.refused > 0) {
                out.write(new LogLine().dropped(batch.refused));
            }
            out.flush();
            return 0;
        } catch (IOException e) {
            if (unwritten == 0) {
                LOG.warn("The request log cannot be written ({}). Its lines are dropped until it can.", e.getMessage());
            }
            lose(batch.lines);
            return unwritten + batch.lines + batch.refused;
        }
    }

    private synchronized int waitingBytes() {
        return filling.text.size();
    }

    private synchronized Batch swap(Batch empty) {
        Batch full = filling;
        filling = empty;
        return full;
    }

    private synchronized void lose(long lines) {
        dropped += lines;
    }
}
