package io.sluice.server;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.RowStream;
import io.sluice.model.type.Field;
import io.sluice.output.Rendering;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes results on workers. A reply is ready with its first piece, so a result that fails before then is an ordinary
 * error, and a short one has a length.
 */
final class Streamer {
    /** One for the process, as the heap is. */
    static final Streamer SHARED = new Streamer(Limits.DEFAULT);

    private static final int MAX_LONG_STREAMS = 32;

    /** More than the long streams, so that short results never wait for a slow client. */
    private static final int THREADS = MAX_LONG_STREAMS + 8;

    private static final int MAX_WAITING = 1024;
    private static final int PIECE_BYTES = 256 << 10;

    /** A result is long once it has more than a piece of output, or this much input. */
    private static final int SHORT_INPUT_BYTES = 2 << 20;

    /** Results that clients read at once take turns in the budget, rather than being refused. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** A result may hold this much without a share while it waits for a worker. */
    private static final int FREE_BYTES = 32 << 10;

    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(MAX_WAITING),
            Threads.named("streams", Thread.MIN_PRIORITY));
    private final StreamingBudget budget;

    /** For the rows of results that have no share of the budget yet. */
    private final StreamingBudget waiting;

    private final long leastShare;

    Streamer(Limits limits) {
        budget = new StreamingBudget(limits);
        waiting = new StreamingBudget(limits);
        leastShare = limits.streamingBytes() / MAX_LONG_STREAMS;
        workers.allowCoreThreadTimeOut(true);
    }

    /**
     * Takes over the rows, which the call's cancellation must stop.
     *
     * @param heldBytes the heap that the rows hold already
     */
    CompletableFuture<Reply> stream(
            Call call, HttpHeaders headers, Rendering rendering, List<Field> columns, RowStream rows, long heldBytes) {
        // Parquet and xlsx are compressed already, and Arrow is asked for by those who want speed.
        boolean gzip =
                Negotiation.acceptsGzip(call.headers()) && rendering.format().isText();
        if (gzip) {
            headers.add(HttpHeaderNames.CONTENT_ENCODING, HttpHeaderValues.GZIP);
        }
        Job job = new Job(headers, Math.max(leastShare, Math.max(heldBytes, rendering.workingBytes())), call);
        try {
            if (heldBytes > FREE_BYTES) {
                job.place = waiting.take(heldBytes, call.owner(), () -> 0, () -> {}, Duration.ZERO);
            }
            workers.execute(() -> job.run(rendering, columns, rows, gzip));
        } catch (RejectedExecutionException | SluiceException _) {
            job.releaseShares();
            SluiceException refusal = new SluiceException(
                    ErrorCode.OVERLOADED,
                    "The limit of " + MAX_WAITING
                            + " waiting results, or of their memory, is reached. Try again shortly.");
            call.cancellation().cancel(refusal);
            rows.close();
            throw refusal;
        }
        return job.reply;
    }

    /** One result, and the stream that its bytes are written to. */
    private final class Job extends OutputStream {
        final CompletableFuture<Reply> reply = new CompletableFuture<>();
        private final HttpHeaders headers;
        private final long shareBytes;
        private final @Nullable String owner;
        private final Cancellation cancellation;
        private final Pipe pipe = new Pipe();
        private ByteBuf piece = Unpooled.EMPTY_BUFFER;
        private StreamingBudget.@Nullable Share place;
        private StreamingBudget.@Nullable Share share;

        Job(HttpHeaders headers, long shareBytes, Call call) {
            this.headers = headers;
            this.shareBytes = shareBytes;
            owner = call.owner();
            cancellation = call.cancellation();
        }

        void run(Rendering rendering, List<Field> columns, RowStream rows, boolean gzip) {
            Cancellation.Registration stop = cancellation.onCancel(() -> pipe.fail(cancellation.reason()));
            try {
                piece = ByteBufAllocator.DEFAULT.directBuffer();
                try (stop;
                        RowStream metered = metered(rows)) {
                    OutputStream out = gzip ? Gzip.around(this) : this;
                    rendering.write(columns, metered, out);
                    out.close(); // only now, since gzip's trailer says that the body is complete
                }
                releaseShares();
                send(true);
            } catch (IOException | RuntimeException | Error e) {
                releaseShares();
                pipe.fail(e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e));
                reply.completeExceptionally(e);
            } finally {
                piece.release();
            }
        }

        private RowStream metered(RowStream rows) {
            return new RowStream() {
                private long bytes;

                @Override
                public @Nullable Batch next() {
                    cancellation.check();
                    Batch batch = rows.next();
                    if (batch != null && share == null) {
                        bytes += batch.retainedBytes();
                        if (bytes > SHORT_INPUT_BYTES) {
                            takeShare();
                        }
                    }
                    return batch;
                }

                @Override
                public void close() {
                    rows.close();
                }
            };
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            for (int done = 0; done < length; ) {
                if (piece.readableBytes() == PIECE_BYTES) {
                    takeShare();
                    send(false);
                    piece = ByteBufAllocator.DEFAULT.directBuffer(PIECE_BYTES);
                }
                int count = Math.min(length - done, PIECE_BYTES - piece.readableBytes());
                piece.writeBytes(bytes, from + done, count);
                done += count;
            }
        }

        private void send(boolean last) {
            ByteBuf full = piece;
            piece = Unpooled.EMPTY_BUFFER;
            pipe.put(new Pipe.Piece(full, last));
            if (!reply.isDone()) {
                reply.complete(new Reply(HttpResponseStatus.OK, headers, pipe));
            }
        }

        private void takeShare() {
            if (share == null) {
                share = budget.take(
                        shareBytes,
                        owner,
                        pipe::heldUpNanos,
                        () -> pipe.fail(new SluiceException(
                                ErrorCode.OVERLOADED, "Its client read too slowly, and others needed the memory.")),
                        PATIENCE);
                leavePlace();
            }
        }

        private void leavePlace() {
            if (place != null) {
                place.close();
            }
        }

        private void releaseShares() {
            leavePlace();
            if (share != null) {
                share.close();
            }
        }
    }
}
