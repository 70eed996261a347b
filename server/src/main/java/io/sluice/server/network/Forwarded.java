package io.sluice.server.network;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads what proxies add to a request. {@code X-Forwarded-*} outranks RFC 7239's {@code Forwarded}, since most proxies
 * set only the former, and pass on whatever the client wrote in the latter.
 */
public final class Forwarded {
    private static final Pattern FOR = parameter("for");
    private static final Pattern HOST = parameter("host");
    private static final Pattern PROTO = parameter("proto");
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):[^:]*");
    private static final Pattern FULL_ADDRESS = Pattern.compile("[^%]*:[^%]*|([0-9]{1,3}\\.){3}[0-9]{1,3}");

    /** Apart, so that reading a configuration does not load Netty. */
    private static final class Marks {
        static final List<AsciiString> HEADERS = Stream.of(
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
    }

    private Forwarded() {}

    /** The name of a header that shows the request to have come through a proxy. */
    public static Optional<String> mark(HttpHeaders headers) {
        for (int i = 0; i < Marks.HEADERS.size(); i++) {
            if (headers.contains(Marks.HEADERS.get(i))) {
                return Optional.of(Marks.HEADERS.get(i).toString());
            }
        }
        return Optional.empty();
    }

    /** The host that the client asked for, unchecked. */
    public static Optional<String> host(HttpHeaders headers) {
        return values(headers, "x-forwarded-host", HOST).stream().findFirst();
    }

    /** The scheme that the client used, unchecked. */
    public static Optional<String> scheme(HttpHeaders headers) {
        return values(headers, "x-forwarded-proto", PROTO).stream().findFirst();
    }

    /** The client, and then each proxy but the last. */
    static List<String> hops(HttpHeaders headers) {
        return values(headers, "x-forwarded-for", FOR);
    }

    /** A hop may have a port, or be hidden behind a name such as {@code unknown}. */
    static Optional<InetAddress> address(String hop) {
        Matcher parts = WITH_PORT.matcher(hop);
        return literal(parts.matches() ? parts.group(1) : hop);
    }

    /** Never asks DNS, and takes no shorthand such as {@code 10.1}. */
    static Optional<InetAddress> literal(String text) {
        try {
            return FULL_ADDRESS.matcher(text).matches() ? Optional.of(InetAddress.ofLiteral(text)) : Optional.empty();
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** One for each proxy, starting with that nearest to the client. */
    private static List<String> values(HttpHeaders headers, String header, Pattern parameter) {
        return headers.contains(header)
                ? items(headers, header).toList()
                : items(headers, "forwarded")
                        .map(parameter::matcher)
                        .map(found -> found.find() ? found.group(1) : "")
                        .toList();
    }

    private static Stream<String> items(HttpHeaders headers, String name) {
        return headers.getAll(name).stream()
                .flatMap(line -> Stream.of(line.split(",", -1)))
                .map(String::strip);
    }

    private static Pattern parameter(String name) {
        return Pattern.compile("(?:^|; ?)" + name + "=\"?([^\";]*)", Pattern.CASE_INSENSITIVE);
    }
}
