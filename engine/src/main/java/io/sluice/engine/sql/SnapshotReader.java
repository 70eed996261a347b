package io.sluice.engine.sql;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.Rows;
import io.sluice.duckdb.ScratchTable;
import io.sluice.duckdb.Session;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.scan.Scan;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.plan.Boundary;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Position;
import io.sluice.model.plan.Quota;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.Field;
import io.sluice.model.type.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the queries of one request on one snapshot. The slices given to it are in position order. */
final class SnapshotReader {
    /** Without a sort, DuckDB keeps to one thread unless there is a LIMIT of at most this. */
    private static final int MAX_PARALLEL_LIMIT = 10_000;

    /** Fewer rows than this are scanned too soon for a sample of them to pay. */
    private static final long MIN_SAMPLED_ROWS = 1_000_000;

    private static final long SAMPLE_ROWS = 50_000;
    private static final long STREAMED_WINDOW_ROWS = 1 << 20;

    private final DuckDb database;
    private final Scanner scanner;
    private final Snapshot snapshot;
    private final Cancellation cancellation;
    private final boolean cautious;

    /** {@code cautious} is as in {@link AggregateSql}. */
    SnapshotReader(DuckDb database, Scanner scanner, Snapshot snapshot, Cancellation cancellation, boolean cautious) {
        this.cautious = cautious;
        this.database = database;
        this.scanner = scanner;
        this.snapshot = snapshot;
        this.cancellation = cancellation;
    }

    /** What to read of each row that passes a filter, and in which order. */
    record Selection(Condition filter, List<Plan.SortKey> order, List<Scalar> columns, Optional<Quota> quota) {
        Selection(Condition filter, List<Plan.SortKey> order, List<Scalar> columns) {
            this(filter, order, columns, Optional.empty());
        }

        Relation withinQuota(Relation rows) {
            return quota.map(each -> rows.firstOfEach(each, order)).orElse(rows);
        }
    }

    void rows(List<FileSlice> slices, Selection selection, Optional<Boundary> after, long offset, RowSink into) {
        if (!selection.order().isEmpty()) {
            scanRows(slices, selection, after, offset, into);
            return;
        }
        List<FileSlice> ahead =
                after.isPresent() ? Slices.after(slices, after.get().position()) : slices;
        if (Conditions.isAlways(selection.filter())) {
            scanRows(Slices.window(snapshot, ahead, offset, into.wanted()), selection, Optional.empty(), 0, into);
        } else if (offset > 0) {
            scanRows(ahead, selection, Optional.empty(), offset, into);
        } else {
            Slices.waves(ahead).forEach(wave -> scanRows(wave, selection, Optional.empty(), 0, into));
        }
    }

    /** Reads again what a cursor does not hold: the sort values of its row. */
    Boundary boundary(long position, List<Plan.SortKey> order) {
        if (order.isEmpty()) {
            return new Boundary(position, List.of());
        }
        long row = Position.row(position);
        List<Scalar> terms = order.stream().map(Plan.SortKey::term).toList();
        RowBuffer found = new RowBuffer(1, Long.MAX_VALUE);
        List<FileSlice> slice = List.of(new FileSlice(Position.file(position), row, row + 1));
        scanRows(slice, new Selection(Condition.ALWAYS, List.of(), terms), Optional.empty(), 0, found);
        List<@Nullable Value> values = new ArrayList<>();
        for (int i = 0; i < order.size(); i++) {
            values.add(found.batches().get(0).columns().get(i).value(0));
        }
        return new Boundary(position, values);
    }

    void groups(List<FileSlice> slices, Plan plan, long offset, RowSink into) {
        readGroups(
                slices,
                plan.filter(),
                new Groupings(plan.groupings(), plan.order(), cautious),
                groups -> groups.groupsOf(plan) + into.limit(offset),
                plan.terms(),
                into);
    }

