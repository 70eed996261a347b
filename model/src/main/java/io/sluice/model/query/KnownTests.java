package io.sluice.model.query;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.query.Expression.AnyOf;
import io.sluice.model.query.Expression.Arithmetic;
import io.sluice.model.query.Expression.Comparison;
import io.sluice.model.query.Expression.Invocation;
import io.sluice.model.query.Expression.Junction;
import io.sluice.model.query.Expression.Name;
import io.sluice.model.query.Expression.Not;
import io.sluice.model.query.Expression.Quantifier;
import io.sluice.model.query.Expression.Relation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives a test SQL's nulls in place of OData's: a comparison with a null is neither true nor false, unless it is a test
 * for null. The result is a plain filter, in which each comparison also asks that its operands are not null.
 */
final class KnownTests {
    private KnownTests() {}

    static Expression whereTrue(Expression test) {
        return where(test, true);
    }

    private static Expression where(Expression test, boolean outcome) {
        return switch (test) {
            case Not(Expression operand) -> where(operand, !outcome);
            case Junction(boolean conjunction, List<Expression> parts) ->
                new Junction(
                        conjunction == outcome,
                        parts.stream().map(part -> where(part, outcome)).toList());
            case Quantifier(Name list, boolean all, String variable, Expression inner) -> {
                Expression each = new Quantifier(list, all == outcome, variable, where(inner, outcome));
                yield all == outcome ? new Junction(true, List.of(notNull(list), each)) : each;
            }
            case Comparison(Relation relation, Expression left, Expression right) -> {
                boolean forNull = left instanceof Literal.Null || right instanceof Literal.Null;
                if (forNull && relation != Relation.EQ && relation != Relation.NE) {
                    throw new SluiceException(ErrorCode.INVALID_QUERY, "In `rows`, test for null with eq or ne.");
                }
                yield known(test, outcome, List.of(left, right), forNull);
            }
            case AnyOf(Expression operand, List<Literal> values) ->
                known(test, outcome, List.of(operand), values.contains(Literal.NULL));
            case Literal _, Name _, Invocation _, Arithmetic _ -> {
                var _ = names(test);
                yield outcome ? test : new Not(test);
            }
        };
    }

    private static Expression known(Expression test, boolean outcome, List<Expression> operands, boolean forNull) {
        // The names too, since the length of a null list is 0.
        Set<Expression> values = new LinkedHashSet<>(operands);
        operands.forEach(operand -> values.addAll(names(operand)));
        List<Expression> parts = new ArrayList<>(List.of(outcome ? test : new Not(test)));
        if (!forNull) {
            values.stream().filter(value -> !(value instanceof Literal)).forEach(value -> parts.add(notNull(value)));
        }
        return new Junction(true, parts);
    }

    /** Throws if the value holds a test, whose result would be false where it should be unknown. */
    private static List<Name> names(Expression value) {
        return switch (value) {
            case Literal _ -> List.of();
            case Name name -> List.of(name);
            case Arithmetic(var _, Expression left, Expression right) -> names(List.of(left, right));
            case Invocation(var _, List<Expression> arguments) -> names(arguments);
            case Not _, Junction _, Quantifier _, Comparison _, AnyOf _ ->
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        "In `rows`, a test cannot be used as a value. Join tests with 'and' and 'or', and put a"
                                + " comparison after 'not' in parentheses.");
        };
    }

    private static List<Name> names(List<Expression> values) {
        return values.stream().flatMap(value -> names(value).stream()).toList();
    }

    private static Expression notNull(Expression value) {
        return new Comparison(Relation.NE, value, Literal.NULL);
    }
}
