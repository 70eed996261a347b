package io.sluice.engine.select;

import io.sluice.duckdb.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Bounds the functions that make a value as long as a number says, since DuckDB does not count that against its
 * memory. A temporary macro takes the place of each.
 */
final class Generators {
    static final String REFUSAL = "A generated text or list is over the limit of 1000000 characters or elements."
            + " For a long series of rows, use range() in FROM.";

    /** A call, and SQL for the length of its result, which {@code n} decides; none if it is left as it is. */
    private record Form(String parameters, String length) {
        /** The test is in an argument, since DuckDB computes a constant call even in a branch that is not taken. */
        String define(String function) {
            String bounded = length.isEmpty()
                    ? "n"
                    : "CASE WHEN " + length + " > 1000000 THEN error(" + Sql.string(REFUSAL) + ") ELSE n END";
            return "(" + parameters + ") AS system.main." + function + "("
                    + parameters.replaceAll(" [A-Z]+", "").replace("n", bounded) + ")";
        }
    }

    private Generators() {}

    /** The statement that bounds a function, if it needs one. */
    static Optional<String> guard(String function) {
        List<Form> forms = switch (function) {
            case "repeat" ->
                List.of(
                        new Form("a BLOB, n", "octet_length(a) * n::DOUBLE"),
                        new Form("a, n", "length(a) * n::DOUBLE"));
            case "lpad", "rpad" -> List.of(new Form("a, n, b", "n::DOUBLE"));
            case "list_resize", "array_resize" ->
                List.of(new Form("a, n", "n::DOUBLE"), new Form("a, n, b", "n::DOUBLE"));
            case "range", "generate_series" ->
                List.of(
                        new Form("n", "n::DOUBLE"),
                        new Form("a, n", "n::DOUBLE - a::DOUBLE"),
                        new Form("a BIGINT, b BIGINT, n BIGINT", "(b::DOUBLE - a::DOUBLE) / nullif(n, 0)"),
                        new Form("a, b, n", ""));
            default -> List.of();
        };
        return forms.isEmpty()
                ? Optional.empty()
                : Optional.of(forms.stream()
                        .map(form -> form.define(function))
                        .collect(Collectors.joining(", ", "CREATE OR REPLACE TEMP MACRO " + function, "")));
    }
}
