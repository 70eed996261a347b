package io.sluice.server;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import io.netty.util.concurrent.FastThreadLocal;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.output.JsonBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends one reply, in pieces that each keep the event loop for about a tenth of a millisecond. */
final class Transfer implements AutoCloseable {
    private static final int PIECE_BYTES = 128 * 1024;
    private static final int GZIP_PIECE_BYTES = 16 * 1024;
    private static final int MIN_GZIP_BYTES = 1024;

    /** What a stalled client can leave in the channel's buffers and the compressor. */
    private static final int BUFFER_BYTES = 2 * PIECE_BYTES;

    private static final AsciiString SNIFFING = AsciiString.cached("x-content-type-options");
    private static final AsciiString NOSNIFF = AsciiString.cached("nosniff");

    @SuppressWarnings("StaticAssignmentOfThrowable") // a reason to cancel with, needed by every request
    private static final SluiceException ENDED = new SluiceException(ErrorCode.CANCELLED, "The response has ended.");

    private static final FastThreadLocal<JsonBuffer> BUFFER = new FastThreadLocal<>() {
        @Override
        protected JsonBuffer initialValue() {
            return new JsonBuffer(2 * PIECE_BYTES);
        }
    };

    private record Stamp(long second, AsciiString text) {}

    private static volatile Stamp date = new Stamp(0, AsciiString.EMPTY_STRING);

    private final Channel channel;
    private final Call call;
    private final HttpRequest request;
    private final StreamingBudget budget;
    private final boolean acceptsGzip;
    private Reply reply;
    private boolean keepAlive;
    private boolean started;
    private boolean finished;
    private StreamingBudget.@Nullable Share share;
    private @Nullable Gzip gzip;

    /** {@code outcome} is done. The call is cancelled once it is sent or aborted, so that all it holds is let go. */
    Transfer(Channel channel, Call call, CompletableFuture<Reply> outcome, StreamingBudget budget) {
        this.channel = channel;
        this.call = call;
        request = call.http();
        reply = outcome.isCompletedExceptionally()
                ? outcome.exceptionally(this::error).join()
                : outcome.resultNow();
        this.budget = budget;
        acceptsGzip = Negotiation.acceptsGzip(request.headers());
        keepAlive = call.isRead() && HttpUtil.isKeepAlive(request);
    }

    boolean isStarted() {
        return started;
    }

    /** Has it say that the connection closes, unless it has already said otherwise. */
    void makeLast() {
        keepAlive &= started;
    }

    boolean keepsAlive() {
        return keepAlive;
    }

    /** What a worker makes the body through, if one does. It must be ready before each piece is sent. */
    @Nullable
    Pipe pipe() {
        return reply.body() instanceof Pipe pipe ? pipe : null;
    }

    /** Sends the next piece, and says whether it was the last. Throws only once the status has been sent. */
    boolean sendPiece() {
        SluiceException revocation = call.revocation();
        if (revocation != null && !started) {
            closePipe();
            reply = error(revocation);
        }
        if (reply.body() instanceof Pipe pipe) {
            Pipe.Piece next = pipe.take();
            return started ? sendMore(next.bytes(), next.last()) : sendFirst(next.bytes(), next.last());
        }
        JsonBuffer piece = BUFFER.get();
        try {
            return started ? sendMore(piece) : sendFirst(piece);
        } finally {
            if (piece.array().length > 8 * PIECE_BYTES) { // one huge row should not pin its room for good
                BUFFER.remove();
            }
        }
    }

    private boolean sendFirst(JsonBuffer piece) {
        boolean complete;
        try {
            complete = fill(piece);
            if (!complete && !isHead() && reply.body() instanceof Body body) {
                share = budget.take(
                        BUFFER_BYTES + body.retainedBytes(),
                        call.owner(),
                        () -> channel.eventLoop().execute(this::makeWay));
            }
        } catch (RuntimeException e) {
            reply = error(e);
            complete = fill(piece);
        }
        if (acceptsGzip && piece.size() >= MIN_GZIP_BYTES) {
            gzip = new Gzip();
            reply.headers().add(HttpHeaderNames.CONTENT_ENCODING, HttpHeaderValues.GZIP);
        }
        return sendFirst(encode(piece, complete), complete);
    }

