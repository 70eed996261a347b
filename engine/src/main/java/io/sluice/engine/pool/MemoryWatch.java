package io.sluice.engine.pool;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stops statements when the process outgrows its memory, since DuckDB does not count the text and lists that
 * expressions make. Nothing tells whose memory it is, so all that ran while it grew are stopped. Safe for concurrent use.
 */
final class MemoryWatch implements AutoCloseable {
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final Pattern RESIDENT = Pattern.compile("RssAnon:\\s*(\\d+) kB");
    private static final long PERIOD_MILLIS = 20;

    /** For the JVM, the index's database and the copying of a hot table. */
    private static final long OTHER_BYTES =
            Math.min(1L << 30, Runtime.getRuntime().maxMemory());

    /** Freed memory can stay with the process, and must not stop statements that add little to it. */
    private static final long HARMLESS_GROWTH_BYTES = 64L << 20;

    private final long ceilingBytes;
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Threads.named("memory", Thread.NORM_PRIORITY));

    // The last measurement, which all statements share. Only the timer's thread uses it.
    private long measuredAt = System.nanoTime();
    private long measuredBytes;

    MemoryWatch(long sqlMemoryBytes) {
        ceilingBytes = sqlMemoryBytes + sqlMemoryBytes / 4 + OTHER_BYTES;
        timer.setRemoveOnCancelPolicy(true);
        timer.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    Cancellation.Registration watch(Cancellation statement) {
        Runnable check = new Runnable() {
            private long leastBytes = Long.MAX_VALUE;

            @Override
            public void run() {
                long bytes = recentBytes();
                leastBytes = Math.min(leastBytes, bytes);
                if (bytes > ceilingBytes && bytes - leastBytes > HARMLESS_GROWTH_BYTES) {
                    statement.cancel(new SluiceException(
                            ErrorCode.OVERLOADED,
                            "The SQL was stopped, as the running statements took too much memory."
                                    + " Try again, make shorter texts and lists, or raise limits.sql_memory."));
                }
            }
        };
        ScheduledFuture<?> checks =
                timer.scheduleWithFixedDelay(check, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
        return () -> checks.cancel(false);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private long recentBytes() {
        long now = System.nanoTime();
        if (now - measuredAt >= TimeUnit.MILLISECONDS.toNanos(PERIOD_MILLIS / 2)) {
            measuredAt = now;
            measuredBytes = bytesBesideHeap();
        }
        return measuredBytes;
    }

    /** Without mapped files, which the system can drop. Only Linux tells; elsewhere it is 0. */
    private static long bytesBesideHeap() {
        try {
            Matcher resident = RESIDENT.matcher(Files.readString(STATUS, StandardCharsets.ISO_8859_1));
            return resident.find()
                    ? Long.parseLong(resident.group(1)) * 1024
                            - Runtime.getRuntime().totalMemory()
                    : 0;
        } catch (IOException _) {
            return 0;
        }
    }
}
