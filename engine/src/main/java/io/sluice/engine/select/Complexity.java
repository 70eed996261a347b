package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.query.QueryLimits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Bounds the work of parsing and planning a SELECT, which DuckDB neither interrupts nor counts against its memory. It
 * copies an expression wherever one is used again, so a few lines can double that work many times over.
 */
final class Complexity {
    private static final int MAX_NESTING = 200;
    private static final int MAX_RELATIONS = 1_000;
    private static final int MAX_JOINED = 64;
    private static final int MAX_COPIES = 20_000;
    private static final String COPIES = "terms that are repeated by aliases, CASE, nullif or NOT MATERIALIZED";

    /** Planning a SELECT costs about as much as planning this many terms. */
    private static final int TERMS_PER_SELECT = 50;

    /** Macros that name an argument more than once. */
    private static final Set<String> REPEATING = AllowList.words("""
            array_pop_back array_to_string array_to_string_comma_default json_group_array json_group_object
            map_contains_entry nullif split_part wavg weighted_avg""");

    private static final Pattern TOKEN =
            Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|--[^\\r\\n]*+|/\\*.*?(?:\\*/|\\z)|\\.?[\\w$]++|\\S");

    /** A CASE, whose operand is copied for each WHEN. */
    private static final class Case {
        long start;
        long operand = -1;
    }

    private final Map<String, Long> inlined = new HashMap<>();
    private long copies;
    private int relations;

    private Complexity() {}

    /** For what the parser itself would spend. */
    static void checkText(String sql) {
        Deque<Case> cases = new ArrayDeque<>();
        long tokens = 0;
        long copied = 0;
        int depth = 0;
        for (Matcher token = TOKEN.matcher(sql); token.find(); tokens++) {
            Case open = cases.peek();
            switch (token.group().toLowerCase(Locale.ROOT)) {
                case "(" -> QueryLimits.check(++depth, MAX_NESTING, "nested parentheses");
                case ")" -> depth = Math.max(0, depth - 1);
                case "case" -> {
                    cases.push(new Case());
                    cases.element().start = tokens + copied + 1;
                }
                case "when" -> {
                    if (open != null && open.operand < 0) {
                        open.operand = tokens + copied - open.start;
                    } else if (open != null) {
                        copied += open.operand;
                        QueryLimits.check(copied, MAX_COPIES, COPIES);
                    }
                }
                case "end" -> cases.poll();
                default -> {}
            }
        }
    }

    static void checkTree(JsonNode query) {
        new Complexity().terms(query, new HashMap<>());
    }

    private static int joined(JsonNode from) {
        return Tree.type(from).equals("JOIN") ? joined(from.path("left")) + joined(from.path("right")) : 1;
    }

    /** The terms of a node, with their copies. {@code aliases} has those of each alias in the SELECT around it. */
    private long terms(JsonNode node, Map<String, Long> outerAliases) {
        String type = Tree.type(node);
        boolean select = type.equals("SELECT_NODE");
        if (select || type.equals("JOIN") || type.equals("PIVOT")) {
            QueryLimits.check(++relations, MAX_RELATIONS, "SELECTs and joins");
        }
        QueryLimits.check(joined(node.path("from_table")), MAX_JOINED, "tables in one FROM");
        Map<String, Long> aliases = select ? new HashMap<>(outerAliases) : outerAliases;
        long terms = select ? TERMS_PER_SELECT : node.has("class") ? 1 : 0;
        for (JsonNode child : node) {
            terms += child.isContainerNode() ? terms(child, aliases) : 0;
        }
        long more = 0;
        if (type.equals("BASE_TABLE")) {
            more = inlined.getOrDefault(Tree.fold(node.path("table_name").asText()), 0L);
        } else if (Tree.columnNames(node).size() > 0) {
            more = aliases.getOrDefault(Tree.fold(Tree.columnNames(node).getLast()), 1L) - 1;
        } else if (Tree.kind(node).equals("FUNCTION") && REPEATING.contains(AllowList.function(node))) {
            more = terms;
        }
        copies += more;
        QueryLimits.check(copies, MAX_COPIES, COPIES);
        terms += more;
        if (node.has("class") && !Tree.alias(node).isEmpty()) {
            aliases.put(Tree.fold(Tree.alias(node)), terms);
        } else if (node.path("value").path("materialized").asText().equals("CTE_MATERIALIZE_NEVER")) {
            inlined.put(Tree.fold(node.path("key").asText()), terms);
        }
        return terms;
    }
}