    private Reply error(Throwable failure) {
        call.exchange().failed(failure);
        return Reply.error(failure);
    }

    private boolean isHead() {
        return request.method().equals(HttpMethod.HEAD);
    }

    private boolean sendFirst(ByteBuf content, boolean complete) {
        boolean head = isHead();
        started = true;
        HttpHeaders headers = reply.headers().add(HttpHeaderNames.DATE, today());
        call.commonHeaders().add(request.headers(), headers);
        call.exchange().respond(reply.status(), headers);
        boolean chunks = request.protocolVersion().isKeepAliveDefault();
        if (reply.body() != null) {
            if (!headers.contains(HttpHeaderNames.CONTENT_TYPE)) {
                headers.add(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON);
            }
            headers.add(SNIFFING, NOSNIFF);
            if (complete) {
                headers.addInt(HttpHeaderNames.CONTENT_LENGTH, content.readableBytes());
            } else if (chunks && !head) {
                headers.add(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
            }
        }
        keepAlive &= complete || chunks;
        if (!keepAlive || !chunks) {
            headers.add(HttpHeaderNames.CONNECTION, keepAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE);
        }
        if (head) {
            content.clear();
        }
        if (complete || head) {
            send(new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, reply.status(), content, headers, EmptyHttpHeaders.INSTANCE));
            return true;
        }
        var _ = channel.write(
                new DefaultHttpResponse(HttpVersion.HTTP_1_1, reply.status(), headers), channel.voidPromise());
        send(new DefaultHttpContent(content));
        return false;
    }

    private boolean sendMore(JsonBuffer piece) {
        boolean complete = fill(piece);
        return sendMore(encode(piece, complete), complete);
    }

    private boolean sendMore(ByteBuf content, boolean complete) {
        send(
                complete
                        ? new DefaultLastHttpContent(content, EmptyHttpHeaders.INSTANCE)
                        : new DefaultHttpContent(content));
        return complete;
    }

    private boolean fill(JsonBuffer piece) {
        piece.clear();
        return !(reply.body() instanceof Body body)
                || body.writeSome(piece, acceptsGzip ? GZIP_PIECE_BYTES : PIECE_BYTES);
    }

    private ByteBuf encode(JsonBuffer piece, boolean last) {
        return gzip != null
                ? Unpooled.wrappedBuffer(gzip.compress(piece, last))
                : channel.alloc().directBuffer(piece.size()).writeBytes(piece.array(), 0, piece.size());
    }

    private void send(HttpContent message) {
        call.exchange().sent(message.content().readableBytes());
        if (message instanceof LastHttpContent) {
            finished = true;
            call.releasePermit();
        }
        var _ = channel.writeAndFlush(message, channel.voidPromise());
    }

    private void makeWay() {
        if (share != null) { // else it has just finished, and the connection has moved on
            call.exchange().failed(ErrorCode.OVERLOADED);
            Hangup.abort(channel);
        }
    }

    private static AsciiString today() {
        long second = System.currentTimeMillis() / 1000;
        Stamp stamp = date;
        if (stamp.second() != second) {
            // Netty's formatter loads a locale's calendar, which the first answer would wait for.
            // The JDK's leaves out the day's leading zero, which HTTP requires.
            String text = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                    Instant.ofEpochSecond(second).atOffset(ZoneOffset.UTC));
            stamp = new Stamp(second, new AsciiString(text.replaceFirst(", (\\d) ", ", 0$1 ")));
            date = stamp;
        }
        return stamp.text();
    }

    @Override
    public void close() {
        if (share != null) {
            share.close();
            share = null;
        }
        if (gzip != null) {
            gzip.close();
        }
        closePipe();
        call.exchange().end(!finished);
        call.cancel(ENDED);
    }

    private void closePipe() {
        if (reply.body() instanceof Pipe pipe) {
            pipe.close(ENDED);
        }
    }
}
