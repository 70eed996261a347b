package io.sluice.server;

import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.engine.Failures;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A response that has not been sent yet. Its body is JSON unless its headers say otherwise. */
record Reply(
        HttpResponseStatus status,
        HttpHeaders headers,
        @Nullable Content body) {
    private static final Logger LOG = LoggerFactory.getLogger(Reply.class);

    /** Values are Sluice's own, but for links, which {@link Target#forLink} escapes. */
    private static final HttpHeadersFactory HEADERS =
            DefaultHttpHeadersFactory.headersFactory().withValidation(false);

    static HttpHeaders newHeaders() {
        return HEADERS.newHeaders();
    }

    static Reply of(HttpResponseStatus status, @Nullable Content body) {
        return new Reply(status, newHeaders(), body);
    }

    static Reply error(Throwable thrown) {
        Throwable failure = Failures.unwrap(thrown);
        if (failure instanceof SluiceException known) {
            if (known.code() == ErrorCode.INTERNAL) {
                LOG.error("A request failed", known);
            }
            return error(known.code(), known.getMessage());
        }
        LOG.error("A request failed", failure);
        return error(ErrorCode.INTERNAL, "Sluice failed on this request. Its log has the cause.");
    }

    static Reply error(ErrorCode code, String message) {
        Reply reply = of(
                HttpResponseStatus.valueOf(code.status()),
                Body.of(out -> out.raw("{\"error\":{\"code\":")
                        .string(code.name())
                        .raw(",\"message\":")
                        .string(message)
                        .raw(",\"status\":")
                        .number(code.status())
                        .raw("}}")));
        if (reply.status().equals(HttpResponseStatus.SERVICE_UNAVAILABLE)) {
            reply.headers().set(HttpHeaderNames.RETRY_AFTER, "1");
        } else if (code == ErrorCode.METHOD_NOT_ALLOWED) {
            reply.headers().set(HttpHeaderNames.ALLOW, "GET, HEAD");
        }
        return reply;
    }
}
