package io.sluice.server;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers the body of a POST to {@code /sql}. */
final class Upload implements AutoCloseable {
    /** A body may hold this much without a share of the budget, as headers do. */
    private static final int FREE_BYTES = 16 << 10;

    private final HttpRequest request;
    private final StreamingBudget budget;
    private final Runnable abort;
    private final ByteBuf body = Unpooled.buffer(0);
    private StreamingBudget.@Nullable Share share;
    private boolean invited;

    /** {@code abort} is as in {@link StreamingBudget#take}. */
    Upload(HttpRequest request, StreamingBudget budget, Runnable abort) {
        this.request = request;
        this.budget = budget;
        this.abort = abort;
        invited = !HttpUtil.is100ContinueExpected(request);
    }

    /** Elsewhere a body is refused without being read. */
    static boolean isNeeded(HttpRequest request) {
        return request.method().equals(HttpMethod.POST)
                && request.uri().startsWith("/sql")
                && request.decoderResult().isSuccess()
                && Framing.hasBody(request);
    }

    /** Tells a client that waits for leave to send its body. Only for when no response is under way. */
    void invite(ChannelHandlerContext channel) {
        if (!invited) {
            invited = true;
            var _ = channel.writeAndFlush(
                    new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE),
                    channel.voidPromise());
        }
    }

    /** Takes the request's next message. Gives the request once it is whole, or is known to be at fault. */
    Optional<HttpRequest> add(Object message) {
        try {
            if (!(message instanceof HttpContent content)) {
                requireRoomFor(HttpUtil.getContentLength(request, 0L));
                return Optional.empty();
            }
            if (content.decoderResult().isFailure()) {
                return refused(content.decoderResult());
            }
            int length = body.readableBytes() + content.content().readableBytes();
            requireRoomFor(length);
            if (length > FREE_BYTES && share == null) {
                share = budget.take(HttpUtil.getContentLength(request, (long) Limits.BODY_BYTES), abort);
            }
            body.writeBytes(content.content());
            return content instanceof LastHttpContent ? Optional.of(whole()) : Optional.empty();
        } catch (SluiceException e) {
            return refused(DecoderResult.failure(e));
        }
    }

    private HttpRequest whole() {
        return new DefaultFullHttpRequest(
                request.protocolVersion(),
                request.method(),
                request.uri(),
                Unpooled.wrappedBuffer(ByteBufUtil.getBytes(body)),
                request.headers(),
                EmptyHttpHeaders.INSTANCE);
    }

    private Optional<HttpRequest> refused(DecoderResult fault) {
        request.setDecoderResult(fault);
        return Optional.of(request);
    }

    private static void requireRoomFor(long bytes) {
        if (bytes > Limits.BODY_BYTES) {
            throw new SluiceException(
                    ErrorCode.BODY_TOO_LARGE,
                    "The request's body is over the limit of " + Limits.BODY_BYTES + " bytes. Split the query up.");
        }
    }

    @Override
    public void close() {
        if (share != null) {
            share.close();
        }
    }
}
