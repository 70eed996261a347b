package io.sluice.testkit.naive;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The API's order of plain Java values, and how they are written in a request. */
final class PlainValues {
    private PlainValues() {}

    /** Nulls first, NaN last, the zeros equal, and text by code point. */
    static int compare(@Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) {
            return Boolean.compare(a != null, b != null);
        }
        if (isFloating(a) || isFloating(b)) {
            return Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
        }
        return switch (a) {
            case Number _ -> exact(a).compareTo(exact(b));
            case String text ->
                Arrays.compare(
                        text.codePoints().toArray(), ((String) b).codePoints().toArray());
            case Boolean flag -> flag.compareTo((Boolean) b);
            case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) b);
            case LocalTime time -> time.compareTo((LocalTime) b);
            case UUID _ -> a.toString().compareTo(b.toString());
            default -> utc(a).compareTo(utc(b));
        };
    }

    /** OData's comparisons, which are never null. */
    static boolean holds(@Nullable Object a, String operator, @Nullable Object b) {
        int order = compare(a, b);
        boolean both = a != null && b != null;
        return switch (operator) {
            case "eq" -> order == 0;
            case "ne" -> order != 0;
            case "lt" -> both && order < 0;
            case "gt" -> both && order > 0;
            case "le" -> order == 0 || (both && order < 0);
            case "ge" -> order == 0 || (both && order > 0);
            default -> throw new IllegalArgumentException(operator);
        };
    }

    /** As in {@code $filter}. */
    static String literal(@Nullable Object value) {
        if (value instanceof String text) {
            return "'" + text.replace("'", "''") + "'";
        }
        return value instanceof byte[] ? "binary'" + parameter(value) + "'" : parameter(value);
    }

    /** As in an equality parameter. */
    static String parameter(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return Base64.getUrlEncoder().encodeToString(bytes);
        }
        if (value instanceof Instant instant) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                    instant.atOffset(ZoneOffset.ofTotalSeconds((int) (instant.getEpochSecond() % 3) * 5400)));
        }
        if (value instanceof LocalDateTime) {
            return value + "Z";
        }
        return isFloating(value) ? String.valueOf(value).replace("Infinity", "INF") : String.valueOf(value);
    }

    static boolean isFloating(@Nullable Object value) {
        return value instanceof Double || value instanceof Float;
    }

    static BigDecimal exact(Object number) {
        return new BigDecimal(number.toString());
    }

    static LocalDateTime utc(Object moment) {
        return switch (moment) {
            case Instant instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            case LocalDate date -> date.atStartOfDay();
            default -> (LocalDateTime) moment;
        };
    }
}
