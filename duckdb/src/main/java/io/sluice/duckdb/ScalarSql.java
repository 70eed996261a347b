package io.sluice.duckdb;

import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.StructType;
import java.util.List;
import java.util.StringJoiner;

/** Terms as SQL, each of exactly the type that {@link Sql#type} gives for it. */
public final class ScalarSql {
    private ScalarSql() {}

    /** Column {@code i} of {@code columns} is called {@link Sql#column}{@code (i)}. */
    public static String of(Scalar term, List<Field> columns) {
        return switch (term) {
            case Scalar.Column(Field field) -> {
                int index = columns.indexOf(field);
                if (index < 0) {
                    throw new IllegalArgumentException(term + " is not among the columns given");
                }
                yield Sql.column(index);
            }
            case Scalar.Constant constant -> Sql.literal(constant.value(), constant.type());
            case Scalar.Member(Scalar struct, Field field) ->
                member(
                        of(struct, columns),
                        ((StructType) struct.type()).fields().indexOf(field));
            case Scalar.Call call ->
                CallSql.of(
                        call,
                        call.arguments().stream()
                                .map(argument -> of(argument, columns))
                                .toList());
            case Scalar.Passes(Condition condition) -> passes(condition, columns);
            case Scalar.Lambda lambda -> lambda(lambda, columns);
            case Scalar.Narrowed(Scalar whole, DataType type) -> narrow(of(whole, columns), whole.type(), type, 0);
            case Scalar.Element element -> "e" + element.depth();
        };
    }

    /**
     * The term as a key to sort, group or aggregate by. Adding zero turns -0.0 into 0.0, and keeps DuckDB from using
     * Parquet's statistics, which leave NaN out.
     */
    public static String key(Scalar term, List<Field> columns) {
        String sql = of(term, columns);
        return term.type().isFloating() ? "(" + sql + " + 0::" + Sql.type(term.type()) + ")" : sql;
    }

    private static String lambda(Scalar.Lambda lambda, List<Field> columns) {
        String list = of(lambda.list(), columns);
        // The usual test, for one value, has a function that copies no list.
        if (!lambda.all()
                && lambda.test() instanceof Condition.In in
                && in.term().equals(lambda.element())
                && !in.term().type().isFloating()
                && !in.values().hasNull()
                && in.values().ranges().size() == 1
                && in.values().ranges().get(0).isSingleValue()) {
            return "coalesce(list_contains(" + list + ", "
                    + Sql.literal(in.values().ranges().get(0).low(), in.term().type()) + "), false)";
        }
        String test = (lambda.all() ? "NOT " : "") + passes(lambda.test(), columns);
        return "(coalesce(len(list_filter(" + list + ", lambda " + of(lambda.element(), columns) + ": " + test
                + ")), 0) " + (lambda.all() ? "=" : ">") + " 0)";
    }

    private static String passes(Condition condition, List<Field> columns) {
        return "coalesce(" + ConditionSql.inTerm(condition, columns) + ", false)";
    }

    private static String member(String struct, int index) {
        return "struct_extract(" + struct + ", '" + Sql.member(index) + "')";
    }

    private static String narrow(String value, DataType from, DataType to, int depth) {
        if (from.equals(to)) {
            return value;
        }
        if (from instanceof ListType list) {
            String element = "n" + depth;
            return "list_transform(" + value + ", lambda " + element + ": "
                    + narrow(element, list.element(), ((ListType) to).element(), depth + 1) + ")";
        }
        List<Field> all = ((StructType) from).fields();
        List<String> ids = all.stream().map(Field::id).toList();
        List<Field> kept = ((StructType) to).fields();
        StringJoiner members = new StringJoiner(", ", "struct_pack(", ")");
        for (int i = 0; i < kept.size(); i++) {
            int source = ids.indexOf(kept.get(i).id());
            members.add(Sql.member(i) + " := "
                    + narrow(
                            member(value, source),
                            all.get(source).type(),
                            kept.get(i).type(),
                            depth));
        }
        return "(CASE WHEN " + value + " IS NOT NULL THEN " + members + " END)";
    }
}