    /** The rows that pass the filter or, with groupings, the groups that they end up as. */
    long count(List<FileSlice> slices, Condition filter, List<Grouping> groupings) {
        if (groupings.isEmpty() && (slices.isEmpty() || Conditions.isAlways(filter))) {
            return slices.stream()
                    .mapToLong(slice -> Slices.liveRows(snapshot, slice))
                    .sum();
        }
        if (!groupings.isEmpty()) {
            return RowBuffer.number(result -> readGroups(
                    slices, filter, new Groupings(groupings, List.of(), cautious), Relation::count, List.of(), result));
        }
        List<Field> fields = fields(filter, Stream.empty());
        return windows(slices, fields, filter, Scanner.Extent.ALL).stream()
                .mapToLong(window -> countRows(window, filter))
                .sum();
    }

    private long countRows(List<FileSlice> window, Condition filter) {
        return RowBuffer.number(result -> scan(
                window,
                fields(filter, Stream.empty()),
                filter,
                (rows, inOrder) -> read(rows.count(), List.of(), result)));
    }

    private void readGroups(
            List<FileSlice> slices,
            Condition filter,
            Groupings groupings,
            Function<Relation, String> query,
            List<Scalar> columns,
            RowSink into) {
        List<Field> fields = fields(filter, inputs(groupings.first()));
        List<List<FileSlice>> windows = windows(slices, fields, filter, Scanner.Extent.ALL);
        if (windows.size() == 1) {
            scan(
                    windows.get(0),
                    fields,
                    filter,
                    (rows, inOrder) -> read(query.apply(groupings.over(rows)), columns, into));
            return;
        }
        Subtotals subtotals = new Subtotals(groupings.first(), groupings.firstAggregates(), fields);
        gather(table -> {
            windows.forEach(window -> scan(window, fields, filter, (rows, inOrder) -> table.add(subtotals.of(rows))));
            Relation groups = groupings.rest().over(subtotals.groups(table.sql()));
            read(query.apply(groups), columns, into);
        });
    }

    private void scanRows(
            List<FileSlice> slices, Selection selection, Optional<Boundary> after, long offset, RowSink into) {
        if (slices.isEmpty() || into.isFull()) {
            return;
        }
        List<Plan.SortKey> order = selection.order();
        Condition filter = selection.filter();
        List<Field> fields = fields(
                filter,
                Stream.of(
                                selection.columns(),
                                order.stream().map(Plan.SortKey::term).toList(),
                                selection.quota().map(Quota::keys).orElse(List.of()))
                        .flatMap(List::stream));
        boolean mayStopEarly = order.isEmpty() && !Conditions.isAlways(filter);
        List<List<FileSlice>> windows = order.isEmpty() && !into.wantsFew()
                // A stream neither waits for a long download, nor holds many files while its reader is slow.
                ? Slices.divided(windows(slices, fields, filter, Scanner.Extent.ALL), STREAMED_WINDOW_ROWS)
                : windows(slices, fields, filter, mayStopEarly ? Scanner.Extent.FIRST_ROWS : Scanner.Extent.ALL);
        UnaryOperator<Relation> ahead =
                rows -> after.map(boundary -> rows.after(order, boundary)).orElse(rows);
        if (!order.isEmpty() && windows.size() > 1) {
            long most = into.end(offset);
            gather(table -> {
                Relation kept = new Relation(table.sql(), fields);
                for (List<FileSlice> window : windows) {
                    scan(
                            window,
                            fields,
                            filter,
                            (rows, inOrder) -> table.add(
                                    into.wantsFew()
                                            ? selection
                                                    .withinQuota(ahead.apply(rows))
                                                    .first(order, most)
                                            : ahead.apply(rows).sql()));
                    if (into.wantsFew()) {
                        table.replace(selection.withinQuota(kept).first(order, most));
                    }
                }
                readRows(kept, false, selection, offset, into);
            });
            return;
        }
        long toSkip = offset;
        for (int i = 0; i < windows.size() && !into.isFull(); i++) {
            long skip = toSkip;
            long matches =
                    skip > 0 && i < windows.size() - 1 ? count(windows.get(i), filter, List.of()) : Long.MAX_VALUE;
            List<FileSlice> window = windows.get(i);
            if (skip < matches) {
                scan(window, fields, Condition.ALWAYS, (all, inOrder) -> {
                    Relation rows = ahead.apply(all.where(filter));
                    boolean sort =
                            mayStopEarly && inOrder && into.wantsFew() && isSparse(window, all, filter, into.end(skip));
                    if (!sort || !readSorted(rows, selection, skip, into)) {
                        readRows(rows, inOrder, selection, skip, into);
                    }
                });
            }
            toSkip -= Math.min(skip, matches);
        }
    }

