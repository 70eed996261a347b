package io.sluice.model.plan;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Filter a table's rows, group them any number of times, then sort, cut and project.
 *
 * <p>{@code order} and {@code columns} refer to the last grouping's output or, without one, to the table. Ties in
 * {@code order} are broken by {@link Position} for rows; for groups, {@code order} ends with every key of the last
 * grouping, so there are none. {@code skip} is at most 2^62.
 *
 * @param count whether to count the result's rows, before {@code skip} and {@code top}
 */
public record Plan(
        Condition filter,
        List<Grouping> groupings,
        List<SortKey> order,
        List<Output> columns,
        long skip,
        OptionalLong top,
        int pageSize,
        boolean count,
        Optional<Quota> quota) {

    /** With no quota. */
    public Plan(
            Condition filter,
            List<Grouping> groupings,
            List<SortKey> order,
            List<Output> columns,
            long skip,
            OptionalLong top,
            int pageSize,
            boolean count) {
        this(filter, groupings, order, columns, skip, top, pageSize, count, Optional.empty());
    }

    public Plan withColumns(List<Output> others) {
        return new Plan(filter, groupings, order, others, skip, top, pageSize, count, quota);
    }

    public Plan withPageSize(int rows) {
        return new Plan(filter, groupings, order, columns, skip, top, rows, count, quota);
    }

    /** The terms of the result's columns. */
    public List<Scalar> terms() {
        return columns.stream().map(Output::term).toList();
    }

    /** Nulls come first when ascending, and last when descending. */
    public record SortKey(Scalar term, boolean descending) {}

    /** A column of the result. */
    public record Output(String name, Scalar term) {}
}
