package io.sluice.model.query;

import io.sluice.model.plan.Grouping;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One request for a table's rows. Its parts apply in the order given here.
 *
 * @param equalities column names with values, as text; a repeated column means "any of"
 * @param select empty for every column
 * @param usesClock whether it calls {@code now()}, so that its result may change while the table does not
 */
public record Query(
        List<Map.Entry<String, String>> equalities,
        List<Step> apply,
        Optional<Expression> filter,
        boolean count,
        List<Order> orderBy,
        long skip,
        OptionalLong top,
        List<Expression.Name> select,
        List<Expand> expand,
        int pageSize,
        Optional<String> after,
        OptionalLong version,
        Optional<Instant> asOf,
        Optional<String> format,
        boolean usesClock) {

    /** Whether it asks for a version by number or time. */
    public boolean namesVersion() {
        return version.isPresent() || asOf.isPresent();
    }

    /** The same query, on only those of the table's rows that pass the filter of another. */
    public Query within(Query outer) {
        if (outer.filter.isEmpty()) {
            return this;
        }
        List<Step> steps = new ArrayList<>(apply);
        steps.add(0, new Filter(outer.filter.get()));
        return new Query(
                equalities,
                steps,
                filter,
                count,
                orderBy,
                skip,
                top,
                select,
                expand,
                pageSize,
                after,
                version,
                asOf,
                format,
                usesClock || outer.usesClock);
    }

    /**
     * Related rows to show in each row.
     *
     * @param relation empty for every relation
     * @param options apply to the related rows of each row in turn
     */
    public record Expand(Optional<String> relation, Query options) {}

    public record Order(Expression key, boolean descending) {}

    /** A transformation of {@code $apply}. */
    public sealed interface Step {}

    public record Filter(Expression test) implements Step {}

    /** Either {@code groupby} or, without keys, {@code aggregate}. */
    public record Group(List<Expression.Name> keys, List<Measure> measures) implements Step {}

    /** An aggregate; {@code operand} is absent for {@code $count}. */
    public record Measure(
            String alias, Grouping.Method method, @Nullable Expression operand) {}
}
