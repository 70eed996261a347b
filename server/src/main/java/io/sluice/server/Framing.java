package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;

/** Checks a request as an HTTP message, before anything looks at what it asks for. */
final class Framing {
    private Framing() {}

    static void requireWellFormed(HttpRequest request) {
        Throwable fault = request.decoderResult().cause();
        if (fault instanceof SluiceException refusal) {
            throw refusal;
        }
        if (fault instanceof TooLongHttpLineException
                || (request.uri().length() > Limits.URL_BYTES && !request.uri().contains("after="))) {
            throw Limits.urlTooLong();
        }
        if (fault instanceof TooLongHttpHeaderException) {
            throw new SluiceException(
                    ErrorCode.HEADERS_TOO_LARGE,
                    "The headers are over the limit of " + Limits.HEADER_BYTES
                            + " bytes. Send fewer, or clear this host's cookies.");
        }
        if (fault != null) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY, "The request is not valid HTTP. A space in a URL must be written as %20.");
        }
    }

    /** To ignore a body would be to ignore a filter that was put in it. */
    static void requireNoBody(HttpRequest request) {
        if (hasBody(request)) {
            throw new SluiceException(
                    ErrorCode.BODY_TOO_LARGE,
                    "The request's body is over the limit of 0 bytes. Put the query in the URL, as curl -G does.");
        }
    }

    static boolean hasBody(HttpRequest request) {
        return request.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)
                || (HttpUtil.isContentLengthSet(request) && HttpUtil.getContentLength(request) > 0);
    }
}
