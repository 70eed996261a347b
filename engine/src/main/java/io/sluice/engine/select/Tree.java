package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.sluice.duckdb.NaturalSql;
import java.util.List;
import java.util.function.Predicate;

/** Reads the syntax trees that DuckDB's {@code json_serialize_sql} gives. */
final class Tree {
    private Tree() {}

    /** The kind of a query, a table reference, a modifier or an operator. */
    static String type(JsonNode node) {
        return node.path("type").asText();
    }

    /** The kind of an expression; empty for any other node. */
    static String kind(JsonNode node) {
        return node.path("class").asText();
    }

    /** Empty if it has none. */
    static String alias(JsonNode node) {
        return node.path("alias").asText();
    }

    /** The parts of a table's, function's or type's name. */
    static List<String> path(JsonNode node) {
        return texts(node.path("qualified_name").path("path"));
    }

    /** The parts of a column reference; none for any other node. */
    static List<String> columnNames(JsonNode node) {
        return texts(node.path("column_names"));
    }

    static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    static ArrayNode array(List<String> texts) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        texts.forEach(array::add);
        return array;
    }

    /** Whether the node, or any below it, passes a test. */
    static boolean holds(JsonNode node, Predicate<JsonNode> test) {
        if (test.test(node)) {
            return true;
        }
        for (JsonNode child : node) {
            if (holds(child, test)) {
                return true;
            }
        }
        return false;
    }

    /** A name as DuckDB compares it. */
    static String fold(String name) {
        return NaturalSql.fold(name);
    }

    static boolean same(String name, String other) {
        return fold(name).equals(fold(other));
    }
}
