package io.sluice.lake.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import io.sluice.lake.ColumnBounds;
import io.sluice.lake.DataFile;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The statistics of one add action, parsed when a column is first asked for. They are optional, so what cannot be
 * understood is unknown; the rest is widened by whatever some writer is known to lose.
 */
final class FileStatistics implements DataFile.Statistics {
    /** Writers cut timestamps to milliseconds. */
    private static final long MILLISECOND_MICROS = 1_000;
    /** Spark leaves the seconds out of a zone's historic offset. */
    private static final long MINUTE_MICROS = 60_000_000;
    /** Before this year, Spark's legacy calendar makes files and statistics differ by minutes or days. */
    private static final int FIRST_RELIABLE_YEAR = 1900;
    /** Some writers pass decimals through a double, which keeps this many digits. */
    private static final int DOUBLE_DIGITS = 15;

    private final String json;
    private final long rows;
    private final Map<List<Field>, ColumnBounds> parsed = new ConcurrentHashMap<>(2);

    FileStatistics(String json, long rows) {
        this.json = json;
        this.rows = rows;
    }

    /** Reads no further than the count, which writers put first. */
    static Optional<Long> rowCount(String json) {
        try (JsonParser parser = LogObject.JSON.createParser(json)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                if (name.equals("numRecords")) {
                    return Optional.of(Long.parseLong(parser.getText())).filter(count -> count >= 0);
                }
                parser.skipChildren();
            }
            return Optional.empty();
        } catch (IOException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    @Override
    public ColumnBounds of(List<Field> path) {
        return parsed.computeIfAbsent(path, this::parse);
    }

    private ColumnBounds parse(List<Field> path) {
        DataType type = path.getLast().type();
        if (!type.isComparable()) {
            return ColumnBounds.UNKNOWN;
        }
        try {
            LogObject stats = LogObject.parse(json);
            // With deleted rows, only a count of none or all still says something; both stay true of the rest.
            long nulls = find(stats, "nullCount", path).map(Long::valueOf).orElse(-1L);
            return new ColumnBounds(
                    find(stats, "minValues", path)
                            .flatMap(text -> bound(text, type, -1))
                            .orElse(null),
                    find(stats, "maxValues", path)
                            .flatMap(text -> bound(text, type, 1))
                            .orElse(null),
                    nulls != 0,
                    nulls != rows);
        } catch (IllegalArgumentException e) {
            return ColumnBounds.UNKNOWN;
        }
    }

    private static Optional<String> find(LogObject stats, String section, List<Field> path) {
        Optional<LogObject> parent = stats.find(section, LogObject.class);
        for (Field field : path.subList(0, path.size() - 1)) {
            parent = parent.flatMap(struct -> struct.find(field.id(), LogObject.class));
        }
        return parent.flatMap(struct -> struct.find(path.getLast().id(), String.class));
    }

    /** {@code outward} is -1 for a lower bound and 1 for an upper one. */
    private static Optional<Value> bound(String text, DataType type, int outward) {
        try {
            if (type instanceof DecimalType decimal) {
                return Optional.of(decimalBound(LogValues.number(text), decimal, outward));
            }
            return switch ((Primitive) type) {
                // Most writers leave NaN out of the maximum.
                case FLOAT, DOUBLE -> outward < 0 ? floatingMinimum(text) : Optional.empty();
                case DATE, TIMESTAMP, TIMESTAMP_NTZ -> temporalBound(text, type, outward);
                case STRING -> Optional.of(stringBound(text, outward));
                // Writers do not agree on a text form.
                case BINARY -> Optional.empty();
                default -> Optional.of(LogValues.parse(text, type));
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            return Optional.empty();
        }
    }

    private static Value decimalBound(BigDecimal number, DecimalType type, int outward) {
        BigDecimal error = BigDecimal.ZERO;
        if (number.precision() - number.scale() + type.scale() > DOUBLE_DIGITS) {
            error = number.abs().movePointLeft(DOUBLE_DIGITS - 1);
        }
        return outward < 0
                ? LogValues.decimal(number.subtract(error), type, RoundingMode.FLOOR)
                : LogValues.decimal(number.add(error), type, RoundingMode.CEILING);
    }

    /** The text may stand for a float or a double, as the column may have been widened from one to the other. */
    private static Optional<Value> floatingMinimum(String text) {
        double minimum = Math.min(Double.parseDouble(text), Float.parseFloat(text));
        return Double.isNaN(minimum) ? Optional.empty() : Optional.of(Value.ofDouble(minimum == 0 ? -0.0 : minimum));
    }

    private static Optional<Value> temporalBound(String text, DataType type, int outward) {
        OffsetDateTime written = LogValues.timestamp(text);
        if (written.getYear() < FIRST_RELIABLE_YEAR) {
            return Optional.empty();
        }
        long slack = 0;
        if (type != Primitive.DATE) {
            slack = written.getOffset().equals(ZoneOffset.UTC) ? MILLISECOND_MICROS : MINUTE_MICROS;
        }
        return Optional.of(Value.of(Math.addExact(LogValues.parse(text, type).asLong(), outward * slack)));
    }

    /**
     * Any string may have been cut short. The cut may split a character, and writers follow it with one that is meant to
     * sort last but does not always. So those go, and the upper bound is above everything that starts with the rest.
     */
    private static Value stringBound(String text, int outward) {
        int end = text.length();
        while (end > 0 && mayMarkCut(text.charAt(end - 1))) {
            end--;
        }
        byte[] prefix = text.substring(0, end).getBytes(UTF_8);
        if (outward < 0) {
            return Value.of(prefix);
        }
        byte[] above = Arrays.copyOf(prefix, prefix.length + 1);
        above[prefix.length] = (byte) 0xFF;
        return Value.of(above);
    }

    private static boolean mayMarkCut(char last) {
        return last == 0xFFFD || last == 0x7F || last == '?' || Character.isSurrogate(last);
    }
}
