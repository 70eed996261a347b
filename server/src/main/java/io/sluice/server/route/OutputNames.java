package io.sluice.server.route;

import io.sluice.model.query.Expression;
import io.sluice.model.query.Expression.Name;
import io.sluice.model.query.Literal;
import io.sluice.model.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lets a caller's options use the names that a route's {@code rename} shows. They match exactly, so that none hides a
 * column whose name differs in case.
 *
 * @param originals the table's name for each
 * @param variables those of the enclosing lambdas
 */
record OutputNames(Map<String, String> originals, List<String> variables) {
    static OutputNames of(Map<String, String> rename) {
        Map<String, String> originals = new HashMap<>();
        rename.forEach((from, to) -> originals.put(to, from));
        return new OutputNames(originals, List.of());
    }

    String original(String name) {
        return originals.getOrDefault(name, name);
    }

    /** The query in the table's names. Its equalities, and the options that the route sets, have them already. */
    Query resolve(Query query, Route route) {
        OutputNames names = this;
        List<Query.Step> steps = new ArrayList<>();
        for (Query.Step step : query.apply()) {
            switch (step) {
                case Query.Filter(Expression test) -> steps.add(new Query.Filter(names.resolve(test)));
                case Query.Group group -> {
                    steps.add(names.resolve(group));
                    names = names.after(group);
                }
            }
        }
        return new Query(
                query.equalities(),
                steps,
                query.filter().map(names::resolve),
                query.count(),
                route.orderby().isPresent()
                        ? query.orderBy()
                        : query.orderBy().stream().map(names::resolve).toList(),
                query.skip(),
                query.top(),
                route.select().isEmpty()
                        ? query.select().stream().map(names::path).toList()
                        : query.select(),
                route.expand().isPresent()
                        ? query.expand()
                        : query.expand().stream().map(this::resolve).toList(),
                query.pageSize(),
                query.after(),
                query.version(),
                query.asOf(),
                query.format(),
                query.usesClock());
    }

    private Query.Order resolve(Query.Order order) {
        return new Query.Order(resolve(order.key()), order.descending());
    }

    private Query.Expand resolve(Query.Expand expand) {
        return new Query.Expand(expand.relation().map(this::original), expand.options());
    }

    private Query.Group resolve(Query.Group group) {
        return new Query.Group(
                group.keys().stream().map(this::path).toList(),
                group.measures().stream()
                        .map(measure -> measure.operand() == null
                                ? measure
                                : new Query.Measure(measure.alias(), measure.method(), resolve(measure.operand())))
                        .toList());
    }

    private Expression resolve(Expression expression) {
        return switch (expression) {
            case Literal literal -> literal;
            case Name name -> path(name);
            case Expression.Comparison(var relation, var left, var right) ->
                new Expression.Comparison(relation, resolve(left), resolve(right));
            case Expression.Arithmetic(var operator, var left, var right) ->
                new Expression.Arithmetic(operator, resolve(left), resolve(right));
            case Expression.Junction(var conjunction, var parts) ->
                new Expression.Junction(conjunction, resolve(parts));
            case Expression.Not(var operand) -> new Expression.Not(resolve(operand));
            case Expression.AnyOf(var operand, var values) -> new Expression.AnyOf(resolve(operand), values);
            case Expression.Invocation(var function, var arguments) ->
                new Expression.Invocation(function, resolve(arguments));
            case Expression.Quantifier(var list, var all, var variable, var test) ->
                new Expression.Quantifier(
                        path(list), all, variable, within(variable).resolve(test));
        };
    }

    private List<Expression> resolve(List<Expression> expressions) {
        return expressions.stream().map(this::resolve).toList();
    }

    private Name path(Name name) {
        if (name.segments().isEmpty()
                || (!name.fromRow() && variables.contains(name.segments().getFirst()))) {
            return name;
        }
        List<String> segments = new ArrayList<>(name.segments());
        segments.set(0, original(segments.getFirst()));
        // A variable may have the column's own name.
        return new Name(segments, name.fromRow() || variables.contains(segments.getFirst()));
    }

    private OutputNames within(String variable) {
        List<String> inner = new ArrayList<>(variables);
        inner.add(variable);
        return new OutputNames(originals, inner);
    }

    /** An aggregate's alias means the aggregate from then on. */
    private OutputNames after(Query.Group group) {
        Map<String, String> left = new HashMap<>(originals);
        group.measures().forEach(measure -> left.remove(measure.alias()));
        return new OutputNames(left, variables);
    }
}
