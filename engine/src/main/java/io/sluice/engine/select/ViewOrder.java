package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.duckdb.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The order in which a view's rows are served: by its own ORDER BY, and then by all its columns. */
final class ViewOrder {
    private ViewOrder() {}

    /** Sort keys over {@code c0, c1, …}; empty if the view sorts by more than its result holds. */
    static Optional<List<String>> of(BoundSelect view) {
        List<String> keys = new ArrayList<>();
        Set<Integer> used = new HashSet<>();
        for (JsonNode key : orders(view.statement().query())) {
            List<Integer> places = places(key.path("expression"), view);
            if (places.isEmpty()
                    || !places.stream()
                            .allMatch(i -> view.shape().types().get(i).keepsOrder())) {
                return Optional.empty();
            }
            String direction = (Tree.type(key).equals("DESCENDING") ? " DESC" : "")
                    + (key.path("null_order").asText().contains("FIRST") ? " NULLS FIRST" : "");
            places.stream().filter(used::add).forEach(i -> keys.add(Sql.column(i) + direction));
        }
        IntStream.range(0, view.columns().size()).filter(used::add).forEach(i -> keys.add(Sql.column(i)));
        return Optional.of(keys);
    }

    /** The query without its ORDER BY, if it has one that decides nothing but the order. */
    static Optional<JsonNode> removed(JsonNode query) {
        if (orders(query).isEmpty() || Outputs.picksRows(query)) {
            return Optional.empty();
        }
        JsonNode copy = query.deepCopy();
        ((ArrayNode) copy.path("modifiers")).removeIf(modifier -> modifier.has("orders"));
        return Optional.of(copy);
    }

    private static List<JsonNode> orders(JsonNode query) {
        return query.path("modifiers")
                .valueStream()
                .flatMap(modifier -> modifier.path("orders").valueStream())
                .toList();
    }

    /** The result's columns that a sort key stands for; none if it is something else. */
    private static List<Integer> places(JsonNode key, BoundSelect view) {
        IntStream all = IntStream.range(0, view.columns().size());
        if (Tree.kind(key).equals("STAR")) {
            boolean everything = !key.hasNonNull("expr")
                    && key.path("exclude_list").isEmpty()
                    && key.path("relation_name").asText().isEmpty();
            return everything ? all.boxed().toList() : List.of();
        }
        List<String> name = Tree.columnNames(key);
        String number = key.path("literal").path("kind").asText().equals("INTEGER")
                ? key.path("literal").path("text").asText()
                : "";
        List<Integer> named = all.filter(i -> number.equals(Integer.toString(i + 1))
                        || (name.size() == 1
                                && !view.shape().renamed()
                                && Tree.same(
                                        name.getFirst(), view.columns().get(i).name())))
                .boxed()
                .toList();
        JsonNode items = view.statement().query().path("select_list");
        if (!named.isEmpty()
                || items.size() != view.columns().size()
                || view.shape().renamed()) {
            return named;
        }
        JsonNode wanted = bare(key);
        return IntStream.range(0, items.size())
                .filter(i -> bare(items.get(i)).equals(wanted))
                .limit(1)
                .boxed()
                .toList();
    }

    /** An expression without its alias and its place in the text. */
    private static JsonNode bare(JsonNode expression) {
        ObjectNode copy = expression.deepCopy();
        forgetPlaces(copy.put("alias", ""));
        return copy;
    }

    private static void forgetPlaces(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.remove(List.of("query_location", "query_location_length"));
        }
        node.forEach(ViewOrder::forgetPlaces);
    }
}
