package io.sluice.server.network;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import java.util.List;
import java.util.Locale;

/**
 * The origins whose web pages may call the server. A page must send a key or a token itself: the password that a browser
 * has stored is never allowed along.
 *
 * @param origins each as a browser writes it, or {@code *} for all
 */
public record Cors(List<String> origins) {
    public static final Cors CLOSED = new Cors(List.of());

    private static final String ANY = "*";
    private static final String EXPOSED = "content-disposition, etag, link, retry-after, server-timing, sluice-count,"
            + " sluice-version, traceparent, www-authenticate, x-request-id";
    private static final int PREFLIGHT_SECONDS = 600;

    public Cors {
        origins = origins.stream().map(Cors::normal).toList();
    }

    private static String normal(String origin) {
        String lower = origin.toLowerCase(Locale.ROOT).replaceFirst("/$", "");
        if (!origin.equals(ANY) && !lower.matches("[a-z][a-z0-9+.-]*://(\\[[0-9a-f:.]+]|[a-z0-9._-]+)(:[0-9]{1,5})?")) {
            throw new IllegalArgumentException(Names.quote(origin)
                    + " is not an origin. Give a scheme and a host with no path, such as https://app.example.com,"
                    + " or \"*\" alone for all");
        }
        return lower.replaceFirst("^(http://.*):80$|^(https://.*):443$", "$1$2");
    }

    public static boolean isPreflight(HttpRequest request) {
        return request.method().equals(HttpMethod.OPTIONS)
                && request.headers().contains(HttpHeaderNames.ORIGIN)
                && request.headers().contains(HttpHeaderNames.ACCESS_CONTROL_REQUEST_METHOD);
    }

    public boolean isClosed() {
        return origins.isEmpty();
    }

    public boolean allowsAll() {
        return origins.contains(ANY);
    }

    /** Whether the request comes from a page of a listed origin. */
    public boolean allows(HttpHeaders request) {
        String origin = isClosed() ? null : request.get(HttpHeaderNames.ORIGIN);
        return origin != null && (origins.contains(origin) || allowsAll());
    }

    /** Lets a listed origin's page read a reply. */
    public void share(HttpHeaders request, HttpHeaders reply) {
        if (allows(request)) {
            reply.add(
                            HttpHeaderNames.ACCESS_CONTROL_ALLOW_ORIGIN,
                            allowsAll() ? ANY : request.get(HttpHeaderNames.ORIGIN))
                    .add(HttpHeaderNames.ACCESS_CONTROL_EXPOSE_HEADERS, EXPOSED);
        }
    }

    /** Adds what a preflight needs beyond {@link #share}, or throws. */
    public void approve(HttpHeaders preflight, HttpHeaders reply) {
        if (!allows(preflight)) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN,
                    "Web pages of this origin may not call Sluice. List it under cors.origins in sluice.yaml.");
        }
        // Naming them is no safeguard, since the origin is trusted, and `*` would not cover Authorization.
        reply.add(
                        HttpHeaderNames.ACCESS_CONTROL_ALLOW_HEADERS,
                        preflight.getAll(HttpHeaderNames.ACCESS_CONTROL_REQUEST_HEADERS))
                .add(HttpHeaderNames.ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD, POST")
                .addInt(HttpHeaderNames.ACCESS_CONTROL_MAX_AGE, PREFLIGHT_SECONDS);
    }
}
