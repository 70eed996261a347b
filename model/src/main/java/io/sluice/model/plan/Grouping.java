package io.sluice.model.plan;

import io.sluice.model.type.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row per distinct combination of keys, or exactly one row when there are no keys. Later steps, and
 * {@code having}, refer to its output as {@link Scalar.Column}s of the {@code output} fields.
 *
 * <p>Null is a key like any other. -0.0 and 0.0 are one value, given as 0.0 in keys, minima, maxima and sums.
 *
 * @param steady whether floating sums must not depend on the order of adding, which rows that are hidden can change
 */
public record Grouping(List<Key> keys, List<Aggregate> aggregates, Condition having, boolean steady) {
    public Grouping(List<Key> keys, List<Aggregate> aggregates, Condition having) {
        this(keys, aggregates, having, false);
    }

    /** The columns of the result: the keys, then the aggregates. */
    public List<Field> output() {
        List<Field> fields = new ArrayList<>(keys.size() + aggregates.size());
        keys.forEach(key -> fields.add(key.output()));
        aggregates.forEach(aggregate -> fields.add(aggregate.output()));
        return fields;
    }

    public record Key(Field output, Scalar term) {}

    /** {@code term} is absent for {@link Method#COUNT} alone. */
    public record Aggregate(
            Field output, Method method, @Nullable Scalar term) {}

    /** All but {@code COUNT} leave out nulls; all but the two counts give null when no value is left. */
    public enum Method {
        /** Rows, as an int64. */
        COUNT,
        /** An int64. */
        COUNT_DISTINCT,
        /** Exact for integers and decimals, as a decimal of 38 digits with the term's scale; else a double. */
        SUM,
        /** A double. */
        AVERAGE,
        MIN,
        MAX
    }
}
