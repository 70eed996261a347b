package io.sluice.engine.relation;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.RowStream;
import io.sluice.model.batch.Vector;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Query;
import io.sluice.model.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A plan whose rows are given related rows. */
public final class ExpandedPlan {
    private record Wanted(Join join, Query options) {}

    private final RelatedTable table;
    private final Plan plan;
    private final int shown;
    private final List<Expansion> expansions = new ArrayList<>();
    private final List<Plan.Output> columns;

    ExpandedPlan(RelatedTable table, Query query) {
        this.table = table;
        Plan bound = table.bind(query);
        if (query.expand().isEmpty()) {
            plan = bound;
            columns = bound.columns();
            shown = columns.size();
            return;
        }
        Map<String, Wanted> wanted = wanted(table, query);
        // A relation takes the place of a column of its name.
        List<Plan.Output> read = new ArrayList<>(bound.columns());
        read.removeIf(column -> wanted.containsKey(column.name()));
        shown = read.size();
        List<Plan.Output> all = new ArrayList<>(read);
        wanted.forEach((name, one) -> {
            List<Integer> key = one.join().here().columns().stream()
                    .map(column -> place(afterGroupings(column.column(), bound, name), read))
                    .toList();
            Expansion expansion = new Expansion(one.join(), key, one.options());
            expansions.add(expansion);
            all.add(new Plan.Output(name, new Scalar.Column(new Field(name, expansion.type()))));
        });
        plan = bound.withColumns(List.copyOf(read));
        columns = List.copyOf(all);
    }

    /** What is read of the table itself: the columns that are shown, then those that only relations need. */
    public Plan plan() {
        return plan;
    }

    /** The result's. */
    public List<Plan.Output> columns() {
        return columns;
    }

    public boolean expands() {
        return !expansions.isEmpty();
    }

    /** A page of the result, which is shorter than the plan's if that many rows have too many related ones. */
    public Page page(Optional<Resume> resume) {
        int size = plan.pageSize();
        while (true) {
            Page page = table.read(plan.withPageSize(size), resume);
            try {
                List<Batch> rows =
                        TooManyRelated.gather(page, page.rows() > 1 ? TooManyRelated.MAX_BYTES : Long.MAX_VALUE);
                return new Page(page.rows(), Page.Batches.of(expand(rows)), page.count(), page.next());
            } catch (TooManyRelated e) {
                if (page.rows() <= 1) {
                    throw e;
                }
                size = Math.max(1, page.rows() / 4);
            }
        }
    }

    /** The result's rows, given those of {@link #plan()}. */
    public RowStream stream(RowStream rows) {
        return new ExpandedRows(this, rows);
    }

    /** The result's rows for some of {@link #plan()}'s, whose batches may have further columns at their end. */
    List<Batch> expand(List<Batch> rows) {
        List<List<Vector>> related =
                expansions.stream().map(expansion -> expansion.related(rows)).toList();
        List<Batch> result = new ArrayList<>(rows.size());
        for (int i = 0; i < rows.size(); i++) {
            List<Vector> vectors = new ArrayList<>(rows.get(i).columns().subList(0, shown));
            for (List<Vector> relation : related) {
                vectors.add(relation.get(i));
            }
            result.add(new Batch(rows.get(i).rows(), vectors));
        }
        return result;
    }

    /** Where a term is among the columns, to which it is added if need be. */
    static int place(Scalar term, List<Plan.Output> columns) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).term().equals(term)) {
                return i;
            }
        }
        columns.add(new Plan.Output("", term));
        return columns.size() - 1;
    }

    /** By the relations' own names. A star stands for those that are not named. */
    private static Map<String, Wanted> wanted(RelatedTable table, Query query) {
        Map<String, Wanted> wanted = new LinkedHashMap<>();
        for (Query.Expand expand : query.expand()) {
            if (expand.relation().isPresent()) {
                Join join = table.use(expand.relation().get());
                if (wanted.put(join.name(), new Wanted(join, expand.options())) != null) {
                    throw new SluiceException(
                            ErrorCode.INVALID_QUERY,
                            "$expand has " + Names.quote(join.name()) + " twice. Give it once.");
                }
            }
        }
        for (Query.Expand expand : query.expand()) {
            if (expand.relation().isEmpty()) {
                table.relations()
                        .forEach(name ->
                                wanted.computeIfAbsent(name, _ -> new Wanted(table.use(name), expand.options())));
            }
        }
        return wanted;
    }

    private static Scalar afterGroupings(Scalar.Column column, Plan plan, String relation) {
        Scalar term = column;
        for (Grouping grouping : plan.groupings()) {
            Scalar input = term;
            term = new Scalar.Column(grouping.keys().stream()
                    .filter(key -> key.term().equals(input))
                    .findFirst()
                    .orElseThrow(() -> new SluiceException(
                            ErrorCode.INVALID_QUERY,
                            "To expand " + Names.quote(relation) + " after $apply, group by "
                                    + Names.quote(column.field().name()) + "."))
                    .output());
        }
        return term;
    }
}
