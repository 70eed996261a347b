package io.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A request's path and query.
 *
 * @param uri all of it as it was sent, less the function key
 * @param rawPath as it was sent
 * @param segments the path's, decoded
 * @param parameters the query's, decoded, in order
 * @param rawParameters the same as they were sent, each as {@code name=value}
 * @param functionKey {@code code=…} as it was sent, if that is meant for the Azure Functions host
 */
record Target(
        String uri,
        String rawPath,
        List<String> segments,
        List<Map.Entry<String, String>> parameters,
        List<String> rawParameters,
        Optional<String> functionKey) {
    private static final String FUNCTION_KEY = "code";

    static Target parse(String uri) {
        if (!uri.startsWith("/")) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY, "The request's target must be a path, such as /api/TABLE.");
        }
        int mark = uri.indexOf('?');
        String path = mark < 0 ? uri : uri.substring(0, mark);
        List<String> segments = split(path, 1, '/');
        segments.replaceAll(segment -> decode(segment, false));
        List<String> raw = mark < 0 ? new ArrayList<>() : split(uri, mark + 1, '&');
        raw.removeIf(String::isEmpty);
        List<Map.Entry<String, String>> parameters = new ArrayList<>(raw.size());
        for (String parameter : raw) {
            int equals = parameter.indexOf('=');
            parameters.add(
                    equals < 0
                            ? Map.entry(decode(parameter, true), "")
                            : Map.entry(
                                    decode(parameter.substring(0, equals), true),
                                    decode(parameter.substring(equals + 1), true)));
        }
        return new Target(uri, path, segments, parameters, raw, Optional.empty());
    }

    /** Sets the Azure Functions host's key apart, so that nothing takes it for a filter. */
    Target withFunctionKeyApart() {
        List<Map.Entry<String, String>> rest = new ArrayList<>();
        List<String> raw = new ArrayList<>();
        List<String> keys = new ArrayList<>();
        for (int i = 0; i < parameters.size(); i++) {
            String name = parameters.get(i).getKey();
            if (name.equals(FUNCTION_KEY)) {
                keys.add(rawParameters.get(i));
            } else if (name.equalsIgnoreCase(FUNCTION_KEY)) {
                // The host would take it for a key, and a table for a column. Either guess could be wrong in silence.
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        "Write the function key as code=, in lower case. To test a column of that name, use $filter.");
            } else {
                rest.add(parameters.get(i));
                raw.add(rawParameters.get(i));
            }
        }
        return new Target(
                raw.isEmpty() ? rawPath : rawPath + "?" + String.join("&", raw),
                rawPath,
                segments,
                rest,
                raw,
                keys.stream().findFirst());
    }

    /** Text as it was sent, less what a link may not hold bare, and the semicolon that some readers of Link split at. */
    static String forLink(String raw) {
        StringBuilder link = new StringBuilder(raw.length());
        for (int i = 0; i < raw.length(); i++) {
            char next = raw.charAt(i);
            if (next <= ' ' || next > '~' || "\"#;<>[\\]^`{|}".indexOf(next) >= 0) {
                link.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) next));
            } else {
                link.append(next);
            }
        }
        return link.toString();
    }

    /** A separator at the very end starts no further part. */
    private static List<String> split(String text, int from, char separator) {
        List<String> parts = new ArrayList<>(4);
        for (int start = from; start < text.length(); ) {
            int found = text.indexOf(separator, start);
            int end = found < 0 ? text.length() : found;
            parts.add(text.substring(start, end));
            start = end + 1;
        }
        return parts;
    }

    /** The decoder gives one char per byte. Netty's own decoding would replace bad UTF-8 in silence. */
    private static String decode(String raw, boolean plusIsSpace) {
        int plain = 0;
        while (plain < raw.length()
                && raw.charAt(plain) < 0x80
                && raw.charAt(plain) != '%'
                && raw.charAt(plain) != '+') {
            plain++;
        }
        if (plain == raw.length()) {
            return raw;
        }
        ByteBuffer bytes = ByteBuffer.allocate(raw.length());
        try {
            int at = 0;
            while (at < raw.length()) {
                char next = raw.charAt(at++);
                if (next == '%') {
                    bytes.put((byte) HexFormat.fromHexDigits(raw, at, at + 2));
                    at += 2;
                } else {
                    bytes.put((byte) (plusIsSpace && next == '+' ? ' ' : next));
                }
            }
            return UTF_8.newDecoder().decode(bytes.flip()).toString();
        } catch (CharacterCodingException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    "The URL is not percent-encoded UTF-8. Write a percent sign itself as %25.",
                    e);
        }
    }
}
