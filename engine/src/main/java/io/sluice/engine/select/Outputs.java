package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.duckdb.NaturalSql;
import io.sluice.model.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Questions about how a SELECT node makes its rows from those of its FROM. */
final class Outputs {
    private Outputs() {}

    static boolean groups(JsonNode select) {
        return !select.path("group_sets").isEmpty()
                || select.hasNonNull("having")
                || !select.path("aggregate_handling").asText().equals("STANDARD_HANDLING");
    }

    /** Whether it has a LIMIT, an OFFSET or a DISTINCT ON. */
    static boolean picksRows(JsonNode query) {
        return query.path("modifiers")
                .valueStream()
                .anyMatch(modifier -> Tree.type(modifier).equals("LIMIT_MODIFIER")
                        || !modifier.path("distinct_on_targets").isEmpty());
    }

    /** Whether two rows match whatever the other rows are, as they do not in an ASOF or POSITIONAL join. */
    static boolean isPlainJoin(JsonNode join) {
        return List.of("REGULAR", "CROSS", "NATURAL")
                .contains(join.path("ref_type").asText());
    }

    /** A {@code *} or {@code t.*} that gives the columns as they are, though it may exclude some. */
    static boolean isBareStar(JsonNode item) {
        return Tree.kind(item).equals("STAR")
                && Tree.alias(item).isEmpty()
                && !item.path("columns").asBoolean()
                && !item.hasNonNull("expr")
                && item.path("replace_list").isEmpty()
                && item.path("rename_list").isEmpty()
                && item.path("qualified_exclude_list").isEmpty();
    }

    /** Whether each row is one of its FROM's, with nothing computed. A WHERE and modifiers may still apply. */
    static boolean onlyPicksColumns(JsonNode select) {
        return !groups(select)
                && !select.hasNonNull("qualify")
                && !select.hasNonNull("sample")
                && select.path("select_list")
                        .valueStream()
                        .allMatch(item -> isBareStar(item) || Tree.kind(item).equals("COLUMN_REF"));
    }

    /** How many of a table's rows are enough, whichever they are, as in {@code SELECT * FROM t LIMIT 5}. */
    static OptionalLong enoughRows(Survey.Use use) {
        JsonNode select = use.select();
        JsonNode limit = select.path("modifiers").path(0);
        String rows = limit.path("limit").path("literal").path("text").asText();
        boolean bare = select.path("modifiers").size() == 1
                && limit.path("limit_type").asText().equals("ROW_COUNT")
                && !limit.hasNonNull("offset")
                && rows.matches("\\d{1,18}")
                && !select.hasNonNull("where_clause")
                && isSoleTable(use)
                && onlyPicksColumns(select);
        return bare ? OptionalLong.of(Long.parseLong(rows)) : OptionalLong.empty();
    }

    static boolean isSoleTable(Survey.Use use) {
        return Tree.type(use.select().path("from_table")).equals("BASE_TABLE")
                && !use.reference().hasNonNull("sample");
    }

    /**
     * The table's columns that the SELECT gives unchanged, by their folded names in its result, which must be distinct.
     * Leaving out rows by their values in these takes from the result only rows with such values.
     */
    static Map<String, Field> passedThrough(Survey.Use use, List<Field> columns) {
        JsonNode select = use.select();
        RowTests table = new RowTests(use, columns, List.of());
        boolean separable = table.isFilteredAsItIs()
                && select.path("group_sets").size() <= 1
                && !Tree.holds(select, node -> Tree.kind(node).equals("WINDOW"))
                && !picksRows(select);
        Map<String, Field> passed = new HashMap<>();
        if (!separable) {
            return passed;
        }
        List<String> names = NaturalSql.names(columns);
        for (JsonNode item : select.path("select_list")) {
            String qualifier = item.path("relation_name").asText();
            if (isBareStar(item) && (qualifier.isEmpty() ? isSoleTable(use) : Tree.same(qualifier, use.qualifier()))) {
                List<String> excluded = Tree.texts(item.path("exclude_list")).stream()
                        .map(Tree::fold)
                        .toList();
                for (int i = 0; i < names.size(); i++) {
                    if (!excluded.contains(Tree.fold(names.get(i)))) {
                        passed.put(Tree.fold(names.get(i)), columns.get(i));
                    }
                }
            }
            table.column(item).ifPresent(column -> {
                String alias = Tree.alias(item);
                passed.put(Tree.fold(alias.isEmpty() ? Tree.columnNames(item).getLast() : alias), column);
            });
        }
        return passed;
    }
}
