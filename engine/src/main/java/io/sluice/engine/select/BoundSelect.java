package io.sluice.engine.select;

import static java.util.Objects.requireNonNull;

import io.sluice.duckdb.NaturalSql;
import io.sluice.lake.Snapshot;
import io.sluice.model.Fingerprint;
import io.sluice.model.bind.Binder;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Expression;
import io.sluice.model.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A statement with what its names stand for.
 *
 * @param sources by the keys of {@link Statement#inputs()}
 */
record BoundSelect(
        Statement statement, List<Scalar.Constant> parameters, Map<String, Source> sources, Shapes.Shape shape) {
    List<Field> columns() {
        return shape.columns();
    }

    Source source(String input) {
        return requireNonNull(sources.get(input));
    }

    Volatility volatility() {
        return sources.values().stream()
                .map(Source::volatility)
                .reduce(Volatility.of(statement.survey()), Volatility::or);
    }

    /** The places among its source's columns of those that the statement may read. */
    List<Integer> needed(String input) {
        List<String> names = NaturalSql.names(source(input).columns());
        boolean all = statement.uses(input).stream().anyMatch(statement.survey()::readsUnnamed);
        return IntStream.range(0, names.size())
                .filter(i -> all || statement.survey().names.contains(Tree.fold(names.get(i))))
                .boxed()
                .toList();
    }

    /** A test that is passed by every row of a source that has a part in a result row which passes {@code result}. */
    Condition wanted(String input, Condition result) {
        List<Field> columns = source(input).columns();
        return Conditions.or(statement.uses(input).stream()
                .map(use -> Conditions.and(List.of(
                        bind(new RowTests(use, columns, parameters).where(), columns),
                        Conditions.isAlways(result) ? result : pushed(result, passedThrough(use)))))
                .toList());
    }

    /** By folded name, the result's columns that are those of a table in the outermost FROM. */
    @SuppressWarnings("ReferenceEquality") // a subquery may equal another
    Map<String, Field> passedThrough(Survey.Use use) {
        return use.select() == statement.query() && !shape.renamed()
                ? Outputs.passedThrough(use, source(use.name()).columns())
                : Map.of();
    }

    /** The tables that it reads, also through views. */
    Stream<Snapshot> tables() {
        return sources.values().stream().flatMap(source -> switch (source) {
            case Source.Table table -> Stream.of(table.snapshot());
            case Source.View view -> view.select().tables();
        });
    }

    /** The same for two only if they read the same, whoever they were bound for. */
    Fingerprint fingerprint() {
        return fingerprint(table -> table.fingerprint().toString());
    }

    /** Like {@link #fingerprint}, but kept by commits. */
    Fingerprint lineage() {
        return fingerprint(Snapshot::tableId);
    }

    private Fingerprint fingerprint(Function<Snapshot, String> identity) {
        List<String> parts = new ArrayList<>(List.of(statement.text()));
        for (String input : statement.inputs().keySet()) {
            List<Field> columns = source(input).columns();
            needed(input).forEach(i -> parts.add(columns.get(i).name()));
            parts.add(
                    switch (source(input)) {
                        case Source.Table table ->
                            identity.apply(table.snapshot()) + new Scalar.Passes(table.rows()).identity();
                        case Source.View view ->
                            view.select().fingerprint(identity).toString();
                    });
        }
        return Fingerprint.of(parts);
    }

    private static Condition bind(Expression test, List<Field> columns) {
        return test.equals(RowTests.ALWAYS)
                ? Condition.ALWAYS
                : Binder.of(columns, Condition.ALWAYS).where(test);
    }

    private static Condition pushed(Condition condition, Map<String, Field> passed) {
        return switch (condition) {
            case Condition.And(List<Condition> parts) ->
                Conditions.and(parts.stream().map(part -> pushed(part, passed)).toList());
            case Condition.Or(List<Condition> parts) ->
                Conditions.or(parts.stream().map(part -> pushed(part, passed)).toList());
            case Condition.In(Scalar.Column(Field output), var values) -> {
                Field column = passed.get(Tree.fold(output.name()));
                yield column != null && column.type().equals(output.type())
                        ? Conditions.in(new Scalar.Column(column), values)
                        : Condition.ALWAYS;
            }
            default -> Condition.ALWAYS;
        };
    }
}
