package io.sluice.engine.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Literal;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a constant of SQL as a {@link Literal}, but only where both compare alike with every value of a column. */
final class Constants {
    static final BigDecimal SECONDS_PER_DAY = BigDecimal.valueOf(86_400);

    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}(\\.\\d{1,18})?");
    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern MOMENT = Pattern.compile(DAY + "[ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?");

    /** DuckDB divides to turn a decimal into a floating number, which gives the nearest one up to these digits. */
    private static final int FLOAT_DIGITS = 7;

    private static final int DOUBLE_DIGITS = 15;

    private Constants() {}

    static Optional<Literal> read(JsonNode node, DataType column, List<Scalar.Constant> parameters) {
        if (Tree.kind(node).equals("PARAMETER")) {
            Scalar.Constant parameter = parameters.get(node.path("identifier").asInt() - 1);
            return Optional.ofNullable(parameter.value()).flatMap(value -> of(value, parameter.type(), column));
        }
        if (isMoment(column) && isCast(node, "date")) {
            return day(node.path("child"), parameters).map(day -> day);
        }
        if (isMoment(column) && (isCast(node, "timestamp") || isCast(node, "timestamptz"))) {
            return read(node.path("child"), Primitive.TIMESTAMP, parameters);
        }
        String text = node.path("literal").path("text").asText();
        return switch (node.path("literal").path("kind").asText()) {
            case "STRING" -> text(text, column);
            case "INTEGER", "NUMERIC" -> number(text, column);
            case "BOOLEAN" -> flag(text.equalsIgnoreCase("true"), column);
            default -> Optional.empty();
        };
    }

    /** A date, or the midnight at which it starts. */
    static Optional<Literal.Quantity> day(JsonNode node, List<Scalar.Constant> parameters) {
        return read(node, Primitive.DATE, parameters)
                .map(Literal.Quantity.class::cast)
                .filter(moment -> moment.amount().remainder(SECONDS_PER_DAY).signum() == 0);
    }

    static boolean isCast(JsonNode node, String type) {
        String name = Tree.fold(node.path("type_expr").path("type_name").asText());
        return Tree.kind(node).equals("CAST")
                && node.path("type_expr").path("children").isEmpty()
                && type.equals(name.replace(" with time zone", "tz"));
    }

    /** Nanoseconds are left out, since DuckDB may round them to compare. */
    static boolean isMoment(DataType type) {
        return type == Primitive.DATE || type == Primitive.TIMESTAMP || type == Primitive.TIMESTAMP_NTZ;
    }

    private static Optional<Literal> of(Value value, DataType type, DataType column) {
        if (type instanceof DecimalType decimal) {
            return number(value.asDecimal(decimal).toPlainString(), column);
        }
        return switch ((Primitive) type) {
            case STRING -> text(new String(value.asBytes(), UTF_8), column);
            case INT8, INT16, INT32, INT64 -> number(Long.toString(value.asLong()), column);
            case BOOLEAN -> flag(value.asLong() != 0, column);
            case DOUBLE ->
                column == Primitive.DOUBLE
                        ? number(Double.toString(Encodings.toDouble(value.asLong())), column)
                        : Optional.empty();
            case DATE ->
                isMoment(column)
                        ? moment(BigDecimal.valueOf(value.asLong()).multiply(SECONDS_PER_DAY))
                        : Optional.empty();
            case TIMESTAMP, TIMESTAMP_NTZ ->
                isMoment(column) && column != Primitive.DATE
                        ? moment(BigDecimal.valueOf(value.asLong(), 6))
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    /** DuckDB reads text in the column's type. */
    private static Optional<Literal> text(String text, DataType column) {
        if (column == Primitive.STRING) {
            return Optional.of(new Literal.Text(text));
        }
        if (!isMoment(column)) {
            return number(text, column);
        }
        boolean day = DAY.matcher(text).matches();
        if (!day && (column == Primitive.DATE || !MOMENT.matcher(text).matches())) {
            return Optional.empty();
        }
        try {
            LocalDateTime time = LocalDateTime.parse(day ? text + "T00:00" : text.replace(' ', 'T'));
            return moment(
                    BigDecimal.valueOf(ChronoUnit.MICROS.between(Instant.EPOCH, time.toInstant(ZoneOffset.UTC)), 6));
        } catch (DateTimeException _) {
            return Optional.empty();
        }
    }

    private static Optional<Literal> number(String text, DataType column) {
        if (!NUMBER.matcher(text).matches()) {
            return Optional.empty();
        }
        BigDecimal number = new BigDecimal(text);
        int digits = Math.max(number.precision(), number.scale());
        boolean alike = column instanceof DecimalType decimal
                ? number.scale() <= decimal.scale()
                : column.isFloating()
                        ? digits <= (column == Primitive.FLOAT ? FLOAT_DIGITS : DOUBLE_DIGITS)
                        : column.isInteger() && number.scale() == 0;
        return alike ? Optional.of(new Literal.Quantity(Literal.Kind.DECIMAL, number)) : Optional.empty();
    }

    private static Optional<Literal> flag(boolean value, DataType column) {
        return column == Primitive.BOOLEAN ? Optional.of(new Literal.Bool(value)) : Optional.empty();
    }

    private static Optional<Literal> moment(BigDecimal seconds) {
        return Optional.of(new Literal.Quantity(Literal.Kind.TIMESTAMP, seconds));
    }
}
