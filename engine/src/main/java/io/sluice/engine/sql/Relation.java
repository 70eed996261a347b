package io.sluice.engine.sql;

import io.sluice.duckdb.ConditionSql;
import io.sluice.duckdb.ScalarSql;
import io.sluice.duckdb.Sql;
import io.sluice.model.plan.Boundary;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Fallible;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Quota;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.type.Field;
import io.sluice.model.type.Value;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows as SQL text, in which field {@code i} is {@link Sql#column}{@code (i)}.
 *
 * @param filtered whether other rows are read to find them, which may be hidden or deleted
 */
record Relation(String sql, List<Field> fields, boolean filtered) {
    static final String POSITION = "pos";

    Relation(String sql, List<Field> fields) {
        this(sql, fields, false);
    }

    /** Tests that may fail meet only the rows that pass the others, among which is a role's rule. */
    Relation where(Condition condition) {
        if (!Fallible.mayFail(condition)) {
            return Conditions.isAlways(condition) ? this : where(ConditionSql.of(condition, fields));
        }
        Map<Boolean, List<Condition>> byRisk = (condition instanceof Condition.And(var parts)
                        ? parts
                        : List.of(condition))
                .stream().collect(Collectors.partitioningBy(Fallible::mayFail));
        return where(Conditions.and(byRisk.getOrDefault(false, List.of())))
                .whereLast(ConditionSql.of(Conditions.and(byRisk.getOrDefault(true, List.of())), fields));
    }

    /** The rows that sort after a boundary, ties being broken by position. */
    Relation after(List<Plan.SortKey> order, Boundary boundary) {
        String test = POSITION + " > " + boundary.position();
        for (int i = order.size() - 1; i >= 0; i--) {
            Plan.SortKey key = order.get(i);
            Value value = boundary.values().get(i);
            ValueSet equal = value == null
                    ? ValueSets.NULL
                    : ValueSets.equalTo(value, key.term().type());
            ValueSet later = later(key, value);
            // Said as "not before, and ...", the first key's part is a plain range that Parquet can skip by.
            test = in(key.term(), ValueSets.union(List.of(equal, later))) + " AND (" + in(key.term(), later) + " OR ("
                    + test + "))";
        }
        return order.stream().anyMatch(key -> Fallible.mayFail(key.term())) ? whereLast(test) : where(test);
    }

    /** Each key's rows that sort first, ties being broken by position. They come in no particular order. */
    Relation firstOfEach(Quota quota, List<Plan.SortKey> order) {
        // DuckDB turns this test into a quick aggregate that drops the sign of -0.0, so only positions go through it.
        return where(POSITION + " IN (SELECT " + POSITION + from() + " QUALIFY "
                + number(quota, order, List.of(POSITION)) + " <= " + quota.rows() + ")");
    }

    /** The same for rows without positions. The square root keeps DuckDB from that aggregate. */
    Relation firstOfEach(Quota quota, List<Plan.SortKey> order, List<String> tieBreakers) {
        return new Relation(
                "SELECT *" + from() + " QUALIFY sqrt(" + number(quota, order, tieBreakers) + ") <= sqrt(" + quota.rows()
                        + ")",
                fields);
    }

    private String number(Quota quota, List<Plan.SortKey> order, List<String> tieBreakers) {
        String keys =
                quota.keys().stream().map(key -> ScalarSql.key(key, fields)).collect(Collectors.joining(", "));
        return "row_number() OVER (PARTITION BY " + keys + orderBy(order, tieBreakers) + ")";
    }

    Relation head(long rows) {
        return new Relation("SELECT *" + from() + " LIMIT " + rows, fields);
    }

    Relation group(Grouping grouping, AggregateSql aggregates) {
        return groups(
                grouping,
                grouping.keys().stream()
                        .map(key -> ScalarSql.key(key.term(), fields))
                        .toList(),
                grouping.aggregates().stream()
                        .map(aggregate -> aggregates.of(aggregate, fields, AggregateSql.Functions.DIRECT))
                        .toList(),
                sql);
    }

    /** A grouping's groups, given SQL for each of its keys and aggregates over a SELECT. */
    static Relation groups(Grouping grouping, List<String> keys, List<String> aggregates, String source) {
        StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM (" + source + ")");
        StringJoiner groupBy = new StringJoiner(", ", " GROUP BY ", "").setEmptyValue("");
        int column = 0;
        for (String key : keys) {
            select.add(key + " AS g" + column++);
            groupBy.add(Integer.toString(column));
        }
        for (int i = 0; i < aggregates.size(); i++) {
            select.add("CAST(" + aggregates.get(i) + " AS "
                    + Sql.type(grouping.aggregates().get(i).output().type()) + ") AS g" + column++);
        }
        // Renamed a level up, as DuckDB lets an expression refer to an alias beside it.
        String names = IntStream.range(0, column).mapToObj(Sql::column).collect(Collectors.joining(", "));
        return new Relation("SELECT * FROM (" + select + groupBy + ") AS g(" + names + ")", grouping.output())
                .where(grouping.having());
    }

    /** A query for the rows that sort first, ties being broken by position. */
    String first(List<Plan.SortKey> order, long rows) {
        return "SELECT *" + from() + orderBy(order, List.of(POSITION)) + " LIMIT " + rows;
    }

    /** A query for a plan's columns of these groups, in its order. Groups have no positions; zeros stand in. */
    String groupsOf(Plan plan) {
        return select(plan.terms(), "0::BIGINT") + orderBy(plan.order(), List.of());
    }

    String count() {
        return "SELECT count(*)" + from();
    }

    /** A query for the terms and then {@code last}, which is SQL. */
    String select(List<Scalar> terms, String last) {
        StringJoiner select = new StringJoiner(", ", "SELECT ", from());
        terms.forEach(term -> select.add(ScalarSql.of(term, fields)));
        return select.add(last).toString();
    }

    /** An ORDER BY clause for the keys and then {@code tieBreakers}, which are SQL; empty without either. */
    String orderBy(List<Plan.SortKey> order, List<String> tieBreakers) {
        StringJoiner keys = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
        for (Plan.SortKey key : order) {
            keys.add(ScalarSql.key(key.term(), fields) + (key.descending() ? " DESC NULLS LAST" : " ASC NULLS FIRST"));
        }
        tieBreakers.forEach(keys::add);
        return keys.toString();
    }

    private static ValueSet later(Plan.SortKey key, @Nullable Value value) {
        if (value == null) {
            return key.descending() ? ValueSets.NONE : ValueSets.NOT_NULL;
        }
        return key.descending()
                ? ValueSets.withNull(ValueSets.below(value, false, key.term().type()), true)
                : ValueSets.above(value, false, key.term().type());
    }

    private String in(Scalar term, ValueSet values) {
        return ConditionSql.of(Conditions.in(term, values), fields);
    }

    private Relation where(String test) {
        return new Relation("SELECT *" + from() + " WHERE " + test, fields, true);
    }

    /**
     * Applies a test to these rows alone, and not to the others that were read to find them. DuckDB moves
     * no filter below the volatile column that it reads.
     */
    private Relation whereLast(String test) {
        if (!filtered) {
            return where(test);
        }
        return new Relation(
                "SELECT * EXCLUDE (kept) FROM (SELECT *, random() < 2 AS kept" + from() + ") WHERE CASE WHEN kept THEN "
                        + test + " END",
                fields,
                true);
    }

    private String from() {
        return " FROM (" + sql + ")";
    }
}
