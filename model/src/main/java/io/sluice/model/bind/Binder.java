package io.sluice.model.bind;

import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Literal;
import io.sluice.model.query.OptionNames;
import io.sluice.model.query.Query;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;

/** Binds queries to one table under one policy. Made once per schema, and safe for concurrent use. */
public final class Binder {
    private final Scope table;
    private final Scope visible;
    private final Policy policy;

    /** The rows that a view keeps. */
    private final Condition kept;

    public Binder(StructType schema, Policy policy) {
        this.policy = policy;
        this.kept = Condition.ALWAYS;
        this.table = new Scope(schema.fields());
        this.visible = new Scope(schema.fields().stream()
                .filter(field -> policy.showsColumn().test(field.name()))
                .toList());
    }

    private Binder(Scope table, Scope visible, Policy policy, Condition kept) {
        this.table = table;
        this.visible = visible;
        this.policy = policy;
        this.kept = kept;
    }

    /** For some of a table's columns, and those of its rows that pass a condition. */
    public static Binder of(List<Field> columns, Condition rows) {
        Scope scope = new Scope(columns);
        return new Binder(scope, scope, Policy.ALLOW_ALL, rows);
    }

    /**
     * For a view of the rows that pass a test, where this binder has no policy.
     *
     * @param columns by each of the view's names, the present one
     */
    public Binder picking(SequencedMap<String, String> columns, Expression test) {
        Condition passes = new ConditionBinder(new TermBinder(visible, Instant.EPOCH)).whereTrue(test);
        Scope picked = visible.picking(columns);
        return new Binder(picked, picked, Policy.ALLOW_ALL, Conditions.and(List.of(kept, passes)));
    }

    /** The same, but these columns, where they exist, match regardless of case. The policy's own test stays exact. */
    public Binder ignoringCase(List<String> columns) {
        if (columns.isEmpty()) {
            return this;
        }
        Set<Field> fields = new HashSet<>();
        columns.stream()
                .map(table::find)
                .filter(Objects::nonNull)
                .forEach(column -> fields.addAll(column.term().columns()));
        return new Binder(table, visible.ignoringCase(fields), policy, kept);
    }

    /** Whether the table has this column, but the policy does not show it. */
    public boolean hides(String column) {
        Plan.Output found = table.find(column);
        return found != null && !policy.showsColumn().test(found.name());
    }

    /** Throws if there is no such column, or its values cannot be compared. */
    public KeyColumn keyColumn(String name) {
        Scalar column = GroupBinder.comparable(visible.column(name).term(), "A key");
        return new KeyColumn((Scalar.Column) column, visible.ignoresCase(column));
    }

    /** The rows that the policy shows. */
    public Condition shownRows(Instant now) {
        return policy.rows().isEmpty()
                ? kept
                : new ConditionBinder(new TermBinder(table, now))
                        .whereTrue(policy.rows().get());
    }

    Scope visible() {
        return visible;
    }

    public Plan bind(Query query) {
        return bind(query, query.usesClock() || policy.rows().isPresent() ? Instant.now() : Instant.EPOCH);
    }

    /** Binds with a given value for {@code now()}, which must be the same for all pages of a result. */
    public Plan bind(Query query, Instant now) {
        return bind(query, now, Relations.NONE);
    }

    /** Binds all but {@code $expand}. */
    public Plan bind(Query query, Instant now, Relations relations) {
        List<Condition> tests = new ArrayList<>(2);
        if (policy.rows().isPresent() || !Conditions.isAlways(kept)) {
            tests.add(shownRows(now));
        }
        TermBinder terms = new TermBinder(visible, now, relations, Origin.ROW);
        addEqualities(query.equalities(), terms, tests);

        // Each grouping ends a stage: the tests gathered until then apply to its input.
        List<Grouping> groupings = new ArrayList<>(0);
        Condition filter = Condition.ALWAYS;
        Scope scope = visible;
        for (Query.Step step : query.apply()) {
            if (step instanceof Query.Group group) {
                filter = endStage(tests, groupings, filter);
                Grouping grouping = GroupBinder.bind(group, scope, terms);
                groupings.add(grouping);
                scope = scope.after(grouping);
                terms = new TermBinder(scope, now);
            } else {
                tests.add(new ConditionBinder(terms).whereTrue(((Query.Filter) step).test()));
            }
        }
        if (query.filter().isPresent()) {
            tests.add(new ConditionBinder(terms).whereTrue(query.filter().get()));
        }
        return new Plan(
                endStage(tests, groupings, filter),
                groupings,
                order(query.orderBy(), terms, groupings),
                Selection.bind(query.select(), scope, relations),
                query.skip(),
                query.top(),
                query.pageSize(),
                query.count());
    }

    /** Moves the tests into the last grouping or, without one, into the filter; and gives the filter. */
    private static Condition endStage(List<Condition> tests, List<Grouping> groupings, Condition filter) {
        Condition all = Conditions.and(tests);
        tests.clear();
        if (groupings.isEmpty()) {
            return all;
        }
        Grouping last = groupings.remove(groupings.size() - 1);
        groupings.add(new Grouping(last.keys(), last.aggregates(), all));
        return filter;
    }

    private void addEqualities(List<Map.Entry<String, String>> equalities, TermBinder terms, List<Condition> tests) {
        if (equalities.isEmpty()) {
            return;
        }
        Map<String, List<Literal>> values = new LinkedHashMap<>(4);
        for (Map.Entry<String, String> equality : equalities) {
            values.computeIfAbsent(
                            visible.column(equality.getKey(), OptionNames::adviceFor)
                                    .name(),
                            name -> new ArrayList<>(1))
                    .add(new Literal.Text(equality.getValue()));
        }
        values.forEach((name, texts) -> {
            TermBinder.Membership any = terms.among(visible.column(name).term(), Expression.Relation.EQ, texts, name);
            tests.add(Conditions.in(any.term(), any.values()));
        });
    }

    private static List<Plan.SortKey> order(List<Query.Order> written, TermBinder terms, List<Grouping> groupings) {
        if (written.isEmpty() && groupings.isEmpty()) {
            return List.of();
        }
        Map<Scalar, Plan.SortKey> keys = new LinkedHashMap<>();
        for (Query.Order order : written) {
            Scalar term = GroupBinder.comparable(terms.term(order.key(), Primitive.STRING), "$orderby");
            if (!term.columns().isEmpty()) {
                keys.putIfAbsent(term, new Plan.SortKey(term, order.descending()));
            }
        }
        if (!groupings.isEmpty()) {
            for (Grouping.Key key : groupings.get(groupings.size() - 1).keys()) {
                Scalar term = new Scalar.Column(key.output());
                keys.putIfAbsent(term, new Plan.SortKey(term, false));
            }
        }
        return List.copyOf(keys.values());
    }
}
