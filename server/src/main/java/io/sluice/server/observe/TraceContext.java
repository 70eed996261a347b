package io.sluice.server.observe;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's place in its caller's trace, as in <a href="https://www.w3.org/TR/trace-context/">W3C Trace Context</a>. */
record TraceContext(String traceId, String parentId, String flags) {
    static final AsciiString HEADER = AsciiString.cached("traceparent");

    /** A later version may add fields, and is read as far as version 00 goes. */
    private static final Pattern SYNTAX =
            Pattern.compile("(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})(-[^,]*)?");

    /** Null unless the request has exactly one, and that is well-formed. */
    static @Nullable TraceContext of(HttpHeaders request) {
        if (!request.contains(HEADER)) {
            return null;
        }
        List<String> given = request.getAll(HEADER);
        Matcher fields = SYNTAX.matcher(given.getFirst());
        if (given.size() > 1 || !fields.matches() || (given.getFirst().startsWith("00") && fields.group(4) != null)) {
            return null;
        }
        return new TraceContext(fields.group(1), fields.group(2), fields.group(3));
    }

    String header() {
        return "00-" + traceId + "-" + parentId + "-" + flags;
    }
}
