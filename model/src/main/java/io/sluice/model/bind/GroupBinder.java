package io.sluice.model.bind;

import io.sluice.model.Names;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Query;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Binds one {@code groupby} or {@code aggregate}. */
final class GroupBinder {
    private GroupBinder() {}

    /** The grouping, with nothing filtered from its output yet. */
    static Grouping bind(Query.Group group, Scope scope, TermBinder terms) {
        Set<String> names = new HashSet<>();
        List<Grouping.Key> keys = new ArrayList<>(group.keys().size());
        for (Expression.Name path : group.keys()) {
            Scalar term = comparable(terms.term(path, Primitive.STRING), "groupby");
            String name = keyName(scope.resolve(path.segments()), term);
            if (names.add(name)) {
                keys.add(new Grouping.Key(new Field(name, term.type()), term));
            }
        }
        List<Grouping.Aggregate> aggregates = new ArrayList<>(group.measures().size());
        for (Query.Measure measure : group.measures()) {
            if (!names.add(measure.alias())) {
                throw Types.invalid("$apply gives two columns the name " + Names.quote(measure.alias())
                        + ". Choose another alias.");
            }
            Scalar term = measure.operand() == null ? null : terms.term(measure.operand(), Primitive.INT64);
            DataType type = term == null ? Primitive.INT64 : resultType(measure.method(), term);
            aggregates.add(new Grouping.Aggregate(new Field(measure.alias(), type), measure.method(), term));
        }
        return new Grouping(keys, aggregates, Condition.ALWAYS);
    }

    static Scalar comparable(Scalar term, String use) {
        if (!term.type().isComparable()) {
            throw Types.invalid(use + " cannot use a value of type " + term.type()
                    + ", which has no order. Use a plain column, or a struct's member as a/b.");
        }
        return term;
    }

    /** The key's path, with struct members in the table's own spelling. */
    private static String keyName(Scope.Resolved path, Scalar term) {
        if (path.members().isEmpty()) {
            return path.column().name();
        }
        int last = path.members().size() - 1;
        Scope.Resolved parent = new Scope.Resolved(path.column(), path.members().subList(0, last));
        return term instanceof Scalar.Member member
                ? keyName(parent, member.struct()) + "/" + member.field().name()
                : keyName(parent, ((Scalar.Call) term).arguments().get(0)) + "/"
                        + path.members().get(last);
    }

    private static DataType resultType(Grouping.Method method, Scalar term) {
        DataType type = comparable(term, "aggregate").type();
        if ((method == Grouping.Method.SUM || method == Grouping.Method.AVERAGE) && !Types.isNumber(type)) {
            throw Types.invalid("sum and average take numbers, not " + type + ". Use min, max or countdistinct.");
        }
        return switch (method) {
            case COUNT, COUNT_DISTINCT -> Primitive.INT64;
            case MIN, MAX -> type;
            case AVERAGE -> Primitive.DOUBLE;
            case SUM ->
                type.isFloating() ? Primitive.DOUBLE : new DecimalType(DecimalType.MAX_PRECISION, Types.scale(type));
        };
    }
}
