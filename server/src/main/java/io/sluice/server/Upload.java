package io.sluice.server;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Gathers a request's body. Until it is wanted, that is only what came in one read with the head. */
final class Upload {
    /** A body may hold this much without a share of the budget, as headers do. */
    private static final int FREE_BYTES = 16 << 10;

    private final Channel channel;
    private final HttpRequest request;
    private final StreamingBudget budget;
    private final ByteBuf body = Unpooled.buffer(0);
    private final CompletableFuture<ByteBuffer> whole = new CompletableFuture<>();
    private StreamingBudget.@Nullable Share share;
    private boolean wanted;

    Upload(Channel channel, HttpRequest request, StreamingBudget budget) {
        this.channel = channel;
        this.request = request;
        this.budget = budget;
        if (HttpUtil.getContentLength(request, 0L) > Limits.BODY_BYTES) {
            fail(tooLarge());
        }
    }

    /** Lets the client send the rest. Only for the request whose turn it is. */
    CompletableFuture<ByteBuffer> read() {
        if (!whole.isDone() && !wanted) {
            wanted = true;
            channel.config().setAutoRead(true);
            if (HttpUtil.is100ContinueExpected(request)) {
                var _ = channel.writeAndFlush(
                        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE),
                        channel.voidPromise());
            }
        }
        return whole;
    }

    boolean isWanted() {
        return wanted;
    }

    boolean isComplete() {
        return whole.state() == Future.State.SUCCESS;
    }

    void add(HttpContent content) {
        if (whole.isDone()) {
            return;
        }
        int length = body.readableBytes() + content.content().readableBytes();
        try {
            if (content.decoderResult().isFailure()) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY, "The body is not valid HTTP. Check its length and its chunks.");
            }
            if (length > Limits.BODY_BYTES) {
                throw tooLarge();
            }
            if (length > FREE_BYTES && share == null) {
                share = budget.take(
                        HttpUtil.getContentLength(request, (long) Limits.BODY_BYTES),
                        null,
                        () -> channel.eventLoop().execute(() -> fail(tooSlow())));
            }
        } catch (SluiceException e) {
            fail(e);
            return;
        }
        body.writeBytes(content.content());
        if (content instanceof LastHttpContent) {
            releaseShare();
            whole.complete(body.nioBuffer());
        }
    }

    /** Does nothing to a body that is complete. */
    void fail(SluiceException reason) {
        releaseShare();
        whole.completeExceptionally(reason);
    }

    private void releaseShare() {
        if (share != null) {
            share.close();
        }
    }

    private static SluiceException tooLarge() {
        return new SluiceException(
                ErrorCode.BODY_TOO_LARGE,
                "The request's body is over the limit of " + Limits.BODY_BYTES + " bytes. Split the query up.");
    }

    private static SluiceException tooSlow() {
        return new SluiceException(
                ErrorCode.REQUEST_TIMEOUT, "The body came too slowly, and others needed the memory. Send it again.");
    }
}
