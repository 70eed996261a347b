package io.sluice.index.search;

import io.sluice.model.batch.Page;
import io.sluice.model.plan.Boundary;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Quota;
import io.sluice.model.plan.Resume;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.Window;
import io.sluice.model.type.Layout;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Answers plans over the segments that make up one snapshot. Every method may throw {@link Unanswered}. */
public final class Search {
    /** Scanning this many rows costs less than keeping an order for them. */
    public static final int MAX_UNORDERED_ROWS = 2048;

    private static final int MAX_MIXED_SKIP = 100_000;

    private final List<SegmentView> segments;
    private final SliceTotals sliceTotals;

    public Search(List<SegmentView> segments, SliceTotals sliceTotals) {
        this.segments = segments;
        this.sliceTotals = sliceTotals;
    }

    /** Whether the index can answer a plan once its parts are built. */
    public static boolean covers(Plan plan, boolean nestedAsJson) {
        if (!plan.groupings().isEmpty()) {
            return plan.groupings().size() == 1 && GroupPage.covers(plan);
        }
        // Nested values are stored as JSON with exact numbers.
        return nestedAsJson
                || plan.columns().stream()
                        .noneMatch(output -> output.term().type().layout() == Layout.NESTED);
    }

    /** A covered plan for all of a plan's first groups, before their {@code having}, as one batch. */
    public static Plan firstGroups(Plan plan) {
        Grouping first = plan.groupings().get(0);
        return new Plan(
                plan.filter(),
                List.of(new Grouping(first.keys(), first.aggregates(), Condition.ALWAYS)),
                GroupPage.keyOrder(first),
                first.output().stream()
                        .map(field -> new Plan.Output(field.name(), new Scalar.Column(field)))
                        .toList(),
                0,
                OptionalLong.empty(),
                GroupIds.MAX_GROUPS,
                false);
    }

    /** Whether a plan that is covered can also be answered together with {@link Unindexed} rows. */
    public static boolean coversInPart(Plan plan) {
        return plan.groupings().isEmpty() && plan.quota().isEmpty() && plan.skip() <= MAX_MIXED_SKIP;
    }

    /** The terms whose values a plan needs. */
    public static Set<Scalar> terms(Plan plan) {
        Set<Scalar> terms = new LinkedHashSet<>();
        addTerms(plan.filter(), terms);
        if (plan.groupings().isEmpty()) {
            plan.order().forEach(key -> terms.add(key.term()));
            if (plan.top().orElse(1) > 0) {
                plan.columns().forEach(output -> terms.add(output.term()));
            }
        } else {
            Grouping grouping = plan.groupings().get(0);
            grouping.keys().forEach(key -> terms.add(key.term()));
            grouping.aggregates().stream()
                    .map(Grouping.Aggregate::term)
                    .filter(Objects::nonNull)
                    .forEach(terms::add);
        }
        return terms;
    }

    public Page answer(Plan plan, Optional<Resume> resume, Work work) {
        Window window = Window.of(plan, resume);
        Filter filter = new Filter(plan.filter(), plan.count(), work);
        if (!plan.groupings().isEmpty()) {
            return GroupPage.of(
                    new GroupedRows(plan.groupings().get(0), sliceTotals, work).find(segments, filter),
                    plan,
                    window,
                    work);
        }
        Optional<Boundary> after = window.after().isPresent()
                ? Optional.of(boundary(plan, window.after().getAsLong(), work).orElseThrow())
                : Optional.empty();
        Selection found = plan.quota().isPresent()
                ? firstOfEach(plan, plan.quota().get(), window.fetch(), work)
                : select(plan, filter, after, window.offset(), window.fetch(), work);
        int rows = Math.min(found.size(), window.limit());
        Page.Batches batches = found.read(plan.columns(), 0, rows);
        return new Page(
                rows,
                batches,
                plan.count() ? OptionalLong.of(count(filter)) : OptionalLong.empty(),
                found.size() > rows ? Optional.of(window.resume(rows, found.position(rows - 1))) : Optional.empty());
    }

    /** Answers for these segments and for the snapshot's other rows together. */
    public Page answer(Plan plan, Optional<Resume> resume, Unindexed others, Work work) {
        Window window = Window.of(plan, resume);
        Filter filter = new Filter(plan.filter(), plan.count(), work);
        Optional<Boundary> after = window.after().stream()
                .mapToObj(position -> boundary(plan, position, work).orElseGet(() -> others.boundary(position)))
                .findFirst();
        int wanted = Math.toIntExact(window.offset() + window.fetch());
        MixedPage page = new MixedPage(
                plan,
                select(plan, filter, after, 0, wanted, work),
                others.rows(MixedPage.columns(plan), after, wanted));
        return page.cut(
                window, plan.count() ? OptionalLong.of(count(filter) + others.count()) : OptionalLong.empty(), work);
    }

    private Selection firstOfEach(Plan plan, Quota quota, int limit, Work work) {
        Selection found = new Selection();
        for (int i = 0; i < quota.each().size() && found.size() < limit; i++) {
            Filter filter = new Filter(quota.each().get(i), false, work);
            found.addAll(select(plan, filter, Optional.empty(), 0, Math.min(quota.rows(), limit - found.size()), work));
        }
        return found;
    }

    private long count(Filter filter) {
        return segments.stream().mapToLong(filter::count).sum();
    }

    private Optional<Boundary> boundary(Plan plan, long position, Work work) {
        return plan.order().isEmpty()
                ? Optional.of(new Boundary(position, List.of()))
                : SortedRows.boundary(segments, plan.order(), position, work);
    }

    private Selection select(Plan plan, Filter filter, Optional<Boundary> after, long offset, int limit, Work work) {
        return plan.order().isEmpty()
                ? UnsortedRows.find(
                        segments, filter, after.isPresent() ? after.get().position() + 1 : 0, offset, limit, work)
                : new SortedRows(plan.order(), after.orElse(null), work).find(segments, filter, offset, limit);
    }

    private static void addTerms(Condition condition, Set<Scalar> terms) {
        switch (condition) {
            case Condition.And and -> and.parts().forEach(part -> addTerms(part, terms));
            case Condition.Or or -> or.parts().forEach(part -> addTerms(part, terms));
            case Condition.In in -> terms.add(in.term());
            case Condition.Contains contains -> terms.add(contains.term());
        }
    }
}
