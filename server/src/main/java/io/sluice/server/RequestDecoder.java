package io.sluice.server;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;

/** Also tells a client that is partway through a request from one that is idle. */
final class RequestDecoder extends HttpRequestDecoder {
    /** The method and the version around a URL. */
    private static final int REQUEST_LINE_EXTRA = 32;

    private static final HttpDecoderConfig LIMITS = new HttpDecoderConfig()
            .setMaxInitialLineLength(Limits.URL_BYTES + Limits.CURSOR_BYTES + REQUEST_LINE_EXTRA)
            .setMaxHeaderSize(Limits.HEADER_BYTES);

    private boolean midRequest;

    RequestDecoder() {
        super(LIMITS);
    }

    boolean isMidRequest() {
        return midRequest;
    }

    @Override
    protected void decode(ChannelHandlerContext channel, ByteBuf input, List<Object> decoded) throws Exception {
        // Some clients end a body with a blank line, which starts nothing.
        midRequest = midRequest || input.forEachByte(next -> next == '\r' || next == '\n') >= 0;
        super.decode(channel, input, decoded);
        if (!decoded.isEmpty() && decoded.getLast() instanceof LastHttpContent) {
            midRequest = false;
        }
    }
}
