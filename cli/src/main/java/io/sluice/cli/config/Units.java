package io.sluice.cli.config;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads a number followed by a unit. Zero needs no unit.
 *
 * @param expected describes a valid value, for the error
 * @param factors by lower-case unit
 */
record Units(String expected, Map<String, Long> factors) {
    static final Units NANOSECONDS = new Units(
            "a duration such as 500ms, 30s, 5m or 1h",
            Map.of(
                    "ms", TimeUnit.MILLISECONDS.toNanos(1),
                    "s", TimeUnit.SECONDS.toNanos(1),
                    "m", TimeUnit.MINUTES.toNanos(1),
                    "h", TimeUnit.HOURS.toNanos(1),
                    "d", TimeUnit.DAYS.toNanos(1)));

    private static final Pattern QUANTITY = Pattern.compile("(\\d+(?:\\.\\d+)?) ?([a-z]+)");

    /** Leaves room to add a clock reading or another amount without overflow. */
    private static final int MAX_BITS = 61;

    /** What {@link #parse} accepts, as JSON Schema writes it, which has no flag for ignoring case. */
    String pattern() {
        return factors.keySet().stream()
                .sorted()
                .map(unit -> unit.chars()
                        .mapToObj(letter -> "[" + (char) letter + (char) Character.toUpperCase(letter) + "]")
                        .collect(Collectors.joining()))
                .collect(Collectors.joining("|", "^(0|[0-9]+(\\.[0-9]+)? ?(", "))$"));
    }

    long parse(String text) {
        if (text.equals("0")) {
            return 0;
        }
        Matcher matcher = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
        Long factor = matcher.matches() ? factors.get(matcher.group(2)) : null;
        if (factor == null) {
            throw new IllegalArgumentException("expected " + expected);
        }
        BigInteger amount = new BigDecimal(matcher.group(1))
                .multiply(BigDecimal.valueOf(factor))
                .toBigInteger();
        if (amount.bitLength() > MAX_BITS) {
            throw new IllegalArgumentException("too large; expected " + expected);
        }
        return amount.longValue();
    }
}
