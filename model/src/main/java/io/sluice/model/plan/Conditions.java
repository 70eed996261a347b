package io.sluice.model.plan;

import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes {@link Condition}s in their normal form, and looks inside them. */
public final class Conditions {
    private Conditions() {}

    public static Condition in(Scalar term, ValueSet values) {
        ValueSet set = term.type() == Primitive.BOOLEAN ? booleans(values) : values;
        if (term instanceof Scalar.Constant constant) {
            return of(constant.value() == null ? set.hasNull() : ValueSets.contains(set, constant.value()));
        }
        if (set.ranges().isEmpty() && !set.hasNull()) {
            return Condition.NEVER;
        }
        return set.hasNull()
                        && set.ranges().size() == 1
                        && isUnbounded(set.ranges().get(0))
                ? Condition.ALWAYS
                : new Condition.In(term, set);
    }

    public static Condition of(boolean passes) {
        return passes ? Condition.ALWAYS : Condition.NEVER;
    }

    public static Condition and(List<Condition> parts) {
        return join(true, parts);
    }

    public static Condition or(List<Condition> parts) {
        return join(false, parts);
    }

    /** Passed by exactly the rows that fail a condition. */
    public static Condition not(Condition condition) {
        return switch (condition) {
            case Condition.In(Scalar term, ValueSet values) -> in(term, ValueSets.complement(values));
            case Condition.Contains(Scalar term, String text, boolean atEnd, boolean negated) ->
                or(List.of(new Condition.Contains(term, text, atEnd, !negated), in(term, ValueSets.NULL)));
            case Condition.And(List<Condition> parts) ->
                or(parts.stream().map(Conditions::not).toList());
            case Condition.Or(List<Condition> parts) ->
                and(parts.stream().map(Conditions::not).toList());
        };
    }

    public static boolean isAlways(Condition condition) {
        return condition instanceof Condition.And and && and.parts().isEmpty();
    }

    public static boolean isNever(Condition condition) {
        return condition instanceof Condition.Or or && or.parts().isEmpty();
    }

    /** The table's columns that the condition reads, in the order of their first use. */
    public static Set<Field> columns(Condition condition) {
        if (condition instanceof Condition.In in) {
            return in.term().columns();
        }
        if (condition instanceof Condition.Contains contains) {
            return contains.term().columns();
        }
        Set<Field> columns = new LinkedHashSet<>();
        parts(condition).forEach(part -> columns.addAll(columns(part)));
        return columns;
    }

    /** The number of its tests and of their ranges. */
    public static long size(Condition condition) {
        return switch (condition) {
            case Condition.In in -> 1L + in.values().ranges().size();
            case Condition.Contains _ -> 1;
            case Condition.And _, Condition.Or _ ->
                parts(condition).stream().mapToLong(Conditions::size).sum();
        };
    }

    /** As {@link Scalar#identity()}. */
    static String identity(Condition condition) {
        if (condition instanceof Condition.In in) {
            StringJoiner text = new StringJoiner(",", "in(", ")").add(in.term().identity());
            for (ValueSet.Range range : in.values().ranges()) {
                text.add((range.includesLow() ? "[" : "(") + identity(range.low()) + ";" + identity(range.high())
                        + (range.includesHigh() ? "]" : ")"));
            }
            return text.add(Boolean.toString(in.values().hasNull())).toString();
        }
        if (condition instanceof Condition.Contains contains) {
            return "contains(" + contains.term().identity() + "," + Value.of(contains.text()) + "," + contains.atEnd()
                    + "," + contains.negated() + ")";
        }
        return parts(condition).stream()
                .map(Conditions::identity)
                .collect(Collectors.joining(",", condition instanceof Condition.And ? "and(" : "or(", ")"));
    }

    static String identity(@Nullable Value value) {
        return value instanceof Value.OfLong number ? Long.toString(number.value()) : String.valueOf(value);
    }

    /** Joins with "and" or "or", flattening, merging the tests of one term and dropping what is constant. */
    public static Condition join(boolean conjunction, List<Condition> parts) {
        if (parts.size() <= 1) {
            return parts.isEmpty() ? of(conjunction) : parts.get(0);
        }
        Map<Scalar, List<ValueSet>> sets = new LinkedHashMap<>();
        List<Condition> others = new ArrayList<>();
        for (Condition part : parts) {
            boolean sameKind = conjunction ? part instanceof Condition.And : part instanceof Condition.Or;
            for (Condition inner : sameKind ? parts(part) : List.of(part)) {
                if (inner instanceof Condition.In in) {
                    sets.computeIfAbsent(in.term(), term -> new ArrayList<>(2)).add(in.values());
                } else {
                    others.add(inner);
                }
            }
        }
        List<Condition> joined = new ArrayList<>(sets.size() + others.size());
        sets.forEach((term, values) ->
                joined.add(in(term, conjunction ? ValueSets.intersection(values) : ValueSets.union(values))));
        joined.addAll(others);
        joined.removeIf(part -> conjunction ? isAlways(part) : isNever(part));
        for (Condition part : joined) {
            if (joined.size() == 1 || isAlways(part) || isNever(part)) {
                return part;
            }
        }
        if (joined.isEmpty()) {
            return of(conjunction);
        }
        return conjunction ? new Condition.And(joined) : new Condition.Or(joined);
    }

    private static List<Condition> parts(Condition junction) {
        return junction instanceof Condition.And and ? and.parts() : ((Condition.Or) junction).parts();
    }

    private static boolean isUnbounded(ValueSet.Range range) {
        return range.low() == null && range.high() == null;
    }

    /** Gives each set of booleans one form. */
    private static ValueSet booleans(ValueSet set) {
        boolean hasFalse = ValueSets.contains(set, Value.of(0));
        if (ValueSets.contains(set, Value.of(1))) {
            return ValueSets.withNull(hasFalse ? ValueSets.NOT_NULL : ValueSets.TRUE, set.hasNull());
        }
        return ValueSets.withNull(hasFalse ? ValueSets.FALSE : ValueSets.NONE, set.hasNull());
    }
}
