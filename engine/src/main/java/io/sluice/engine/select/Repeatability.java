package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/** Tells whether all runs of a SELECT on the same rows give the same result, as paging by running it again needs. */
final class Repeatability {
    /** Aggregates whose result follows the order in which DuckDB's threads happen to meet the rows. */
    private static final Set<String> BY_ARRIVAL = AllowList.words("""
            any_value approx_quantile approx_top_k arbitrary arg_max arg_max_null arg_max_nulls_last arg_min
            arg_min_null arg_min_nulls_last argmax argmin array_agg first group_concat json_group_array
            json_group_object last list listagg lttb max_by min_by mode string_agg variant_group_array
            variant_group_object""");

    /** Window functions that give rows which tie the same value, unless their frame counts rows. */
    private static final Set<String> BLIND_TO_TIES =
            AllowList.words("avg count count_star cume_dist dense_rank max min percent_rank rank rank_dense sum");

    private Repeatability() {}

    /** It may say no of one that does. Collations count against it: which of two equal texts stands for both is open. */
    static boolean holdsFor(BoundSelect select) {
        return select.volatility() != Volatility.CHANCE
                && !Tree.holds(select.statement().query(), Repeatability::chooses)
                && select.sources().values().stream()
                        .allMatch(source -> !(source instanceof Source.View view) || holdsFor(view.select()));
    }

    private static boolean chooses(JsonNode node) {
        return switch (Tree.kind(node)) {
            case "COLLATE" -> true;
            case "FUNCTION" -> BY_ARRIVAL.contains(AllowList.function(node));
            case "WINDOW" ->
                !BLIND_TO_TIES.contains(AllowList.function(node))
                        || (node.path("start").asText() + node.path("end").asText()).contains("ROWS");
            default ->
                Outputs.picksRows(node)
                        || !node.path("key_targets").isEmpty()
                        || (node.has("ref_type") && !Outputs.isPlainJoin(node));
        };
    }
}
