package io.sluice.index.search;

import static java.util.Objects.requireNonNull;

import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.Vector;
import io.sluice.model.batch.Vectors;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.plan.Window;
import io.sluice.model.type.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Filters, sorts and cuts a grouping's result. */
final class GroupPage {
    private GroupPage() {}

    /** Whether all that follows the grouping only compares, sorts or shows its output columns as they are. */
    static boolean covers(Plan plan) {
        return comparesColumns(plan.groupings().get(0).having())
                && plan.order().stream().allMatch(key -> key.term() instanceof Scalar.Column)
                && plan.columns().stream().allMatch(output -> output.term() instanceof Scalar.Column);
    }

    static Page of(GroupedRows.Result groups, Plan plan, Window window, Work work) {
        Grouping grouping = plan.groupings().get(0);
        IntStream order = plan.order().equals(keyOrder(grouping))
                ? IntStream.range(0, groups.rows())
                : Arrays.stream(sort(groups, plan, work));
        if (!grouping.having().equals(Condition.ALWAYS)) {
            work.spend(groups.rows() * 30L);
            order = order.filter(row -> passes(grouping.having(), groups, row));
        }
        int[] kept = order.toArray();
        int from = (int) Math.min(window.offset(), kept.length);
        int rows = Math.min(window.limit(), kept.length - from);
        int[] shown = Arrays.copyOfRange(kept, from, from + rows);
        Batch batch = new Batch(
                rows,
                plan.columns().stream()
                        .map(output -> Vectors.take(column(groups, output.term()), shown))
                        .toList());
        boolean more = window.fetch() > rows && from + rows < kept.length;
        return new Page(
                rows,
                Page.Batches.of(List.of(batch)),
                plan.count() ? OptionalLong.of(kept.length) : OptionalLong.empty(),
                more ? Optional.of(window.resume(rows, 0)) : Optional.empty());
    }

    /** The order in which groups are merged: ascending by each key in turn. */
    static List<Plan.SortKey> keyOrder(Grouping grouping) {
        return grouping.keys().stream()
                .map(key -> new Plan.SortKey(new Scalar.Column(key.output()), false))
                .toList();
    }

    private static int[] sort(GroupedRows.Result groups, Plan plan, Work work) {
        int[][] ranks = plan.order().stream()
                .map(key -> RankSort.ranks(
                        key, List.of(new RankSort.Values(column(groups, key.term()), groups.rows())), work))
                .toArray(int[][]::new);
        return RankSort.order(ranks, groups.rows(), work);
    }

    private static boolean comparesColumns(Condition condition) {
        return switch (condition) {
            case Condition.And and -> and.parts().stream().allMatch(GroupPage::comparesColumns);
            case Condition.Or or -> or.parts().stream().allMatch(GroupPage::comparesColumns);
            case Condition.In in -> in.term() instanceof Scalar.Column;
            case Condition.Contains _ -> false;
        };
    }

    private static boolean passes(Condition condition, GroupedRows.Result groups, int row) {
        return switch (condition) {
            case Condition.And and -> and.parts().stream().allMatch(part -> passes(part, groups, row));
            case Condition.Or or -> or.parts().stream().anyMatch(part -> passes(part, groups, row));
            case Condition.In in -> {
                Value value = column(groups, in.term()).value(row);
                yield value == null ? in.values().hasNull() : ValueSets.contains(in.values(), value);
            }
            case Condition.Contains _ -> throw new IllegalArgumentException("not covered");
        };
    }

    private static Vector column(GroupedRows.Result groups, Scalar term) {
        return requireNonNull(groups.columns().get(((Scalar.Column) term).field()));
    }
}
