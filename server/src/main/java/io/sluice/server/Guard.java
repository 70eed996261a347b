package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.server.network.Cors;
import io.sluice.server.network.Forwarded;
import io.sluice.server.network.Loopback;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Judges where a request comes from, whoever sent it. A server without an {@code auth} setting is kept to the people at
 * this machine. Listening on loopback is not enough for that: a web page can point its own name at this machine, and a
 * proxy can pass on anybody's request.
 */
final class Guard {
    /** A host and port that are fit to go into a link. */
    static final Pattern HOST = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[A-Za-z0-9._-]+)(:[0-9]{1,5})?");

    private final boolean open;
    private final boolean encrypts;
    private final boolean alwaysProxied;
    private final Cors cors;
    private final Optional<String> publicHost;

    /** Nearly all requests name the same host, so it is checked once. */
    private volatile @Nullable String lastAllowed;

    Guard(ServerSettings settings) {
        open = settings.authenticator().isPresent();
        encrypts = settings.tls().isPresent();
        alwaysProxied = settings.azureFunctions();
        cors = settings.cors();
        publicHost = settings.publicUrl().map(URI::getAuthority);
    }

    void admit(Call call) {
        if (encrypts && !call.peer().encrypted()) {
            throw new SluiceException(ErrorCode.INVALID_QUERY, "This port speaks TLS. Start the URL with https://.");
        }
        HttpHeaders headers = call.headers();
        if (!open) {
            Forwarded.mark(headers).ifPresent(header -> {
                throw refusal("The request came through a proxy (it has the header " + header + ")");
            });
        }
        String host = headers.get(HttpHeaderNames.HOST, "");
        if (!host.equals(lastAllowed)) {
            Matcher parts = HOST.matcher(host);
            if (!parts.matches()) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        "The Host header is missing or malformed. Send it as NAME or NAME:PORT.");
            }
            if (!open && !Loopback.isName(parts.group(1))) {
                throw refusal("The request's Host is not localhost or a loopback address");
            }
            lastAllowed = host;
        }
    }

    /** Whether an admitted request is from this machine, as far as can be told. */
    boolean isLocal(Call call) {
        Matcher host = HOST.matcher(call.headers().get(HttpHeaderNames.HOST));
        return !alwaysProxied
                && call.peer().address().isLoopbackAddress()
                && Forwarded.mark(call.headers()).isEmpty()
                && host.matches()
                && Loopback.isName(host.group(1));
    }

    /** A browser lets any page post to any server. It hides the answer, but the work would be done. */
    void requireSameOrigin(HttpHeaders headers) {
        String site = headers.get("sec-fetch-site");
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        boolean same = site != null
                ? site.equals("same-origin") || site.equals("none")
                : origin == null || isOwn(origin.replaceFirst("^https?://", ""), headers);
        if (!same && !cors.allows(headers)) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN,
                    "A web page of another origin may not post here. List it under cors.origins in sluice.yaml.");
        }
    }

    private boolean isOwn(String host, HttpHeaders headers) {
        return host.equalsIgnoreCase(headers.get(HttpHeaderNames.HOST))
                || publicHost.filter(host::equalsIgnoreCase).isPresent();
    }

    private static SluiceException refusal(String cause) {
        return new SluiceException(
                ErrorCode.FORBIDDEN,
                cause
                        + ". To serve other machines, set up `auth` in sluice.yaml, or put `auth: none` there for no sign-in.");
    }
}
