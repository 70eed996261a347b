package io.sluice.engine.select;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.duckdb.NaturalSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Edits a tree so that each table can be given as a common table expression, and each parameter by its number. */
final class Renaming {
    private Renaming() {}

    /** Gives each table a name of one part that DuckDB tells from the others. Returns the written names by those. */
    static Map<String, String> tables(Survey survey) {
        List<String> written =
                survey.uses.stream().map(Survey.Use::name).distinct().toList();
        List<String> distinct = NaturalSql.distinct(written);
        Map<String, String> tables = new LinkedHashMap<>();
        Map<String, String> given = new HashMap<>();
        for (int i = 0; i < written.size(); i++) {
            tables.put(distinct.get(i), written.get(i));
            given.put(written.get(i), distinct.get(i));
        }
        Map<String, Long> rivals = survey.uses.stream()
                .filter(use -> Tree.alias(use.reference()).isEmpty())
                .map(use -> List.of(Tree.fold(use.qualifier()), Tree.fold(use.name())))
                .distinct()
                .collect(Collectors.groupingBy(List::getFirst, Collectors.counting()));
        Map<List<String>, String> qualifiers = new HashMap<>();
        for (Survey.Use use : survey.uses) {
            ObjectNode reference = use.reference();
            String name = given.getOrDefault(use.name(), "");
            List<String> path = Tree.path(reference);
            if (Tree.alias(reference).isEmpty() && !path.equals(List.of(name))) {
                // Beside hr.orders, sales.orders cannot go by its last part.
                boolean rivalled = path.size() > 1 && rivals.getOrDefault(Tree.fold(path.getLast()), 0L) > 1;
                reference.put("alias", rivalled ? name : path.getLast());
                qualifiers.put(folded(path), Tree.alias(reference));
            }
            reference.put("catalog_name", "").put("schema_name", "").put("table_name", name);
            reference.putObject("qualified_name").set("path", Tree.array(List.of(name)));
        }
        survey.columnReferences.forEach(column -> requalify(column, qualifiers));
        return tables;
    }

    static boolean isGiven(Survey.Use use, Map<String, String> tables) {
        return Tree.path(use.reference()).size() == 1 && tables.containsKey(use.name());
    }

    /** Numbers the parameters from 1, as the driver binds no others. Returns their written names in that order. */
    static List<String> parameters(Survey survey) {
        Map<String, Integer> numbers = new LinkedHashMap<>();
        for (ObjectNode parameter : survey.parameters) {
            if (parameter.has("identifier")) {
                String name = parameter.path("identifier").asText();
                numbers.putIfAbsent(name, numbers.size() + 1);
                parameter.put("identifier", String.valueOf(numbers.get(name)));
            }
        }
        return List.copyOf(numbers.keySet());
    }

    private static void requalify(ObjectNode column, Map<List<String>, String> qualifiers) {
        List<String> names = Tree.columnNames(column);
        for (int parts = Math.min(names.size() - 1, 8); parts > 1; parts--) {
            String qualifier = qualifiers.get(folded(names.subList(0, parts)));
            if (qualifier != null) {
                List<String> shorter = new ArrayList<>(names.subList(parts, names.size()));
                shorter.addFirst(qualifier);
                column.set("column_names", Tree.array(shorter));
                return;
            }
        }
    }

    private static List<String> folded(List<String> path) {
        return path.stream().map(Tree::fold).toList();
    }
}
