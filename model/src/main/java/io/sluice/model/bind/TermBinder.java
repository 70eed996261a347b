package io.sluice.model.bind;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Expression.Operator;
import io.sluice.model.query.Expression.Relation;
import io.sluice.model.query.Literal;
import io.sluice.model.query.QueryLimits;
import io.sluice.model.type.DataType;
import io.sluice.model.type.ListType;
import io.sluice.model.type.Primitive;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds expressions as values, in one scope. */
final class TermBinder {
    private record Variable(String name, Scalar.Element element) {}

    private final Scope scope;
    private final Instant now;
    private final Relations relations;
    private final Origin origin;
    private final List<Variable> variables = new ArrayList<>(0);

    TermBinder(Scope scope, Instant now) {
        this(scope, now, Relations.NONE, Origin.ROW);
    }

    TermBinder(Scope scope, Instant now, Relations relations, Origin origin) {
        this.scope = scope;
        this.now = now;
        this.relations = relations;
        this.origin = origin;
    }

    Origin origin() {
        return origin;
    }

    /** Binds in the table that a relation leads to. */
    TermBinder across(Relations.Link link, Origin start) {
        return new TermBinder(link.target().visible(), now, link.onward(), start);
    }

    @Nullable
    RelationBinder relationBinder() {
        return relations.equals(Relations.NONE) ? null : new RelationBinder(this, relations);
    }

    /** A path from this row on, if it starts with a relation; else empty. A column of the same name comes first. */
    List<String> relationPath(Expression.Name name) {
        List<String> path = variable(name) == null ? origin.rest(name) : List.of();
        if (path.isEmpty() || relations.equals(Relations.NONE)) {
            return List.of();
        }
        Plan.Output column = scope.find(path.getFirst());
        boolean isColumn =
                column != null && (path.size() == 1 || !column.term().type().isComparable());
        // Asked last, since it opens the other table.
        return !isColumn && relations.has(path.getFirst()) ? path : List.of();
    }

    boolean ignoresCase(Scalar term) {
        return scope.ignoresCase(term);
    }

    /** {@code typeOfNull} is the type that the expression has if it is the constant null. */
    Scalar term(Expression expression, DataType typeOfNull) {
        if (expression instanceof Expression.Name name) {
            return path(name);
        }
        Literal literal = constant(expression);
        if (literal != null) {
            return Constants.term(literal, typeOfNull);
        }
        if (expression instanceof Expression.Arithmetic arithmetic) {
            return arithmetic(arithmetic);
        }
        if (expression instanceof Expression.Invocation call) {
            return Functions.bind(call, this);
        }
        if (expression instanceof Expression.Not not) {
            return Operators.not(test(not.operand()));
        }
        if (expression instanceof Expression.Junction junction) {
            return new Scalar.Call(
                    junction.conjunction() ? Operation.AND : Operation.OR,
                    junction.parts().stream().map(this::test).toList(),
                    Primitive.BOOLEAN);
        }
        if (expression instanceof Expression.Quantifier quantifier) {
            return quantifier(quantifier);
        }
        Membership membership = membership(expression);
        return new Scalar.Passes(Conditions.in(membership.term(), membership.values()));
    }

    /** A term that must be boolean. */
    Scalar test(Expression expression) {
        Scalar term = term(expression, Primitive.BOOLEAN);
        if (term.type() != Primitive.BOOLEAN) {
            String name = expression instanceof Expression.Name ? Names.quote(expression.toString()) : "an expression";
            throw Types.invalid("A test must be true or false, but " + name + " has type " + Operators.describe(term)
                    + ". Compare it with a value, and put a comparison after 'not' in parentheses.");
        }
        return term;
    }

    @Nullable
    Literal constant(Expression expression) {
        return Constants.fold(expression, now);
    }

    /** A comparison as a term and the values for which it holds; for all others it is false, never null. */
    record Membership(Scalar term, ValueSet values) {}

    /** {@code expression} is a comparison or an {@code in}. */
    Membership membership(Expression expression) {
        if (expression instanceof Expression.AnyOf anyOf) {
            DataType typeOfNull =
                    anyOf.operand() instanceof Literal.Null && !anyOf.values().isEmpty()
                            ? Constants.typeOf(anyOf.values().getFirst())
                            : Primitive.STRING;
            return among(term(anyOf.operand(), typeOfNull), Relation.EQ, anyOf.values(), anyOf.operand());
        }
        Expression.Comparison comparison = (Expression.Comparison) expression;
        Relation relation = comparison.relation();
        Literal left = constant(comparison.left());
        Literal right = constant(comparison.right());
        if (right != null && !(left instanceof Literal.Null)) {
            return against(comparison.left(), relation, right);
        }
        if (left != null) {
            return against(comparison.right(), relation.mirrored(), left);
        }
        boolean negated = relation == Relation.NE;
        Scalar first = term(comparison.left(), Primitive.STRING);
        Scalar second = comparedWith(first, comparison.right());
        boolean folded = first.type().equals(second.type()) && (ignoresCase(first) || ignoresCase(second));
        Scalar term = Operators.compare(
                negated ? Relation.EQ : relation,
                folded ? Caseless.fold(first) : first,
                folded ? Caseless.fold(second) : second);
        return new Membership(term, negated ? ValueSets.FALSE : ValueSets.TRUE);
    }

