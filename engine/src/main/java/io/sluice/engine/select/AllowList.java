package io.sluice.engine.select;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a SELECT may be made of. Whatever is not listed is refused, so a new DuckDB opens no way out. */
final class AllowList {
    private static final String ONLY_TABLES = " SQL reads the lake's tables and views by name, and nothing else.";

    private static final Set<String> EXPRESSIONS = words("""
            BETWEEN CASE CAST COLLATE COLUMN_REF COMPARISON CONJUNCTION CONSTANT FUNCTION LAMBDA OPERATOR PARAMETER
            POSITIONAL_REFERENCE STAR SUBQUERY TYPE WINDOW""");

    private static final Set<String> CLAUSES = words("""
            SELECT_NODE SET_OPERATION_NODE RECURSIVE_CTE_NODE
            BASE_TABLE EMPTY EXPRESSION_LIST JOIN PIVOT SUBQUERY TABLE_FUNCTION
            DISTINCT_MODIFIER LIMIT_MODIFIER ORDER_MODIFIER ASCENDING DESCENDING ORDER_DEFAULT""");

    private static final Set<String> TABLE_FUNCTIONS = words("generate_series json_each json_tree range unnest");
    private static final Set<String> FUNCTIONS = functions();

    private AllowList() {}

    /** Checks one node, and not those below it. */
    static void check(JsonNode node) {
        String kind = Tree.kind(node);
        if (kind.isEmpty()) {
            checkClause(node);
        } else if (!EXPRESSIONS.contains(kind)) {
            throw refusal("A " + kind + " expression is not allowed in a SELECT.");
        } else if (kind.equals("FUNCTION") || kind.equals("WINDOW")) {
            checkCall(node);
        } else if (kind.equals("TYPE") && Tree.path(node).size() > 1) {
            throw refusal("A type cannot be taken from a schema. Name one of DuckDB's own.");
        }
    }

    /** The name of the function that a node calls, as DuckDB compares it. */
    static String function(JsonNode call) {
        List<String> path = Tree.path(call);
        return Tree.fold(path.isEmpty() ? call.path("function_name").asText() : path.getLast());
    }

    private static void checkCall(JsonNode call) {
        String name = function(call);
        if (!FUNCTIONS.contains(name) && !TABLE_FUNCTIONS.contains(name)) {
            throw refusal("The function " + Names.quote(name) + " is unknown or not allowed: SQL reaches no file,"
                    + " setting or secret." + Names.suggestion(name, FUNCTIONS));
        }
        if (Tree.path(call).size() > 1 && Tree.same(Tree.path(call).getFirst(), "system")) {
            throw refusal("A function cannot be taken from a catalog. Write " + Names.quote(name) + " alone.");
        }
        if (call.path("export_state").asBoolean()) {
            throw refusal("EXPORT_STATE is not allowed. Leave it out.");
        }
    }

    private static void checkClause(JsonNode node) {
        String type = Tree.type(node);
        if (type.equals("SHOW_REF")) {
            throw refusal("DESCRIBE, SHOW and SUMMARIZE are not allowed. The catalog lists the tables and columns.");
        }
        if (node.path("type").isTextual() && !CLAUSES.contains(type)) {
            throw refusal(type.replace("_QUERY_NODE", "") + " is not allowed: SQL only reads, with one SELECT.");
        }
        if (type.equals("TABLE_FUNCTION")) {
            JsonNode call = node.path("function");
            if (Tree.path(call).size() != 1 || !TABLE_FUNCTIONS.contains(function(call))) {
                throw refusal("The table function " + Names.quote(String.join(".", Tree.path(call)))
                        + " is not allowed; " + String.join(", ", TABLE_FUNCTIONS) + " are." + ONLY_TABLES);
            }
        }
        if (node.hasNonNull("at_clause")) {
            throw refusal("AT is not allowed: SQL reads the current version of each table.");
        }
        if (!node.path("pivot_enum").asText().isEmpty()) {
            throw refusal("A PIVOT cannot take its values from a type. List them after IN.");
        }
    }

    static SluiceException refusal(String message) {
        return new SluiceException(ErrorCode.INVALID_QUERY, message);
    }

    private static Set<String> functions() {
        try (InputStream list = requireNonNull(AllowList.class.getResourceAsStream("functions.txt"))) {
            return words(new String(list.readAllBytes(), UTF_8).replaceAll("(?m)^#.*", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Set<String> words(String text) {
        return Stream.of(text.strip().split("\\s+")).collect(Collectors.toCollection(TreeSet::new));
    }
}
