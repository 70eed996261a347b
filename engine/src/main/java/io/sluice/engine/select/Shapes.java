package io.sluice.engine.select;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.NaturalSql;
import io.sluice.duckdb.Session;
import io.sluice.duckdb.Sql;
import io.sluice.model.Cancellation;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.QueryLimits;
import io.sluice.model.type.Field;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the columns of SELECTs by binding them to empty tables, so that no error can tell of a file or a row. */
final class Shapes {
    static final int MAX_COLUMNS = 10_000;
    private static final int REMEMBERED_CHARACTERS = 4_000_000;

    /**
     * A SELECT's result.
     *
     * @param columns with distinct names
     * @param renamed whether some had to be renamed for that
     */
    record Shape(List<Field> columns, List<ResultType> types, boolean renamed) {}

    private record Key(String text, Map<String, List<Field>> inputs, List<Scalar.Constant> parameters) {}

    private final DuckDb database;
    private final Cache<Key, Shape> shapes = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(REMEMBERED_CHARACTERS)
            .<Key, Shape>weigher((key, shape) -> key.text().length()
                    + key.parameters().toString().length()
                    + 100 * (shape.columns().size() + 10))
            .build();

    Shapes(DuckDb database) {
        this.database = database;
    }

    Shape of(
            Statement statement,
            Map<String, List<Field>> inputs,
            List<Scalar.Constant> parameters,
            Cancellation cancellation) {
        Key key = new Key(statement.text(), inputs, statement.shapesByParameters() ? parameters : List.of());
        Supplier<String> with = () -> statement.with(input -> empty(requireNonNull(inputs.get(input))));
        Shape shape = shapes.getIfPresent(key);
        if (shape == null) {
            // DESCRIBE renames nothing when it is given the SELECT itself, so a plain subquery will not do.
            shape = describe(
                    with.get() + "SELECT * FROM (DESCRIBE " + statement.text() + ")", parameters, cancellation);
            shapes.put(key, shape);
        }
        TextParameters.check(database, () -> with.get() + statement.text(), statement.parameters(), parameters);
        return shape;
    }

    private Shape describe(String sql, List<Scalar.Constant> parameters, Cancellation cancellation) {
        List<List<String>> described;
        try (Session session = new Session(database, cancellation)) {
            described = session.texts(sql, parameters, 2);
        } catch (DuckDbException e) {
            throw SqlFailures.explain(e);
        }
        QueryLimits.check(described.size(), MAX_COLUMNS, "columns in a result");
        List<String> written = described.stream().map(List::getFirst).toList();
        List<String> names = NaturalSql.distinct(written);
        List<ResultType> types =
                described.stream().map(row -> ResultType.of(row.getLast())).toList();
        return new Shape(
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Field(names.get(i), types.get(i).type()))
                        .toList(),
                types,
                !names.equals(written));
    }

    private static String empty(List<Field> columns) {
        List<String> names = NaturalSql.names(columns);
        return columns.isEmpty()
                ? "SELECT true AS " + Run.NO_COLUMN
                : IntStream.range(0, names.size())
                        .mapToObj(i -> "NULL::"
                                + NaturalSql.EMBEDDED.type(columns.get(i).type()) + " AS "
                                + Sql.identifier(names.get(i)))
                        .collect(Collectors.joining(", ", "SELECT ", ""));
    }
}
