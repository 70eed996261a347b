package io.sluice.server;

import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.engine.Failures;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.server.auth.Unauthorized;
import org.jspecify.annotations.Nullable;

/** A response that has not been sent yet. Its body is JSON unless its headers say otherwise. */
record Reply(
        HttpResponseStatus status,
        HttpHeaders headers,
        @Nullable Content body) {
    /** Values are Sluice's own, but for links, which {@link Target#forLink} escapes. */
    private static final HttpHeadersFactory HEADERS =
            DefaultHttpHeadersFactory.headersFactory().withValidation(false);

    static HttpHeaders newHeaders() {
        return HEADERS.newHeaders();
    }

    static Reply of(HttpResponseStatus status, @Nullable Content body) {
        return new Reply(status, newHeaders(), body);
    }

    /** Leaves it to the exchange to log the cause. */
    static Reply error(Throwable thrown) {
        if (!(Failures.unwrap(thrown) instanceof SluiceException known)) {
            return error(ErrorCode.INTERNAL, "Sluice failed on this request. Its log has the cause.");
        }
        Reply reply = error(known.code(), known.getMessage());
        if (known instanceof Unauthorized refusal) {
            reply.headers().add(HttpHeaderNames.WWW_AUTHENTICATE, refusal.challenges());
        }
        return reply;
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
        if (reply.status().equals(HttpResponseStatus.SERVICE_UNAVAILABLE) || code == ErrorCode.TOO_MANY_REQUESTS) {
            reply.headers().set(HttpHeaderNames.RETRY_AFTER, "1");
        } else if (code == ErrorCode.METHOD_NOT_ALLOWED) {
            reply.headers().set(HttpHeaderNames.ALLOW, "GET, HEAD");
        }
        return reply;
    }
}
