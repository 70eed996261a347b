package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.relation.Tables;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Catalog;
import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import io.sluice.model.batch.Page;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Binder;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import io.sluice.model.query.QueryLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tables that one request reaches through relations. Like a search, a visit first runs where the request arrived
 * and takes only what is at hand. If that is not enough, another starts on a thread that can wait.
 */
final class Visit implements Tables {
    /** Handling so many rows takes about a millisecond. */
    private static final long ROWS_AT_HAND = 12_000;

    /** Ends a visit that cannot wait. */
    static final class NotAtHand extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotAtHand() {
            super(null, null, false, false);
        }
    }

    private final ServedTables tables;
    private final Pages pages;
    private final Deadlines deadlines;
    private final Request request;
    private final List<Long> pinned;
    private final boolean overdue;
    private final long arrival = System.nanoTime();
    private final Map<String, Opened> byOwnName = new HashMap<>();
    private final List<Snapshot> related = new ArrayList<>();
    private @Nullable Cancellation waiting;
    private @Nullable Source source;
    private long rows;
    private boolean usesClock;

    /**
     * Opens no table yet.
     *
     * @param pinned the versions of the related tables on the first page
     * @param overdue as in {@link Cursors#isOverdue}
     */
    Visit(ServedTables tables, Pages pages, Deadlines deadlines, Request request, List<Long> pinned, boolean overdue) {
        this.overdue = overdue;
        this.tables = tables;
        this.pages = pages;
        this.deadlines = deadlines;
        this.request = request;
        this.pinned = pinned;
    }

    /**
     * Each page renews a cursor, which would keep deleted rows in reach for good. So an overdue one needs the right to
     * history, unless its rows are still the table's.
     */
    static void requireCurrent(Request request, TableState latest, boolean unchanged) {
        Access access = request.access();
        if (!latest.grantsHistory(access)
                && (!unchanged || latest.binder(access, false).usesClock())) {
            throw new SluiceException(
                    ErrorCode.GONE,
                    "The first page was read over an hour ago, and its rows have changed. Start again from there.");
        }
    }

    /** Whether the rule of a table that was opened reads the clock. */
    boolean usesClock() {
        return usesClock;
    }

    /** From now on, its calls may block. */
    Visit mayWait(Cancellation cancellation) {
        waiting = cancellation;
        return this;
    }

    /** The request's own table. A relation that leads back to it gets this state, unless it may lack files. */
    Table start(TableState state) {
        Opened own = opened(state, request.query().namesVersion());
        if (!tables.prunes(request.table(), request.access())) {
            byOwnName.put(state.name(), own);
        }
        return own;
    }

    /** A table's fresh state. */
    TableState latest(ServedTable table) {
        TableState fresh = table.ifFresh(arrival);
        return fresh != null ? fresh : awaitCheck(() -> table.fresh(arrival));
    }

    /** The states of the other tables, in the order in which they were opened. */
    List<Snapshot> related() {
        return related;
    }

    /** What has produced the pages that were read. */
    Source source() {
        return requireNonNull(source);
    }

    @Override
    public Optional<Table> open(String name) {
        if (!tables.mayHave(name, request.access())) {
            return Optional.empty();
        }
        ServedTable table = tables.whole(name, request.access());
        TableState latest;
        try {
            latest = latest(table);
            var _ = latest.binder(request.access(), false);
        } catch (SluiceException e) {
            boolean hidden = e.code() == ErrorCode.TABLE_NOT_FOUND || e.code() == ErrorCode.FORBIDDEN;
            if (hidden && !request.access().seesAll()) {
                return Optional.empty();
            }
            throw e;
        }
        Opened known = byOwnName.get(latest.name());
        if (known != null) {
            return Optional.of(known);
        }
        TableState state = inTime(table, latest);
        if (overdue) {
            requireCurrent(request, latest, state.isLike(latest));
        }
        related.add(state.snapshot());
        QueryLimits.check(related.size(), QueryLimits.MAX_RELATIONS, "related tables");
        Opened opened = opened(state, request.query().asOf().isPresent());
        byOwnName.put(state.name(), opened);
        return Optional.of(opened);
    }

    @Override
    public void expect(long more) {
        rows += more;
        if (waiting != null) {
            waiting.check();
        } else if (rows > ROWS_AT_HAND) {
            throw new NotAtHand();
        }
    }

    private Opened opened(TableState state, boolean inHistory) {
        Binder binder = state.binder(request.access(), inHistory);
        usesClock |= binder.usesClock();
        return new Opened(state, binder);
    }

    /** The table as the first page saw it, or at the time that is asked for. */
    private TableState inTime(ServedTable table, TableState latest) {
        String name = latest.name();
        if (request.query().asOf().isPresent()) {
            var _ = latest.policyInHistory(request.access());
        }
        if (related.size() < pinned.size()) {
            long version = pinned.get(related.size());
            try {
                return version == latest.snapshot().version()
                        ? latest
                        : latest.isView()
                                ? awaitCheck(() -> table.viewAt(version))
                                : older(table, latest, catalog -> catalog.at(name, version));
            } catch (SluiceException e) {
                throw e.code().status() < 500 && e.code() != ErrorCode.CANCELLED ? Cursor.Related.changed() : e;
            }
        }
        return request.query()
                .asOf()
                .map(time -> older(table, latest, catalog -> catalog.asOf(name, time)))
                .orElse(latest);
    }

    private TableState older(ServedTable table, TableState latest, Function<Catalog, Snapshot> search) {
        if (latest.isView()) {
            throw ServedTable.viewHasNoHistory(latest.name());
        }
        return latest.at(awaitCheck(() -> table.lookUp(latest.name(), (catalog, freshness) -> {
            Snapshot snapshot = search.apply(catalog);
            catalog.requireFiles(latest.name(), snapshot, freshness);
            return snapshot;
        })));
    }

    private <T> T awaitCheck(Supplier<CompletableFuture<T>> check) {
        return await(stop -> stop.effort().during(Effort.Wait.CHECK, check.get()));
    }

    /** Each step has the query time to itself, since a stream's steps go on for as long as its client reads. */
    private <T> T await(Function<Cancellation, CompletableFuture<T>> step) {
        if (waiting == null) {
            throw new NotAtHand();
        }
        Cancellation own = waiting.child();
        try {
            return Threads.await(deadlines.enforce(step.apply(own), own));
        } finally {
            own.cancel(new SluiceException(ErrorCode.CANCELLED, "The query has been answered."));
        }
    }

    private final class Opened implements Table {
        private final TableState state;
        private final Binder binder;

        Opened(TableState state, Binder binder) {
            this.state = state;
            this.binder = binder;
        }

        @Override
        public String name() {
            return state.name();
        }

        @Override
        public Binder binder() {
            return binder;
        }

        @Override
        public Page read(Plan plan, Optional<Resume> resume) {
            BoundQuery query = new BoundQuery(state, plan, resume);
            Result result = waiting == null
                    ? pages.onTheSpot(request, query).orElseThrow(NotAtHand::new)
                    : await(stop -> pages.get(request, query, stop));
            source = source == null || source == result.source() ? result.source() : Source.MIXED;
            return result.page();
        }
    }
}
