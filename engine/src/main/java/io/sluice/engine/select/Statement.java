package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.duckdb.Sql;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** A SELECT that has been checked. It knows no table but by name, and never changes. */
public final class Statement {
    private final String text;
    private final JsonNode query;
    private final Survey survey;
    private final Map<String, String> tables;
    private final List<String> parameters;
    private final boolean shapesByParameters;

    /** {@code tables} and {@code parameters} are as {@link Renaming} gives them. */
    Statement(String text, JsonNode query, Map<String, String> tables, List<String> parameters) {
        this.text = text;
        this.query = query;
        this.survey = new Survey(query);
        this.tables = tables;
        this.parameters = parameters;
        this.shapesByParameters = hasParameterOutsideWhere(query);
    }

    /** The tables and views that it reads, as it spells them, with a dot after a schema. */
    public List<String> tables() {
        return List.copyOf(tables.values());
    }

    /** The names of its parameters, without the dollar sign; those written {@code ?} are named 1, 2 and so on. */
    public List<String> parameters() {
        return parameters;
    }

    /** The written names of {@link #tables()} by those that they have in {@link #query()}. */
    Map<String, String> inputs() {
        return tables;
    }

    JsonNode query() {
        return query;
    }

    Survey survey() {
        return survey;
    }

    String text() {
        return text;
    }

    /** Whether a parameter may decide a column's type, as it cannot from within a WHERE. */
    boolean shapesByParameters() {
        return shapesByParameters;
    }

    List<Survey.Use> uses(String input) {
        return survey.uses.stream().filter(use -> use.name().equals(input)).toList();
    }

    /**
     * A WITH clause, or nothing, that gives {@link #text()} a SELECT for each input. It also takes the names of the
     * statement's own common table expressions, so that none reaches DuckDB's catalog, however DuckDB scopes them.
     */
    String with(UnaryOperator<String> rows) {
        StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
        tables.keySet()
                .forEach(input -> with.add(Sql.identifier(input) + " AS NOT MATERIALIZED (" + rows.apply(input) + ")"));
        List<String> taken = tables.keySet().stream().map(Tree::fold).toList();
        survey.commonTables.stream()
                .filter(name -> !taken.contains(name))
                .forEach(name -> with.add(Sql.identifier(name) + " AS (SELECT 1 WHERE error('no such table'))"));
        return with.toString();
    }

    private static boolean hasParameterOutsideWhere(JsonNode node) {
        return Tree.kind(node).equals("PARAMETER")
                || (node.isArray()
                        ? node.valueStream().anyMatch(Statement::hasParameterOutsideWhere)
                        : node.propertyStream()
                                .anyMatch(child -> !child.getKey().equals("where_clause")
                                        && hasParameterOutsideWhere(child.getValue())));
    }
}
