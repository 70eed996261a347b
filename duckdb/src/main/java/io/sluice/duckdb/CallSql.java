package io.sluice.duckdb;

import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.ListType;
import io.sluice.model.type.Primitive;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each {@link Operation} as SQL. One that can hold itself names each argument once, so the SQL grows linearly. */
final class CallSql {
    private static final long SECOND = 1_000_000_000L;
    private static final long MINUTE = 60 * SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;

    /** Unicode's White_Space, which OData's trim removes. */
    private static final String WHITESPACE = "\t\n\013\f\r \u0085\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
            + "\u2007\u2008\u2009\u200A\u2028\u2029\u202F\u205F\u3000";

    private CallSql() {}

    static String of(Scalar.Call call, List<String> arguments) {
        String a = arguments.getFirst();
        String b = arguments.getLast();
        DataType first = call.arguments().getFirst().type();
        DataType last = call.arguments().getLast().type();
        DataType type = call.type();
        String sql = switch (call.operation()) {
            case ADD -> cast(a, type) + " + " + cast(b, type);
            case SUBTRACT -> cast(a, type) + " - " + cast(b, type);
            case MULTIPLY -> cast(a, factor(first, type)) + " * " + cast(b, factor(last, type));
            case DIVIDE -> cast(a, type) + " / " + (last.isFloating() ? b : "nullif(" + cast(b, type) + ", 0)");
            case QUOTIENT -> "try(CAST(" + a + " AS HUGEINT) // CAST(" + b + " AS HUGEINT))";
            case REMAINDER -> "try(" + cast(a, type) + " % " + cast(b, type) + ")";
            case ROUND -> "round(" + roundable(a, first) + ")";
            case FLOOR -> "floor(" + roundable(a, first) + ")";
            case CEILING -> "ceil(" + roundable(a, first) + ")";
            case WIDEN -> a;
            case TRY -> "try(" + a + ")";
            case EQUAL -> unpruned(a, first) + " IS NOT DISTINCT FROM " + unpruned(b, last);
            case LESS -> "coalesce(" + unpruned(a, first) + " < " + unpruned(b, last) + ", false)";
            case LESS_OR_EQUAL ->
                "coalesce(" + unpruned(a, first) + " <= " + unpruned(b, last) + ", " + a + " IS NULL AND " + b
                        + " IS NULL)";
            case AND -> ConditionSql.join(" AND ", arguments);
            case OR -> ConditionSql.join(" OR ", arguments);
            case NOT -> "NOT " + a;
            case CONTAINS -> "contains(" + a + ", " + b + ")";
            case STARTS_WITH -> "starts_with(" + a + ", " + b + ")";
            case ENDS_WITH -> "ends_with(" + a + ", " + b + ")";
            case INDEX_OF -> "instr(" + a + ", " + b + ") - 1";
            case LENGTH -> first instanceof ListType ? "coalesce(len(" + a + "), 0)" : "length(" + a + ")";
            case SUBSTRING ->
                "substring(" + a + ", " + offset(arguments.get(1)) + " + 1"
                        + (arguments.size() > 2 ? ", " + offset(b) : "") + ")";
            case CONCAT -> a + " || " + b;
            case LOWER -> "lower(" + a + ")";
            case UPPER -> "upper(" + a + ")";
            case TRIM -> "trim(" + a + ", " + Sql.string(WHITESPACE) + ")";
            case KEY ->
                IntStream.range(0, arguments.size())
                        .mapToObj(i -> cast(
                                KeySql.of(
                                        arguments.get(i),
                                        call.arguments().get(i).type()),
                                type))
                        .collect(Collectors.joining(" || '.' || "));
            case LOOKUP -> "map_extract_value(" + a + ", " + b + ")";
            case YEAR -> "year(" + date(a, first) + ")";
            case MONTH -> "month(" + date(a, first) + ")";
            case DAY -> "day(" + date(a, first) + ")";
            case HOUR -> nanosOfDay(a, first) + " // " + HOUR;
            case MINUTE -> nanosOfDay(a, first) + " % " + HOUR + " // " + MINUTE;
            case SECOND -> nanosOfDay(a, first) + " % " + MINUTE + " // " + SECOND;
            case FRACTIONAL_SECONDS -> seconds(nanosOfDay(a, first) + " % " + SECOND);
            case DATE -> date(a, first);
            case TIME -> first.countsNanoseconds() ? timeOfDay(nanosOfDay(a, first)) : a;
            case OFFSET_MINUTES -> "CASE WHEN " + a + " IS NOT NULL THEN 0 END";
            case SECONDS -> seconds(nanos(a, first));
            case ELAPSED -> seconds(nanos(a, first) + " - " + nanos(b, last));
            case SHIFT ->
                type.countsNanoseconds()
                        ? "make_timestamp_ns(epoch_ns(" + a + ") + " + b + ")"
                        : "make_timestamp(epoch_us(" + cast(a, type) + ") + " + b + ")";
        };
        return cast(sql, type);
    }

