package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.duckdb.NaturalSql;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Expression.Relation;
import io.sluice.model.query.Literal;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Says what a SELECT's WHERE asks of one table's rows, as far as that is comparisons of columns with constants. */
final class RowTests {
    static final Expression ALWAYS = Literal.TRUE;

    private final Survey.Use use;
    private final List<Field> columns;
    private final List<String> names;
    private final List<Scalar.Constant> parameters;
    private final boolean mergesColumns;
    private boolean exact = true;

    /** {@code columns} are all that the statement can see of the table. */
    RowTests(Survey.Use use, List<Field> columns, List<Scalar.Constant> parameters) {
        this.use = use;
        this.columns = columns;
        this.names = NaturalSql.names(columns).stream().map(Tree::fold).toList();
        this.parameters = parameters;
        this.mergesColumns = Tree.holds(
                use.select().path("from_table"),
                node -> !node.path("using_columns").isEmpty()
                        || node.path("ref_type").asText().equals("NATURAL"));
    }

    /** A test that is passed by every row that has a part in the SELECT's result. */
    Expression where() {
        JsonNode where = use.select().path("where_clause");
        return !isFilteredAsItIs() ? unknown() : where.isObject() ? test(where) : ALWAYS;
    }

    /** Whether {@link #where} left nothing out. */
    boolean wasExact() {
        return exact;
    }

    /** Whether leaving out some of the table's rows takes just those from what the WHERE is given. */
    boolean isFilteredAsItIs() {
        return !use.select().hasNonNull("sample") && isPreserved(use.select().path("from_table"));
    }

    /** The table's column that an expression is. */
    Optional<Field> column(JsonNode expression) {
        List<String> parts = Tree.columnNames(expression);
        boolean own =
                parts.size() == 1 ? !mergesColumns : parts.size() == 2 && Tree.same(parts.getFirst(), use.qualifier());
        int place = own ? names.indexOf(Tree.fold(parts.getLast())) : -1;
        return place < 0 ? Optional.empty() : Optional.of(columns.get(place));
    }

    @SuppressWarnings("ReferenceEquality") // a table that is named twice has two equal nodes
    private boolean isPreserved(JsonNode from) {
        if (from.hasNonNull("sample") || !from.path("column_name_alias").isEmpty()) {
            return false;
        }
        if (!Tree.type(from).equals("JOIN")) {
            return from == use.reference();
        }
        String join = from.path("join_type").asText();
        return Tree.alias(from).isEmpty()
                && Outputs.isPlainJoin(from)
                && ((List.of("INNER", "LEFT", "SEMI", "ANTI").contains(join) && isPreserved(from.path("left")))
                        || (List.of("INNER", "RIGHT").contains(join) && isPreserved(from.path("right"))));
    }

    private Expression test(JsonNode node) {
        JsonNode children = node.path("children");
        return switch (Tree.type(node)) {
            case "CONJUNCTION_AND" -> all(children.valueStream().map(this::test).toList());
            case "CONJUNCTION_OR" -> any(children.valueStream().map(this::test).toList());
            case "COMPARE_EQUAL" -> comparison(node, Relation.EQ);
            case "COMPARE_NOTEQUAL" -> comparison(node, Relation.NE);
            case "COMPARE_LESSTHAN" -> comparison(node, Relation.LT);
            case "COMPARE_LESSTHANOREQUALTO" -> comparison(node, Relation.LE);
            case "COMPARE_GREATERTHAN" -> comparison(node, Relation.GT);
            case "COMPARE_GREATERTHANOREQUALTO" -> comparison(node, Relation.GE);
            case "COMPARE_BETWEEN" ->
                together(
                        true,
                        List.of(
                                compare(node.path("input"), Relation.GE, node.path("lower")),
                                compare(node.path("input"), Relation.LE, node.path("upper"))));
            case "COMPARE_IN" ->
                together(
                        false,
                        IntStream.range(1, children.size())
                                .mapToObj(i -> compare(children.get(0), Relation.EQ, children.get(i)))
                                .toList());
            case "OPERATOR_IS_NULL" -> ofColumn(children.get(0), column -> is(column, Relation.EQ, Literal.NULL));
            case "OPERATOR_IS_NOT_NULL" -> ofColumn(children.get(0), column -> is(column, Relation.NE, Literal.NULL));
            case "COLUMN_REF" ->
                ofColumn(
                        node,
                        column ->
                                column.type() == Primitive.BOOLEAN ? is(column, Relation.EQ, Literal.TRUE) : unknown());
            default -> unknown();
        };
    }

    private Expression ofColumn(JsonNode node, Function<Field, Expression> test) {
        return column(node).map(test).orElseGet(this::unknown);
    }

    /** The operands of BETWEEN and IN take one type and collation, so one that is not understood may change all. */
    private Expression together(boolean conjunction, List<Optional<Expression>> tests) {
        return tests.stream().allMatch(Optional::isPresent)
                ? new Expression.Junction(
                        conjunction, tests.stream().map(Optional::orElseThrow).toList())
                : unknown();
    }

    private Expression comparison(JsonNode node, Relation relation) {
        return compare(node.path("left"), relation, node.path("right"))
                .or(() -> compare(node.path("right"), relation.mirrored(), node.path("left")))
                .orElseGet(this::unknown);
    }

    private Optional<Expression> compare(JsonNode term, Relation relation, JsonNode constant) {
        if (Constants.isCast(term, "date")) {
            return column(term.path("child"))
                    .filter(column -> Constants.isMoment(column.type()))
                    .flatMap(column -> Constants.day(constant, parameters).map(day -> onDay(column, relation, day)));
        }
        return column(term)
                .flatMap(column -> Constants.read(constant, column.type(), parameters)
                        .map(literal -> relation == Relation.NE
                                // In SQL, a null differs from nothing.
                                ? any(List.of(is(column, Relation.LT, literal), is(column, Relation.GT, literal)))
                                : is(column, relation, literal)));
    }

    private static Expression onDay(Field column, Relation relation, Literal.Quantity day) {
        Literal next = new Literal.Quantity(day.kind(), day.amount().add(Constants.SECONDS_PER_DAY));
        return switch (relation) {
            case LT, GE -> is(column, relation, day);
            case LE -> is(column, Relation.LT, next);
            case GT -> is(column, Relation.GE, next);
            case EQ -> all(List.of(is(column, Relation.GE, day), is(column, Relation.LT, next)));
            case NE -> any(List.of(is(column, Relation.LT, day), is(column, Relation.GE, next)));
        };
    }

    private Expression unknown() {
        exact = false;
        return ALWAYS;
    }

    private static Expression is(Field column, Relation relation, Literal literal) {
        return new Expression.Comparison(relation, new Expression.Name(List.of(column.name()), false), literal);
    }

    private static Expression all(List<Expression> tests) {
        return new Expression.Junction(true, tests);
    }

    private static Expression any(List<Expression> tests) {
        return new Expression.Junction(false, tests);
    }
}
