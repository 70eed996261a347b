package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.output.Format;
import io.sluice.output.JsonNumbers;
import io.sluice.output.Rendering;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what a request's headers ask of the response. */
final class Negotiation {
    private static final Rendering PLAIN_JSON = new Rendering(Format.JSON, JsonNumbers.EXACT, true);

    private static final Map<String, Format> MEDIA_TYPES = Map.ofEntries(
            Map.entry("*/*", Format.JSON),
            Map.entry("application/*", Format.JSON),
            Map.entry(Format.JSON.contentType(), Format.JSON),
            Map.entry(Format.NDJSON.contentType(), Format.NDJSON),
            Map.entry("application/ndjson", Format.NDJSON),
            Map.entry("application/jsonl", Format.NDJSON),
            Map.entry("text/*", Format.CSV_EXACT),
            Map.entry("text/csv", Format.CSV_EXACT),
            Map.entry(Format.ARROW.contentType(), Format.ARROW),
            Map.entry(Format.PARQUET.contentType(), Format.PARQUET),
            Map.entry("application/x-parquet", Format.PARQUET),
            Map.entry(Format.XLSX.contentType(), Format.XLSX));

    private static final Pattern QUALITY = Pattern.compile(";q=([01](\\.\\d*)?|\\.\\d+)(;|$)");

    private Negotiation() {}

    /** {@code $format} outranks {@code Accept}, but either may ask for numbers as strings. */
    static Rendering rendering(Optional<String> option, HttpHeaders headers, boolean envelope) {
        String accept = headers.get(HttpHeaderNames.ACCEPT, "");
        if (option.isEmpty() && (accept.isEmpty() || accept.equals("*/*") || accept.equals("application/json"))) {
            return envelope ? PLAIN_JSON : new Rendering(Format.JSON, JsonNumbers.EXACT, false);
        }
        String wanted = option.orElse(accept);
        Format format = acceptable(wanted, name -> format(name).isPresent()).stream()
                // Of equals the first counts, and a type that is named comes before a wildcard.
                .min(Comparator.comparingDouble((String item) -> -quality(item))
                        .thenComparing(item -> name(item).endsWith("*")))
                .flatMap(item -> format(name(item)))
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.NOT_ACCEPTABLE,
                        (option.isPresent()
                                        ? "There is no format " + Names.quote(wanted)
                                        : "The Accept header names no format that Sluice writes")
                                + ". Give $format as one of " + Arrays.toString(Format.values()) + "."));
        boolean strings = (format == Format.JSON || format == Format.NDJSON)
                && acceptable(wanted + "," + accept, name -> format(name).isPresent()).stream()
                        .anyMatch(item -> item.contains(";ieee754compatible=true"));
        return new Rendering(format, strings ? JsonNumbers.IEEE754_COMPATIBLE : JsonNumbers.EXACT, envelope);
    }

    private static Optional<Format> format(String name) {
        return Optional.ofNullable(MEDIA_TYPES.get(name)).or(() -> Format.named(name));
    }

    static boolean acceptsGzip(HttpHeaders headers) {
        String encodings = headers.get(HttpHeaderNames.ACCEPT_ENCODING);
        return encodings != null && !acceptable(encodings, "gzip"::equals).isEmpty();
    }

    static boolean bypassesCache(HttpHeaders headers) {
        String control = headers.get(HttpHeaderNames.CACHE_CONTROL);
        return control != null
                && (control.equals("no-cache")
                        || !acceptable(control, Set.of("no-cache", "no-store")::contains)
                                .isEmpty());
    }

    /** The items of a header's list that have one of these names and are not refused, in lower case. */
    private static List<String> acceptable(String header, Predicate<String> names) {
        return Stream.of(header.toLowerCase(Locale.ROOT)
                        .replace(" ", "")
                        .replace("\t", "")
                        .replace("\"", "")
                        .split(",", -1))
                .filter(item -> names.test(name(item)) && quality(item) > 0)
                .toList();
    }

    private static String name(String item) {
        return item.split(";", 2)[0];
    }

    private static double quality(String item) {
        if (!item.contains(";q=")) {
            return 1;
        }
        Matcher quality = QUALITY.matcher(item);
        return quality.find() ? Double.parseDouble(quality.group(1)) : 1;
    }
}
