package io.sluice.duckdb;

import io.sluice.model.plan.Condition;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.plan.ValueSet.Range;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Conditions as SQL, in the forms that DuckDB pushes into Parquet. A row that fails gives false or null. */
public final class ConditionSql {
    private static final Value NAN = Value.ofDouble(Double.NaN);

    /** Up to this many values are written as literals, by which DuckDB can skip row groups. */
    private static final int MAX_LITERALS = 1_000;

    private final List<Field> columns;
    private final boolean subqueries;

    private ConditionSql(List<Field> columns, boolean subqueries) {
        this.columns = columns;
        this.subqueries = subqueries;
    }

    /** Column {@code i} of {@code columns} is called {@link Sql#column}{@code (i)}. */
    public static String of(Condition condition, List<Field> columns) {
        return new ConditionSql(columns, true).of(condition);
    }

    /** For a condition inside a term, which may be a lambda's, where DuckDB takes no subquery. */
    static String inTerm(Condition condition, List<Field> columns) {
        return new ConditionSql(columns, false).of(condition);
    }

    private String of(Condition condition) {
        return switch (condition) {
            case Condition.And(var parts) -> parts.isEmpty() ? "true" : join(" AND ", each(parts));
            case Condition.Or(var parts) -> anyOf(each(parts));
            case Condition.Contains contains ->
                (contains.negated() ? "(NOT " : "(") + (contains.atEnd() ? "ends_with(" : "contains(")
                        + ScalarSql.of(contains.term(), columns) + ", " + Sql.string(contains.text()) + "))";
            case Condition.In in -> in(in);
        };
    }

    private String in(Condition.In in) {
        String term = ScalarSql.of(in.term(), columns);
        DataType type = in.term().type();
        if (type == Primitive.BOOLEAN) {
            return booleanIn(term, in.values());
        }
        List<String> tests = new ArrayList<>();
        if (!in.values().ranges().isEmpty()) {
            tests.add(type.isFloating() ? floatingIn(term, in.values(), type) : valueIn(term, in.values(), type));
        }
        if (in.values().hasNull()) {
            tests.add("(" + term + " IS NULL)");
        }
        return anyOf(tests);
    }

    /** Joins as a balanced tree, because DuckDB limits the depth of an expression. */
    static String join(String operator, List<String> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        int half = parts.size() / 2;
        return "(" + join(operator, parts.subList(0, half)) + operator
                + join(operator, parts.subList(half, parts.size())) + ")";
    }

    /** Names the term once: tests can hold tests, and repeating one would double the SQL at each level. */
    private static String booleanIn(String term, ValueSet set) {
        boolean hasTrue = ValueSets.contains(set, Value.of(1));
        boolean hasFalse = ValueSets.contains(set, Value.of(0));
        if (hasTrue != hasFalse) {
            return "(" + term + (set.hasNull() ? " IS DISTINCT FROM " + hasFalse : " = " + hasTrue) + ")";
        }
        if (hasTrue == set.hasNull()) {
            return Boolean.toString(hasTrue);
        }
        return "(" + term + (hasTrue ? " IS NOT NULL)" : " IS NULL)");
    }

    /**
     * Parquet's statistics leave NaN out, so from them DuckDB may wrongly settle a comparison for a whole row group.
     * NaN is therefore tested apart. Bloom filters tell the two zeros apart, so a test for zero is kept from them.
     */
    private String floatingIn(String term, ValueSet set, DataType type) {
        boolean zeroBound = set.ranges().stream().anyMatch(range -> isZero(range.low()) || isZero(range.high()));
        String numbers = valueIn(zeroBound ? "(" + term + " + 0::" + Sql.type(type) + ")" : term, set, type);
        return "(" + numbers + (ValueSets.contains(set, NAN) ? " OR isnan(" : " AND NOT isnan(") + term + "))";
    }

    private static boolean isZero(@Nullable Value bound) {
        return bound != null && Encodings.toDouble(bound.asLong()) == 0;
    }

    /** Leaves nulls out, whatever the set says. */
    private String valueIn(String term, ValueSet set, DataType type) {
        List<Range> excluded = ValueSets.complement(set).ranges();
        if (excluded.isEmpty()) {
            return "(" + term + " IS NOT NULL)";
        }
        Pieces inside = Pieces.of(set.ranges());
        Pieces outside = Pieces.of(excluded);
        boolean negated = excluded.size() > Pieces.FEW
                ? outside.cost() < inside.cost()
                : outside.bounded().isEmpty();
        return negated ? "(NOT " + within(term, outside, type) + ")" : within(term, inside, type);
    }

    private String within(String term, Pieces pieces, DataType type) {
        List<String> tests = new ArrayList<>();
        if (!pieces.listed().isEmpty()) {
            tests.add(among(term, pieces.values(), type));
        }
        pieces.bounded().forEach(range -> tests.add(range(term, range, type)));
        return anyOf(tests);
    }

    private String among(String term, List<Value> values, DataType type) {
        if (subqueries && values.size() > MAX_LITERALS) {
            return KeySql.among(term, values, type);
        }
        String literals = values.stream().map(value -> Sql.literal(value, type)).collect(Collectors.joining(", "));
        return "(" + term + (values.size() == 1 ? " = " + literals : " IN (" + literals + ")") + ")";
    }

    private static String range(String term, Range range, DataType type) {
        StringJoiner bounds = new StringJoiner(" AND ", "(", ")");
        if (range.low() != null) {
            bounds.add(term + (range.includesLow() ? " >= " : " > ") + Sql.literal(range.low(), type));
        }
        if (range.high() != null) {
            bounds.add(term + (range.includesHigh() ? " <= " : " < ") + Sql.literal(range.high(), type));
        }
        return bounds.toString();
    }

    private static String anyOf(List<String> tests) {
        return tests.isEmpty() ? "false" : join(" OR ", tests);
    }

    private List<String> each(List<Condition> parts) {
        return parts.stream().map(this::of).toList();
    }
}
