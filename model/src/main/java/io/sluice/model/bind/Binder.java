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
    private final Shown shown;
    private final Scope visible;

    /** Throws {@link ErrorCode#FORBIDDEN} if the policy does not fit the schema. */
    public Binder(StructType schema, Policy policy) {
        this(
                policy.showsAll()
                        ? new Shown(new Scope(schema.fields()), Condition.ALWAYS)
                        : new Shown(new Scope(schema.fields()), policy));
    }

    private Binder(Shown shown) {
        this(shown, shown.columns());
    }

    private Binder(Shown shown, Scope visible) {
        this.shown = shown;
        this.visible = visible;
    }

    /** For some of a table's columns, and those of its rows that pass a condition. */
    public static Binder of(List<Field> columns, Condition rows) {
        return new Binder(new Shown(new Scope(columns), rows));
    }

    /**
     * For a view of the rows that pass a test, where this binder has no policy.
     *
     * @param columns by each of the view's names, the present one
     */
    public Binder picking(SequencedMap<String, String> columns, Expression test) {
        return new Binder(new Shown(visible.picking(columns), where(test)));
    }

    /** The rows that are shown and pass a test. Neither may read the clock. */
    public Condition where(Expression test) {
        return Conditions.and(List.of(
                shown.rows(Instant.EPOCH),
                new ConditionBinder(new TermBinder(visible, Instant.EPOCH)).whereTrue(test)));
    }

    /** The same, but these columns, where they exist, match regardless of case. The policy's own test stays exact. */
    public Binder ignoringCase(List<String> columns) {
        if (columns.isEmpty()) {
            return this;
        }
        Set<Field> fields = new HashSet<>();
        columns.stream()
                .filter(column -> !hides(column))
                .map(visible::find)
                .filter(Objects::nonNull)
                .forEach(column -> fields.addAll(column.term().columns()));
        return new Binder(shown, visible.ignoringCase(fields));
    }

    /** Whether the table has this column, but the policy does not show it. */
    public boolean hides(String column) {
        return shown.hides(column);
    }

    /** The table's columns that the policy shows. */
    public List<Field> shownColumns() {
        return visible.outputs().stream()
                .flatMap(output -> output.term().columns().stream())
                .toList();
    }

    /** Throws if there is no such column, or its values cannot be compared. */
    public KeyColumn keyColumn(String name) {
        Scalar column = GroupBinder.comparable(visible.column(name).term(), "A key");
        return new KeyColumn((Scalar.Column) column, visible.ignoresCase(column));
    }

    /** The rows that the policy shows. */
    public Condition shownRows(Instant now) {
        return shown.rows(now);
    }

    /** Whether the {@link #shownRows} depend on the time. */
    public boolean usesClock() {
        return shown.usesClock();
    }

    Scope visible() {
        return visible;
    }

    public Plan bind(Query query) {
        return bind(query, query.usesClock() || usesClock() ? Instant.now() : Instant.EPOCH);
    }

    /** Binds with a given value for {@code now()}, which must be the same for all pages of a result. */
    public Plan bind(Query query, Instant now) {
        return bind(query, now, Relations.NONE);
    }

    /** Binds all but {@code $expand}. */
    public Plan bind(Query query, Instant now, Relations relations) {
        List<Condition> tests = new ArrayList<>(2);
        Condition rows = shownRows(now);
        boolean hidesRows = !Conditions.isAlways(rows);
        if (hidesRows) {
            tests.add(rows);
        }
        TermBinder terms = new TermBinder(visible, now, relations, Origin.ROW);
        addEqualities(query.equalities(), terms, tests);

        // Each grouping ends a stage: the tests gathered until then apply to its input.
        List<Grouping> groupings = new ArrayList<>(0);
        Condition filter = Condition.ALWAYS;
        Scope scope = visible;
        for (Query.Step step : query.apply()) {
            if (step instanceof Query.Group group) {
                filter = endStage(tests, groupings, filter, hidesRows);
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
                endStage(tests, groupings, filter, hidesRows),
                groupings,
                order(query.orderBy(), terms, groupings),
                Selection.bind(query.select(), scope, relations),
                query.skip(),
                query.top(),
                query.pageSize(),
                query.count());
    }

    /** Moves the tests into the last grouping or, without one, into the filter; and gives the filter. */
    private static Condition endStage(
            List<Condition> tests, List<Grouping> groupings, Condition filter, boolean hidesRows) {
        Condition all = Conditions.and(tests);
        tests.clear();
        if (groupings.isEmpty()) {
            return all;
        }
        Grouping last = groupings.remove(groupings.size() - 1);
        groupings.add(new Grouping(last.keys(), last.aggregates(), all, hidesRows));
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
