package io.sluice.model.bind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Expression.Relation;
import io.sluice.model.query.Literal;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds expressions as tests. A test may be true, false or null, so "not" is pushed down by asking for the rows where
 * its operand is false, which are not all the rows where it is not true.
 */
final class ConditionBinder {
    private final TermBinder terms;
    private final @Nullable RelationBinder related;

    ConditionBinder(TermBinder terms) {
        this.terms = terms;
        related = terms.relationBinder();
    }

    Condition whereTrue(Expression test) {
        return where(test, true);
    }

    Condition where(Expression test, boolean outcome) {
        Condition followed = related == null ? null : related.where(test, outcome);
        if (followed != null) {
            return followed;
        }
        if (test instanceof Expression.Junction junction) {
            List<Condition> parts = new ArrayList<>(junction.parts().size());
            for (Expression part : related == null ? junction.parts() : related.grouped(junction)) {
                parts.add(where(part, outcome));
            }
            return Conditions.join(junction.conjunction() == outcome, parts);
        }
        if (test instanceof Expression.Not not) {
            return where(not.operand(), !outcome);
        }
        if (test instanceof Expression.Comparison comparison) {
            Condition direct = comparedWithBoolean(comparison, outcome);
            return direct != null ? direct : membership(test, outcome);
        }
        return test instanceof Expression.AnyOf ? membership(test, outcome) : is(terms.test(test), outcome);
    }

    /** Sees through {@code (a or b) eq true}, which some clients write for {@code a or b}. */
    private @Nullable Condition comparedWithBoolean(Expression.Comparison comparison, boolean outcome) {
        boolean composite = comparison.left() instanceof Expression.Junction
                || comparison.left() instanceof Expression.Not
                || comparison.left() instanceof Expression.Comparison;
        return composite
                        && comparison.relation() == (outcome ? Relation.EQ : Relation.NE)
                        && comparison.right() instanceof Literal.Bool wanted
                ? where(comparison.left(), wanted.value())
                : null;
    }

    private Condition membership(Expression test, boolean outcome) {
        TermBinder.Membership membership = terms.membership(test);
        Scalar term = membership.term();
        ValueSet values = outcome ? membership.values() : ValueSets.complement(membership.values());
        if (term.type() != Primitive.BOOLEAN || !(isTextSearch(term) || term instanceof Scalar.Passes)) {
            return Conditions.in(term, values);
        }
        boolean hasTrue = ValueSets.contains(values, Value.of(1));
        if (hasTrue == ValueSets.contains(values, Value.of(0))) {
            return Conditions.in(term, values);
        }
        Condition known = is(term, hasTrue);
        return values.hasNull() && term instanceof Scalar.Call search
                ? Conditions.or(List.of(known, Conditions.in(search.arguments().get(0), ValueSets.NULL)))
                : known;
    }

    private static Condition is(Scalar test, boolean outcome) {
        if (test instanceof Scalar.Passes passes && passes.condition() instanceof Condition.In in) {
            return outcome ? in : Conditions.in(in.term(), ValueSets.complement(in.values()));
        }
        if (!isTextSearch(test)) {
            return Conditions.in(test, outcome ? ValueSets.TRUE : ValueSets.FALSE);
        }
        Scalar.Call search = (Scalar.Call) test;
        Scalar subject = search.arguments().get(0);
        Value sought = requireNonNull(((Scalar.Constant) search.arguments().get(1)).value());
        String text = new String(sought.asBytes(), UTF_8);
        if (search.operation() != Operation.STARTS_WITH) {
            return new Condition.Contains(subject, text, search.operation() == Operation.ENDS_WITH, !outcome);
        }
        ValueSet starting = LiteralSets.startingWith(text);
        return Conditions.in(subject, outcome ? starting : ValueSets.withNull(ValueSets.complement(starting), false));
    }

    /** Whether the term looks for constant text, which can then be kept out of it. */
    private static boolean isTextSearch(Scalar term) {
        return term instanceof Scalar.Call call
                && (call.operation() == Operation.CONTAINS
                        || call.operation() == Operation.STARTS_WITH
                        || call.operation() == Operation.ENDS_WITH)
                && call.arguments().get(1) instanceof Scalar.Constant sought
                && sought.value() != null;
    }
}
