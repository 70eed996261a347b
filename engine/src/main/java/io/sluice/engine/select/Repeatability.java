package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.type.Field;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Stream;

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

    /** Aggregates whose last digits follow that order, if they compute in floating numbers. */
    private static final Set<String> ROUNDING = AllowList.words("""
            avg corr covar_pop covar_samp entropy favg fsum geomean geometric_mean kahan_sum kurtosis kurtosis_pop mean
            product regr_avgx regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy sem skewness
            stddev stddev_pop stddev_samp sum sumkahan var_pop var_samp variance wavg weighted_avg""");

    private Repeatability() {}

    /** It may say no of one that does. Collations count against it: which of two equal texts stands for both is open. */
    static boolean holdsFor(BoundSelect select) {
        return select.volatility() != Volatility.CHANCE
                && !rounds(select)
                && !Tree.holds(select.statement().query(), Repeatability::chooses)
                && select.sources().values().stream()
                        .allMatch(source -> !(source instanceof Source.View view) || holdsFor(view.select()));
    }

    /** Rows that nearly tie in such a value could change places between two pages. */
    private static boolean rounds(BoundSelect select) {
        Stream<Field> read = select.sources().keySet().stream()
                .flatMap(input ->
                        select.needed(input).stream().map(select.source(input).columns()::get));
        return !Collections.disjoint(select.statement().survey().functions, ROUNDING)
                && Stream.concat(read, select.columns().stream())
                        .anyMatch(column -> column.type().isFloating());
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
