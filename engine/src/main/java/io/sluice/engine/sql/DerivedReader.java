package io.sluice.engine.sql;

import io.sluice.model.Cancellation;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.Window;
import java.util.List;
import java.util.function.Function;

/**
 * Runs the queries of one request on {@link DerivedRows}. Like groups, they are paged by counting.
 *
 * @param cautious as in {@link AggregateSql}
 */
record DerivedReader(DerivedRows source, Plan plan, boolean cautious, Cancellation cancellation) {
    void read(Window window, RowSink into) {
        String limit = into.limit(plan.skip() + window.delivered());
        if (!plan.groupings().isEmpty()) {
            read(rows -> groups(rows, plan.order()).groupsOf(plan) + limit, plan.terms(), into);
            return;
        }
        read(
                rows -> plan.quota()
                                .map(quota -> rows.firstOfEach(quota, plan.order(), source.order()))
                                .orElse(rows)
                                .select(plan.terms(), "0::BIGINT")
                        + rows.orderBy(plan.order(), source.order())
                        + limit,
                plan.terms(),
                into);
    }

    long count() {
        return RowBuffer.number(into -> read(rows -> groups(rows, List.of()).count(), List.of(), into));
    }

    private Relation groups(Relation rows, List<Plan.SortKey> order) {
        return new Groupings(plan.groupings(), order, cautious).over(rows);
    }

    private void read(Function<Relation, String> query, List<Scalar> columns, RowSink into) {
        source.read(
                plan.filter(),
                rows -> query.apply(new Relation(rows, source.fields()).where(plan.filter())),
                RowBuffer.types(columns),
                into::fill,
                cancellation);
    }
}
