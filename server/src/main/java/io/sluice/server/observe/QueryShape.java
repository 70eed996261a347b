package io.sluice.server.observe;

import io.sluice.model.Effort;
import io.sluice.model.plan.Grouping;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Literal;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryLimits;
import java.util.List;
import java.util.function.Consumer;

/** A query as text, with a question mark for its cursor and for each value, since those may be personal data. */
final class QueryShape {
    static final int MAX_LENGTH = 1024;

    private final StringBuilder text = new StringBuilder();

    private QueryShape() {}

    /** It stops soon after {@link #MAX_LENGTH}. */
    static String of(Query query) {
        QueryShape shape = new QueryShape();
        shape.new Options('&').write(query);
        return shape.text.toString();
    }

    private final class Options {
        private final char separator;
        private final int start = text.length();

        Options(char separator) {
            this.separator = separator;
        }

        void write(Query query) {
            join(
                    query.equalities(),
                    "&",
                    equality -> text.append(equality.getKey()).append("=?"));
            list("$apply", query.apply(), "/", QueryShape.this::step);
            if (query.filter().isPresent()) {
                next("$filter");
                expression(query.filter().get());
            }
            list("$orderby", query.orderBy(), ",", order -> {
                expression(order.key());
                text.append(order.descending() ? " desc" : "");
            });
            list("$select", query.select(), ",", text::append);
            list("$expand", query.expand(), ",", QueryShape.this::expand);
            if (query.count()) {
                next("$count").append(true);
            }
            if (query.skip() > 0) {
                next("$skip").append(query.skip());
            }
            query.top().ifPresent(top -> next("$top").append(top));
            if (query.pageSize() != QueryLimits.DEFAULT_PAGE_SIZE) {
                next("$first").append(query.pageSize());
            }
            query.after().ifPresent(_ -> next("$after").append('?'));
            query.version().ifPresent(version -> next("$version").append(version));
            query.asOf().ifPresent(time -> next("$asof").append(time));
            query.format().ifPresent(format -> next("$format").append(format.split(";", 2)[0]));
        }

        private <T> void list(String option, List<T> items, String between, Consumer<T> writer) {
            if (!items.isEmpty()) {
                next(option);
                join(items, between, writer);
            }
        }

        private StringBuilder next(String option) {
            if (text.length() > start) {
                text.append(separator);
            }
            return text.append(option).append('=');
        }
    }

    private void expand(Query.Expand expand) {
        text.append(expand.relation().orElse("*")).append('(');
        int opened = text.length();
        new Options(';').write(expand.options());
        if (text.length() > opened) {
            text.append(')');
        } else {
            text.setLength(opened - 1);
        }
    }

    private void step(Query.Step step) {
        switch (step) {
            case Query.Filter(Expression test) -> call("filter", List.of(test));
            case Query.Group(var keys, var measures) when keys.isEmpty() -> aggregate(measures);
            case Query.Group(var keys, var measures) -> {
                text.append("groupby(");
                call("", keys);
                if (!measures.isEmpty()) {
                    text.append(',');
                    aggregate(measures);
                }
                text.append(')');
            }
        }
    }

    private void aggregate(List<Query.Measure> measures) {
        text.append("aggregate(");
        join(measures, ",", measure -> {
            Expression operand = measure.operand();
            Grouping.Method method = measure.method();
            if (operand == null) {
                text.append("$count");
            } else {
                expression(operand);
                text.append(" with ").append(Effort.label(method).replace("_", ""));
            }
            text.append(" as ").append(measure.alias());
        });
        text.append(')');
    }

    private void expression(Expression expression) {
        switch (expression) {
            case Literal.Null _ -> text.append("null");
            case Literal _ -> text.append('?');
            case Expression.Name name -> text.append(name);
            case Expression.Comparison(var relation, var left, var right) -> infix(left, relation, right);
            case Expression.Arithmetic(var operator, var left, var right) -> infix(left, operator, right);
            case Expression.Junction(boolean and, var parts) -> join(parts, and ? " and " : " or ", this::operand);
            case Expression.Not(Expression operand) -> call("not ", List.of(operand));
            case Expression.AnyOf(Expression operand, var values) -> {
                operand(operand);
                text.append(" in (").append(values.size()).append(" values)");
            }
            case Expression.Invocation(String function, var arguments) -> call(function, arguments);
            case Expression.Quantifier(var list, boolean all, String variable, Expression test) -> {
                text.append(list)
                        .append(all ? "/all(" : "/any(")
                        .append(variable)
                        .append(':');
                expression(test);
                text.append(')');
            }
        }
    }

    private void infix(Expression left, Enum<?> operator, Expression right) {
        operand(left);
        text.append(' ').append(Effort.label(operator)).append(' ');
        operand(right);
    }

    private void operand(Expression operand) {
        if (operand instanceof Expression.Junction || operand instanceof Expression.Arithmetic) {
            call("", List.of(operand));
        } else {
            expression(operand);
        }
    }

    private void call(String function, List<? extends Expression> arguments) {
        text.append(function).append('(');
        join(arguments, ",", this::expression);
        text.append(')');
    }

    private <T> void join(List<T> items, String between, Consumer<T> writer) {
        for (int i = 0; i < items.size() && text.length() <= MAX_LENGTH; i++) {
            text.append(i == 0 ? "" : between);
            writer.accept(items.get(i));
        }
    }
}