    /** An unknown name that is compared with a string is as likely to be text that lacks its quotes. */
    private Scalar comparedWith(Scalar first, Expression second) {
        try {
            return term(second, Primitive.STRING);
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.UNKNOWN_COLUMN && first.type() == Primitive.STRING) {
                throw new SluiceException(e.code(), e.getMessage() + " If it is text, put it in single quotes.", e);
            }
            throw e;
        }
    }

    private Membership against(Expression operand, Relation relation, Literal literal) {
        return among(term(operand, Primitive.STRING), relation, List.of(literal), operand);
    }

    /** Holds where the term stands in a relation to any of the literals. {@code subject} names it in messages. */
    Membership among(Scalar term, Relation relation, List<Literal> literals, Object subject) {
        boolean folded = ignoresCase(term);
        List<ValueSet> sets = new ArrayList<>(literals.size());
        for (Literal literal : literals) {
            sets.add(LiteralSets.of(term, relation, folded ? Caseless.fold(literal) : literal, subject));
        }
        return new Membership(folded ? Caseless.fold(term) : term, ValueSets.union(sets));
    }

    private Scalar path(Expression.Name name) {
        Variable variable = variable(name);
        if (variable != null) {
            return Scope.descend(
                    variable.element(),
                    name.segments().subList(1, name.segments().size()));
        }
        List<String> path = origin.rest(name);
        if (path.isEmpty()) {
            throw new SluiceException(
                    ErrorCode.NOT_IMPLEMENTED,
                    "Inside this any or all, Sluice supports only the related row's columns, written as "
                            + String.join("/", origin.segments()) + "/COLUMN. Test " + Names.quote(name.toString())
                            + " outside it.");
        }
        if (!relationPath(name).isEmpty()) {
            throw new SluiceException(
                    ErrorCode.NOT_IMPLEMENTED,
                    Names.quote(name.toString())
                            + " follows a relation, which Sluice supports only in a filter's test that"
                            + " reads nothing but that relation's rows. For more, join the tables in a view.");
        }
        Scope.Resolved resolved = scope.resolve(path);
        return Scope.descend(resolved.column().term(), resolved.members());
    }

    private @Nullable Variable variable(Expression.Name name) {
        for (int i = variables.size() - 1; i >= 0 && !name.fromRow(); i--) {
            if (variables.get(i).name().equals(name.segments().get(0))) {
                return variables.get(i);
            }
        }
        return null;
    }

    private Scalar arithmetic(Expression.Arithmetic arithmetic) {
        Operator operator = arithmetic.operator();
        Scalar left = term(arithmetic.left(), Primitive.INT64);
        if (arithmetic.right().equals(Literal.MINUS_ONE) && operator == Operator.MUL && !Types.isNumber(left.type())) {
            throw Types.invalid(
                    "A value of type " + left.type() + " cannot be negated. To sort downwards, write desc after it.");
        }
        if ((operator == Operator.ADD || operator == Operator.SUB)
                && constant(arithmetic.right()) instanceof Literal.Quantity duration
                && duration.kind() == Literal.Kind.DURATION) {
            return Operators.shift(
                    left,
                    operator == Operator.ADD
                            ? duration.amount()
                            : duration.amount().negate());
        }
        return Operators.arithmetic(operator, left, term(arithmetic.right(), left.type()));
    }

    private Scalar quantifier(Expression.Quantifier quantifier) {
        Scalar list = path(quantifier.list());
        if (!(list.type() instanceof ListType type)) {
            throw Types.invalid(Names.quote(quantifier.list().toString()) + " has type " + list.type()
                    + ", but any, all and in take a list. Put values after 'in' in parentheses.");
        }
        Scalar.Element element = new Scalar.Element(variables.size(), type.element());
        variables.add(new Variable(quantifier.variable(), element));
        QueryLimits.check(variables.size(), QueryLimits.MAX_LAMBDA_NESTING, "nested uses of any and all");
        Condition test = new ConditionBinder(this).whereTrue(quantifier.test());
        variables.remove(variables.size() - 1);
        return new Scalar.Lambda(list, quantifier.all(), element, test);
    }
}