    /** Whether a window's first rows suggest that most of it must be scanned for a large page. */
    private boolean isSparse(List<FileSlice> window, Relation all, Condition filter, long wanted) {
        long rows = window.stream().mapToLong(FileSlice::rows).sum();
        if (wanted <= MAX_PARALLEL_LIMIT || rows < MIN_SAMPLED_ROWS) {
            return false;
        }
        long matches = RowBuffer.number(
                result -> read(all.head(SAMPLE_ROWS).where(filter).count(), List.of(), result));
        return matches * (rows / SAMPLE_ROWS) / 2 <= wanted;
    }

    /** Sorts on position, which puts all cores to work. Says whether that succeeded. */
    private boolean readSorted(Relation rows, Selection selection, long offset, RowSink into) {
        long before = into.rows();
        try {
            readRows(rows, false, selection, offset, into);
            return true;
        } catch (DuckDbException e) {
            if (into.rows() > before) {
                throw e;
            }
            return false; // a stream needs less memory, and may end before the row that failed
        }
    }

    private void readRows(Relation rows, boolean inOrder, Selection selection, long offset, RowSink into) {
        String sql = selection.withinQuota(rows).select(selection.columns(), Relation.POSITION);
        if (!selection.order().isEmpty() || !inOrder || selection.quota().isPresent()) {
            sql += rows.orderBy(selection.order(), List.of(Relation.POSITION)) + into.limit(offset);
        } else if (offset > 0 || into.wanted() <= MAX_PARALLEL_LIMIT) {
            sql += into.limit(offset);
        }
        read(sql, selection.columns(), into);
    }

    private List<List<FileSlice>> windows(
            List<FileSlice> slices, List<Field> fields, Condition filter, Scanner.Extent extent) {
        return scanner.windows(snapshot, fields, slices, filter, extent, cancellation);
    }

    /** Runs queries on the rows of a window that pass a filter. They are told whether the rows come in position order. */
    private void scan(
            List<FileSlice> window, List<Field> fields, Condition filter, BiConsumer<Relation, Boolean> queries) {
        cancellation.check();
        try (Scan scan = scanner.open(snapshot, fields, window, false, cancellation)) {
            try {
                queries.accept(new Relation(scan.sql(), fields, scan.masksDeletedRows()).where(filter), scan.inOrder());
            } catch (DuckDbException e) {
                throw scan.explain(e).orElseGet(() -> QueryFailures.explain(e));
            }
        }
    }

    /** Runs queries that carry rows from one window to the next. */
    private void gather(Consumer<ScratchTable> queries) {
        try (ScratchTable table = new ScratchTable(database, cancellation)) {
            queries.accept(table);
        } catch (DuckDbException e) {
            throw QueryFailures.explain(e);
        }
    }

    /** {@code sql} gives the columns and then one BIGINT. */
    private void read(String sql, List<Scalar> columns, RowSink into) {
        if (into.wantsFew()) {
            try (Rows rows = database.query(sql, RowBuffer.types(columns), cancellation)) {
                into.fill(rows);
            }
            return;
        }
        try (Session session = new Session(database, cancellation)) {
            // DuckDB's reader spins while the buffer fills. The default of 10 MB also overflows the processor's cache.
            session.execute("SET streaming_buffer_size = '1MB'");
            try (Rows rows = session.query(sql, List.of(), RowBuffer.types(columns))) {
                into.fill(rows);
            }
        }
    }

    /** The terms that the first grouping reads from the table. */
    private static Stream<Scalar> inputs(Grouping first) {
        return Stream.concat(
                first.keys().stream().map(Grouping.Key::term),
                first.aggregates().stream().flatMap(aggregate -> Stream.ofNullable(aggregate.term())));
    }

    private static List<Field> fields(Condition filter, Stream<Scalar> terms) {
        Set<Field> fields = new LinkedHashSet<>(Conditions.columns(filter));
        terms.forEach(term -> fields.addAll(term.columns()));
        return List.copyOf(fields);
    }
}
