package io.sluice.engine.sql;

import io.sluice.duckdb.DuckDb;
import io.sluice.engine.sql.SnapshotReader.Selection;
import io.sluice.index.search.Unanswered;
import io.sluice.index.search.Unindexed;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.RowStream;
import io.sluice.model.plan.Boundary;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.Window;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Answers any plan with DuckDB. Safe for concurrent use; every call blocks. */
public final class SqlEngine {
    private static final long MAX_PAGE_BYTES = 64 << 20;

    private final DuckDb database;
    private final Scanner scanner;
    private final long maxPageBytes;

    public SqlEngine(DuckDb database, Scanner scanner) {
        this(database, scanner, MAX_PAGE_BYTES);
    }

    SqlEngine(DuckDb database, Scanner scanner, long maxPageBytes) {
        this.database = database;
        this.scanner = scanner;
        this.maxPageBytes = maxPageBytes;
    }

    /** One page, held in memory. A page of very large rows ends early, and the next one goes on from there. */
    public Page answer(Snapshot snapshot, Plan plan, Optional<Resume> resume, Cancellation cancellation) {
        List<FileSlice> slices = Slices.matching(snapshot, Slices.all(snapshot), plan.filter(), cancellation.effort());
        return averaging(plan, cautious -> {
            SnapshotReader reader = new SnapshotReader(database, scanner, snapshot, cancellation, cautious);
            return page(
                    plan,
                    resume,
                    (window, rows) -> read(reader, slices, plan, window, rows),
                    () -> reader.count(slices, plan.filter(), plan.groupings()));
        });
    }

    /** Every row from {@code resume} on, whatever the plan's page size. DuckDB reads no faster than the caller does. */
    public RowStream stream(Snapshot snapshot, Plan plan, Optional<Resume> resume, Cancellation cancellation) {
        List<FileSlice> slices = Slices.matching(snapshot, Slices.all(snapshot), plan.filter(), cancellation.effort());
        return stream(
                plan,
                resume,
                cancellation,
                (window, into, cautious, stop) -> read(
                        new SnapshotReader(database, scanner, snapshot, stop, cautious), slices, plan, window, into));
    }

    /** Like {@link #answer(Snapshot, Plan, Optional, Cancellation)}. */
    public Page answer(DerivedRows source, Plan plan, Optional<Resume> resume, Cancellation cancellation) {
        return averaging(plan, cautious -> {
            DerivedReader reader = new DerivedReader(source, plan, cautious, cancellation);
            return page(plan, resume, reader::read, reader::count);
        });
    }

    /** Like {@link #stream(Snapshot, Plan, Optional, Cancellation)}. */
    public RowStream stream(DerivedRows source, Plan plan, Optional<Resume> resume, Cancellation cancellation) {
        return stream(
                plan,
                resume,
                cancellation,
                (window, into, cautious, stop) -> new DerivedReader(source, plan, cautious, stop).read(window, into));
    }

    private interface Attempt {
        void read(Window window, RowSink into, boolean cautious, Cancellation cancellation);
    }

    private static RowStream stream(Plan plan, Optional<Resume> resume, Cancellation cancellation, Attempt attempt) {
        Window window = Window.of(plan, resume);
        return Handoff.from(
                (batches, stop) -> {
                    RowSink sink = new RowSink(window.remaining()) {
                        @Override
                        void add(Batch batch) {
                            batches.accept(new Batch(
                                    batch.rows(),
                                    batch.columns().subList(0, plan.columns().size())));
                        }
                    };
                    averaging(plan, cautious -> {
                        // Only groups are tried again, and then from where the first attempt ended.
                        Window rest = new Window(
                                window.after(),
                                window.offset() + sink.rows(),
                                0,
                                window.delivered() + sink.rows(),
                                sink.wanted());
                        attempt.read(rest, sink, cautious, stop);
                        return sink;
                    });
                },
                cancellation);
    }

    /** Like {@link #answer}, given every output of the plan's first grouping, before its {@code having}. */
    public Page finish(Batch groups, Plan plan, Optional<Resume> resume, Cancellation cancellation) {
        return averaging(plan, cautious -> {
            GroupFinisher finisher = new GroupFinisher(database, plan, groups, cautious, cancellation);
            return page(plan, resume, (window, rows) -> finisher.groups(window.offset(), rows), finisher::count);
        });
    }

    /** Tries again with {@link AggregateSql#cautious} averages if exact ones may be what overflowed. */
    private static <T> T averaging(Plan plan, Function<Boolean, T> attempt) {
        try {
            return attempt.apply(false);
        } catch (SluiceException e) {
            if (!QueryFailures.isOverflow(e) || !hasAverage(plan)) {
                throw e;
            }
            return attempt.apply(true);
        }
    }

    private static boolean hasAverage(Plan plan) {
        return plan.groupings().stream()
                .flatMap(grouping -> grouping.aggregates().stream())
                .anyMatch(aggregate -> aggregate.method() == Grouping.Method.AVERAGE);
    }

    private static void read(SnapshotReader reader, List<FileSlice> slices, Plan plan, Window window, RowSink into) {
        if (!plan.groupings().isEmpty()) {
            reader.groups(slices, plan, window.offset(), into);
            return;
        }
        Optional<Boundary> after = window.after().isPresent()
                ? Optional.of(reader.boundary(window.after().getAsLong(), plan.order()))
                : Optional.empty();
        reader.rows(
                slices,
                new Selection(plan.filter(), plan.order(), plan.terms(), plan.quota()),
                after,
                window.offset(),
                into);
    }

    private Page page(Plan plan, Optional<Resume> resume, BiConsumer<Window, RowBuffer> read, LongSupplier countAll) {
        Window window = Window.of(plan, resume);
        RowBuffer rows = new RowBuffer(window.fetch(), maxPageBytes);
        if (!rows.isFull()) {
            read.accept(window, rows);
        }
        if (!plan.count()) {
            return rows.toPage(window, OptionalLong.empty());
        }
        long before = plan.skip() + window.delivered();
        boolean sawTheEnd = !rows.isFull() && (rows.rows() > 0 || before == 0);
        long count = sawTheEnd ? before + rows.rows() : countAll.getAsLong();
        return rows.toPage(window, OptionalLong.of(count));
    }

    /** Reads some slices for a plan without groupings, for the index to merge with its own rows. */
    public Unindexed reader(Snapshot snapshot, List<FileSlice> slices, Plan plan, Cancellation cancellation) {
        SnapshotReader reader = new SnapshotReader(database, scanner, snapshot, cancellation, false);
        List<FileSlice> matching = Slices.matching(snapshot, slices, plan.filter(), cancellation.effort());
        return new Unindexed() {
            @Override
            public List<Batch> rows(List<Scalar> columns, Optional<Boundary> after, int limit) {
                RowBuffer rows = new RowBuffer(limit, maxPageBytes);
                reader.rows(matching, new Selection(plan.filter(), plan.order(), columns), after, 0, rows);
                if (rows.isFull() && rows.wanted() > 0) {
                    throw Unanswered.because(Unanswered.Reason.TOO_LARGE);
                }
                return rows.batches();
            }

            @Override
            public long count() {
                return reader.count(matching, plan.filter(), List.of());
            }

            @Override
            public Boundary boundary(long position) {
                return reader.boundary(position, plan.order());
            }
        };
    }
}
