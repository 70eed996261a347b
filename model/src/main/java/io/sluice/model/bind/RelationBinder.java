package io.sluice.model.bind;

import io.sluice.model.Names;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Expression.Name;
import io.sluice.model.query.Expression.Relation;
import io.sluice.model.query.Literal;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the tests that follow a relation. Each comes to one question: how many related rows pass a condition? */
final class RelationBinder {
    private static final Scalar COUNT = new Scalar.Column(new Field("$count", Primitive.INT64));
    private static final ValueSet NONE = ValueSets.equalTo(Value.of(0), Primitive.INT64);
    private static final ValueSet SOME = ValueSets.complement(NONE);

    private final TermBinder terms;
    private final Relations relations;

    RelationBinder(TermBinder terms, Relations relations) {
        this.terms = terms;
        this.relations = relations;
    }

    /** The rows for which a test has this outcome; null if it is not, as a whole, a test of one relation. */
    @Nullable
    Condition where(Expression test, boolean outcome) {
        if (test instanceof Expression.Quantifier quantifier
                && terms.relationPath(quantifier.list()).size() == 1) {
            return follow(quantifier.list(), true, link -> quantified(link, quantifier, outcome));
        }
        if (test instanceof Expression.Comparison comparison) {
            Condition counted = counted(comparison.left(), comparison.relation(), comparison.right(), outcome);
            if (counted == null) {
                counted = counted(comparison.right(), comparison.relation().mirrored(), comparison.left(), outcome);
            }
            if (counted != null) {
                return counted;
            }
        }
        return onlyPathOf(test)
                .map(path -> follow(path, false, link -> throughOne(link, relationOf(path), test, outcome)))
                .orElse(null);
    }

    /** The parts of a junction, with those on one related row joined, so that the other table is read once. */
    List<Expression> grouped(Expression.Junction junction) {
        List<Expression> parts = new ArrayList<>();
        Map<String, List<Expression>> byRelation = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Expression part : junction.parts()) {
            onlyPathOf(part)
                    .map(path -> byRelation.computeIfAbsent(relationOf(path), name -> new ArrayList<>()))
                    .orElse(parts)
                    .add(part);
        }
        byRelation.values().forEach(group -> parts.add(new Expression.Junction(junction.conjunction(), group)));
        return parts;
    }

    private Condition follow(Name path, boolean toMany, Function<Relations.Link, Condition> test) {
        String name = relationOf(path);
        Optional<Relations.Link> link = relations.follow(name);
        if (link.isPresent() && link.get().toMany() != toMany) {
            throw Types.invalid(Names.quote(name)
                    + (toMany
                            ? " leads to one row. Test its columns as " + name + "/COLUMN."
                            : " leads to many rows. Test them as " + name
                                    + "/any(r: r/COLUMN eq 1), or declare the key of their table."));
        }
        return link.map(test).orElse(Condition.ALWAYS);
    }

    private Condition quantified(Relations.Link link, Expression.Quantifier quantifier, boolean outcome) {
        Condition passing = new ConditionBinder(terms.across(link, Origin.variable(quantifier.variable())))
                .whereTrue(quantifier.test());
        return quantifier.all()
                ? link.where(Conditions.not(passing), outcome ? NONE : SOME)
                : link.where(passing, outcome ? SOME : NONE);
    }

    /** Binds {@code lines/$count gt 1} and {@code customer eq null}. */
    private @Nullable Condition counted(Expression left, Relation relation, Expression right, boolean outcome) {
        if (left instanceof Name path
                && terms.relationPath(path).size() == 1
                && right.equals(Literal.NULL)
                && (relation == Relation.EQ || relation == Relation.NE)) {
            return follow(
                    path,
                    false,
                    link -> link.where(Condition.ALWAYS, (relation == Relation.EQ) == outcome ? NONE : SOME));
        }
        if (left instanceof Expression.Invocation call
                && call.function().equals("length")
                && call.arguments().size() == 1
                && call.arguments().getFirst() instanceof Name path
                && terms.relationPath(path).size() == 1) {
            Literal number = terms.constant(right);
            if (number != null) {
                ValueSet counts = LiteralSets.of(COUNT, relation, number, path + "/$count");
                return follow(
                        path,
                        true,
                        link -> link.where(Condition.ALWAYS, outcome ? counts : ValueSets.complement(counts)));
            }
        }
        return null;
    }

    private Condition throughOne(Relations.Link link, String name, Expression test, boolean outcome) {
        Condition passing =
                new ConditionBinder(terms.across(link, terms.origin().through(name))).where(test, outcome);
        return MissingRow.passes(passing) ? link.where(Conditions.not(passing), NONE) : link.where(passing, SOME);
    }

    /** One of an expression's paths, if they all lead through the same relation. */
    private Optional<Name> onlyPathOf(Expression expression) {
        List<Name> paths = paths(expression).toList();
        return paths.stream()
                        .allMatch(path -> terms.relationPath(path).size() > 1
                                && relationOf(path).equalsIgnoreCase(relationOf(paths.getFirst())))
                ? paths.stream().findFirst()
                : Optional.empty();
    }

    private String relationOf(Name path) {
        return terms.relationPath(path).getFirst();
    }

    /** All but those that start at a variable of the expression's own. */
    private static Stream<Name> paths(Expression expression) {
        return switch (expression) {
            case Literal _ -> Stream.empty();
            case Name name -> Stream.of(name);
            case Expression.Quantifier quantifier ->
                Stream.concat(
                        Stream.of(quantifier.list()),
                        paths(quantifier.test())
                                .filter(path -> path.fromRow()
                                        || !path.segments().getFirst().equals(quantifier.variable())));
            case Expression.Comparison comparison -> Stream.concat(paths(comparison.left()), paths(comparison.right()));
            case Expression.Arithmetic arithmetic -> Stream.concat(paths(arithmetic.left()), paths(arithmetic.right()));
            case Expression.Junction junction -> junction.parts().stream().flatMap(RelationBinder::paths);
            case Expression.Not not -> paths(not.operand());
            case Expression.AnyOf anyOf -> paths(anyOf.operand());
            case Expression.Invocation call -> call.arguments().stream().flatMap(RelationBinder::paths);
        };
    }
}
