package io.sluice.engine.sql;

import io.sluice.duckdb.ScalarSql;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Layout;
import java.util.List;
import java.util.Set;

/**
 * Writes one grouping's aggregates as SQL.
 *
 * @param compared the outputs that decide which groups come or in which order, or that must be steady for another reason
 * @param cautious whether to average wide decimals as doubles, since their exact sum could overflow
 */
record AggregateSql(Set<Field> compared, boolean cautious) {
    private static final int DOUBLE_BITS = 53;

    /** The functions that aggregates are made of; by default, DuckDB's own. */
    interface Functions {
        Functions DIRECT = (function, value) -> function + "(" + value + ")";

        /** One of count, sum, min and max. */
        String call(String function, String value);

        default String countDistinct(String value) {
            return "count(DISTINCT " + value + ")";
        }

        /** {@code scale} is a decimal's, and otherwise zero. */
        default String average(String value, int scale) {
            return "avg(" + value + ")";
        }
    }

    String of(Grouping.Aggregate aggregate, List<Field> fields, Functions functions) {
        Scalar term = aggregate.term();
        if (term == null) {
            return functions.call("count", "*");
        }
        String value = ScalarSql.key(term, fields);
        boolean isCompared = compared.contains(aggregate.output());
        boolean steady = isCompared && term.type().isFloating();
        return switch (aggregate.method()) {
            case COUNT -> functions.call("count", "*");
            case COUNT_DISTINCT -> functions.countDistinct(value);
            case SUM -> steady ? steadySum(value, functions) : functions.call("sum", value);
            case AVERAGE ->
                steady
                        ? steadySum(value, functions) + " / " + functions.call("count", value)
                        : average(value, term.type(), isCompared, functions);
            case MIN -> functions.call("min", value);
            case MAX -> functions.call("max", value);
        };
    }

    private String average(String value, DataType type, boolean isCompared, Functions functions) {
        if (cautious && type.layout() == Layout.BYTES) {
            return functions.average(value + "::DOUBLE", 0);
        }
        int scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
        return isCompared ? steadyAverage(value, scale, functions) : functions.average(value, scale);
    }

    /**
     * An average of integers or decimals that is rounded at the same steps as the index's, so that groups that tie keep
     * their places between pages. DuckDB's own has more bits in between, and only its cast from text rounds just once.
     */
    private static String steadyAverage(String value, int scale, Functions functions) {
        return "replace(" + functions.call("sum", value) + "::VARCHAR, '.', '')::DOUBLE / ("
                + functions.call("count", value) + " * '" + Math.pow(10, scale) + "'::DOUBLE)";
    }

    /**
     * A sum that is rounded only at the end, as the index's is. A plain one depends on the order of adding, so groups
     * that almost tie would change places between pages. Each value is cut into three pieces of 18 bits, whose sums are
     * exact while the total stays within some 2^35 times the least value. Cutting overflows for the largest doubles.
     */
    private static String steadySum(String value, Functions functions) {
        String whole = value + "::DOUBLE";
        String high = leadingBits(whole, 18);
        String longer = leadingBits(whole, 36);
        String sum = "(" + functions.call("sum", high) + " + (" + functions.call("sum", longer + " - " + high) + " + "
                + functions.call("sum", whole + " - " + longer) + "))";
        return "(CASE WHEN isfinite(" + sum + ") THEN " + sum + " ELSE " + functions.call("sum", whole) + " END)";
    }

    /** Veltkamp's split. */
    private static String leadingBits(String value, int bits) {
        String scaled = value + " * " + ((1L << (DOUBLE_BITS - bits)) + 1) + "::DOUBLE";
        return "(" + scaled + " - (" + scaled + " - " + value + "))";
    }
}
