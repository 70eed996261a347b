package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One walk over a query's tree, which holds every node to the {@link AllowList} and notes what the query names. */
final class Survey {
    /**
     * A place where a table or view is named.
     *
     * @param select the SELECT in whose FROM it stands
     */
    record Use(ObjectNode reference, JsonNode select) {
        String name() {
            return String.join(".", Tree.path(reference));
        }

        /** What qualifies its columns. */
        String qualifier() {
            String alias = Tree.alias(reference);
            return alias.isEmpty() ? Tree.path(reference).getLast() : alias;
        }
    }

    /** The common table expressions that can be named at some place, innermost first. */
    private record Scope(List<String> path, @Nullable Scope outer) {
        static final Scope NONE = new Scope(List.of(), null);

        Scope with(String... name) {
            return new Scope(folded(List.of(name)), this);
        }

        boolean has(List<String> name) {
            List<String> wanted = folded(name);
            for (Scope scope = this; scope != null; scope = scope.outer) {
                if (scope.path.equals(wanted)) {
                    return true;
                }
            }
            return false;
        }

        private static List<String> folded(List<String> name) {
            return name.stream().map(Tree::fold).toList();
        }
    }

    final List<Use> uses = new ArrayList<>();
    final List<ObjectNode> columnReferences = new ArrayList<>();
    final List<ObjectNode> parameters = new ArrayList<>();

    /** Folded, like the next two. */
    final Set<String> commonTables = new LinkedHashSet<>();

    /** Without table functions. */
    final Set<String> functions = new HashSet<>();

    /** Every name that may stand for a column. */
    final Set<String> names = new HashSet<>();

    boolean samples;

    /** The SELECTs that may read columns without naming them. */
    private final Set<JsonNode> readingAll = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The stars of {@code EXISTS (SELECT * …)}. */
    private final Set<JsonNode> idleStars = Collections.newSetFromMap(new IdentityHashMap<>());

    private final Set<JsonNode> tableFunctions = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The names that stand alone, as that of a table does for its whole row. */
    private final Set<String> lastNames = new HashSet<>();

    Survey(JsonNode query) {
        visit(query, Scope.NONE, query);
    }

    /** Whether it may read columns that are not among {@link #names}. */
    boolean readsUnnamed(Use use) {
        return readingAll.contains(use.select()) || readsByPlace(use);
    }

    /** Whether it reads the table's whole row, or renames its columns by their places. */
    boolean readsByPlace(Use use) {
        return !use.reference().path("column_name_alias").isEmpty() || lastNames.contains(Tree.fold(use.qualifier()));
    }

    private void visit(JsonNode node, Scope outer, JsonNode outerSelect) {
        if (!(node instanceof ObjectNode object)) {
            node.forEach(item -> visit(item, outer, outerSelect));
            return;
        }
        AllowList.check(node);
        JsonNode select = Tree.type(node).equals("SELECT_NODE") ? node : outerSelect;
        Scope scope = outer;
        for (JsonNode common : node.path("cte_map").path("map")) {
            visit(common.path("value"), scope, select);
            scope = scope.with(common.path("key").asText());
            commonTables.add(Tree.fold(common.path("key").asText()));
        }
        if (Tree.kind(node).isEmpty()) {
            noteClause(object, scope, select);
        } else {
            noteExpression(object, select);
        }
        for (Map.Entry<String, JsonNode> child : node.properties()) {
            boolean recurs = child.getKey().equals("right") && Tree.type(node).equals("RECURSIVE_CTE_NODE");
            if (!child.getKey().equals("cte_map")) {
                visit(child.getValue(), recurs ? withItself(node, scope) : scope, select);
            }
        }
    }

    private static Scope withItself(JsonNode recursive, Scope scope) {
        String name = recursive.path("cte_name").asText();
        return recursive.path("key_targets").isEmpty()
                ? scope.with(name)
                : scope.with(name).with("recurring", name);
    }

    private void noteClause(ObjectNode node, Scope scope, JsonNode select) {
        samples |= node.hasNonNull("sample");
        String type = Tree.type(node);
        if (type.equals("BASE_TABLE") && !scope.has(Tree.path(node))) {
            uses.add(new Use(node, select));
        }
        if (type.equals("TABLE_FUNCTION")) {
            tableFunctions.add(node.path("function"));
        }
        if (type.equals("PIVOT") || node.path("ref_type").asText().equals("NATURAL")) {
            readingAll.add(select);
        }
        name(Tree.texts(node.path("using_columns")));
    }

    private void noteExpression(ObjectNode node, JsonNode select) {
        switch (Tree.kind(node)) {
            case "COLUMN_REF" -> {
                columnReferences.add(node);
                name(Tree.columnNames(node));
                lastNames.add(Tree.fold(Tree.columnNames(node).getLast()));
            }
            case "FUNCTION", "WINDOW" -> {
                if (!tableFunctions.contains(node)) {
                    functions.add(AllowList.function(node));
                }
                // In a.b.lower(), the name's first parts are a column.
                List<String> receiver =
                        Tree.path(node).subList(0, Math.max(0, Tree.path(node).size() - 1));
                name(receiver);
                receiver.forEach(part -> lastNames.add(Tree.fold(part)));
            }
            case "STAR", "POSITIONAL_REFERENCE" -> {
                if (!idleStars.contains(node)) {
                    readingAll.add(select);
                    // It may stand for the members of a struct, or for the columns of an outer query's table.
                    String qualifier = node.path("relation_name").asText();
                    name(List.of(qualifier));
                    lastNames.add(Tree.fold(qualifier));
                }
            }
            case "SUBQUERY" -> noteIdleStar(node);
            case "PARAMETER" -> parameters.add(node);
            default -> {}
        }
    }

    private void noteIdleStar(JsonNode subquery) {
        JsonNode select = subquery.path("subquery").path("node");
        if (subquery.path("subquery_type").asText().equals("EXISTS")
                && select.path("modifiers").isEmpty()
                && !Outputs.groups(select)
                && select.path("select_list").size() == 1
                && Outputs.isBareStar(select.path("select_list").get(0))) {
            idleStars.add(select.path("select_list").get(0));
        }
    }

    private void name(List<String> parts) {
        parts.forEach(part -> names.add(Tree.fold(part)));
    }
}
