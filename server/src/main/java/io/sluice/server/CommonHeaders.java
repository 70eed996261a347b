package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import io.sluice.server.network.Cors;

/** The headers on every reply, errors included, that say who may keep it and who may read it. */
final class CommonHeaders {
    static final CommonHeaders OPEN = new CommonHeaders(false, Cors.CLOSED);

    private final AsciiString cacheControl;
    private final AsciiString vary;
    private final Cors cors;

    CommonHeaders(boolean signIn, Cors cors) {
        // A cache on the way must ask each time, or it could serve what is older than the table's freshness.
        cacheControl = signIn ? AsciiString.cached("private, no-cache") : HttpHeaderValues.NO_CACHE;
        vary = AsciiString.cached("accept, accept-encoding" + (signIn ? ", authorization, x-api-key" : "")
                + (cors.isClosed() ? "" : ", origin"));
        this.cors = cors;
    }

    void add(HttpHeaders request, HttpHeaders reply) {
        reply.add(HttpHeaderNames.CACHE_CONTROL, cacheControl).add(HttpHeaderNames.VARY, vary);
        cors.share(request, reply);
    }
}
