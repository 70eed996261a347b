package io.sluice.engine.sql;

import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Plan;
import io.sluice.model.type.Field;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A chain of groupings as SQL.
 *
 * @param order how the last one's groups will be sorted
 * @param cautious as in {@link AggregateSql}
 */
record Groupings(List<Grouping> steps, List<Plan.SortKey> order, boolean cautious) {
    Relation over(Relation rows) {
        return steps.isEmpty() ? rows : rest().over(rows.group(first(), firstAggregates()));
    }

    Grouping first() {
        return steps.get(0);
    }

    Groupings rest() {
        return new Groupings(steps.subList(1, steps.size()), order, cautious);
    }

    AggregateSql firstAggregates() {
        Set<Field> compared = new LinkedHashSet<>(Conditions.columns(first().having()));
        if (steps.size() > 1 || first().steady()) {
            compared.addAll(first().output());
        } else {
            order.forEach(key -> compared.addAll(key.term().columns()));
        }
        return new AggregateSql(compared, cautious);
    }
}
