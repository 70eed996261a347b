package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a server without an {@code auth} setting to the people at this machine. Listening on loopback is not enough: a
 * web page can point its own name at this machine, and a proxy can pass on anybody's request.
 */
final class Guard {
    /** A host and port that are fit to go into a link. */
    static final Pattern HOST = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[A-Za-z0-9._-]+)(:[0-9]{1,5})?");

    private static final List<AsciiString> FORWARDING = Stream.of(
                    "forwarded",
                    "via",
                    "x-forwarded-for",
                    "x-forwarded-host",
                    "x-forwarded-proto",
                    "x-forwarded-port",
                    "x-forwarded-prefix",
                    "x-forwarded-server",
                    "x-original-forwarded-for",
                    "x-real-ip",
                    "cf-connecting-ip")
            .map(AsciiString::cached)
            .toList();

    private final boolean open;
    private final Optional<String> publicHost;

    /** Nearly all requests name the same host, so it is checked once. */
    private volatile @Nullable String lastAllowed;

    Guard(ServerSettings settings) {
        open = settings.authConfigured();
        publicHost = settings.publicUrl().map(URI::getAuthority);
    }

    void admit(HttpHeaders headers) {
        for (int i = 0; !open && i < FORWARDING.size(); i++) {
            if (headers.contains(FORWARDING.get(i))) {
                throw refusal("The request came through a proxy (it has the header " + FORWARDING.get(i) + ")");
            }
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

    /** A browser lets any page post to any server. It hides the answer, but the work would be done. */
    void requireSameOrigin(HttpHeaders headers) {
        String site = headers.get("sec-fetch-site");
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        boolean same = site != null
                ? site.equals("same-origin") || site.equals("none")
                : origin == null || isOwn(origin.replaceFirst("^https?://", ""), headers);
        if (!same) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN,
                    "A web page of another origin may not post here. Send it from a server or a script.");
        }
    }

    private boolean isOwn(String host, HttpHeaders headers) {
        return host.equalsIgnoreCase(headers.get(HttpHeaderNames.HOST))
                || publicHost.filter(host::equalsIgnoreCase).isPresent();
    }

    private static SluiceException refusal(String cause) {
        return new SluiceException(
                ErrorCode.FORBIDDEN,
                cause + ". To serve other machines with no sign-in, put `auth: none` in sluice.yaml.");
    }
}