    /** DuckDB adds up the scales of factors, and works in the width of the wider. */
    private static DataType factor(DataType factor, DataType product) {
        return product instanceof DecimalType decimal
                ? new DecimalType(decimal.precision(), factor instanceof DecimalType own ? own.scale() : 0)
                : product;
    }

    private static String roundable(String number, DataType type) {
        return type instanceof DecimalType decimal
                ? cast(number, new DecimalType(DecimalType.MAX_PRECISION, decimal.scale()))
                : cast(number, Primitive.DOUBLE);
    }

    /** See {@link ScalarSql#key}. */
    private static String unpruned(String value, DataType type) {
        return type.isFloating() ? "(" + value + " + 0::" + Sql.type(type) + ")" : value;
    }

    /** Clamps to what substring accepts. {@code greatest} would lose a null, and the lambda names the number once. */
    private static String offset(String number) {
        return "list_transform([" + number + "], lambda n: CASE WHEN n < 0 THEN 0 WHEN n > " + Integer.MAX_VALUE
                + " THEN " + Integer.MAX_VALUE + " ELSE n END)[1]::BIGINT";
    }

    /** Since the epoch or midnight, in 128 bits. */
    private static String nanos(String value, DataType type) {
        if (type == Primitive.DATE) {
            return "(CAST(" + value + " - DATE '1970-01-01' AS HUGEINT) * " + DAY + ")";
        }
        return type.countsNanoseconds()
                ? "CAST(epoch_ns(" + value + ") AS HUGEINT)"
                : "(CAST(epoch_us(" + value + ") AS HUGEINT) * 1000)";
    }

    private static String nanosOfDay(String value, DataType type) {
        return type.countsNanoseconds()
                ? "((epoch_ns(" + value + ") % " + DAY + " + " + DAY + ") % " + DAY + ")"
                : "(epoch_us(" + cast(value, Primitive.TIME) + ") * 1000)";
    }

    /** DuckDB's own casts from nanoseconds round to microseconds first, which can change the day. */
    private static String date(String value, DataType type) {
        return type.countsNanoseconds()
                ? "(DATE '1970-01-01' + CAST((" + nanos(value, type) + " + " + DAY + "::HUGEINT * 200000) // " + DAY
                        + " - 200000 AS INTEGER))"
                : cast(value, Primitive.DATE);
    }

    private static String timeOfDay(String nanos) {
        return "strftime(make_timestamp_ns(" + nanos + "), '%H:%M:%S.%n')";
    }

    private static String seconds(String nanos) {
        return "CAST(" + nanos + " AS DECIMAL(28,0)) * 0.000000001";
    }

    private static String cast(String sql, DataType type) {
        return "CAST(" + sql + " AS " + Sql.type(type) + ")";
    }
}
