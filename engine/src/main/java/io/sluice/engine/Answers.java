package io.sluice.engine;

import io.sluice.engine.relation.Declarations;
import io.sluice.engine.relation.ExpandedPlan;
import io.sluice.engine.relation.Navigation;
import io.sluice.engine.relation.SettingsCheck;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Catalog;
import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Page;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Binder;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryParser;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a request to its answer: picks the table's state, binds the query, and seals the cursor. */
final class Answers implements AutoCloseable {
    /** A request on the state that was picked for it. {@code now} is the value of {@code now()}. */
    private record Picked(
            Request request, TableState table, @Nullable Cursor cursor, Instant now) {
        Optional<Resume> resume() {
            return cursor == null ? Optional.empty() : Optional.of(cursor.resume());
        }
    }

    private final EngineSettings settings;
    private final Declarations declarations;
    private final ServedTables tables;
    private final Pages pages;
    private final Cursors cursors;
    private final Deadlines deadlines;

    /** Its threads mostly wait for those of other lanes. */
    private final Lane visits = new Lane("requests with relations", 16, 1024, Thread.NORM_PRIORITY);

    Answers(EngineSettings settings, ServedTables tables, Pages pages, Cursors cursors, Deadlines deadlines) {
        this.settings = settings;
        this.declarations = new Declarations(settings);
        this.tables = tables;
        this.pages = pages;
        this.cursors = cursors;
        this.deadlines = deadlines;
    }

    /** See {@link Engine#check}. */
    List<Engine.Fault> check(String name) {
        Request request = new Request(name, QueryParser.parse(List.of()), () -> "", Access.ALL, true, true, _ -> false);
        Visit visit = new Visit(tables, pages, deadlines, request, List.of(), false).mayWait(new Cancellation());
        try {
            TableState table = visit.latest(tables.whole(name, Access.ALL));
            if (!settings.names(name, table.name())) {
                return List.of(
                        new Engine.Fault(List.of(), "Write the table's name as " + Names.quote(table.name()) + "."));
            }
            if (!settings.of(table.name()).equals(settings.of(name))) {
                return List.of(new Engine.Fault(
                        List.of(),
                        "Another entry of `tables` also names " + Names.quote(table.name())
                                + ", so this one has no effect. Merge the two."));
            }
            return SettingsCheck.of(declarations, visit, visit.start(table), settings.of(name));
        } catch (SluiceException e) {
            return List.of(new Engine.Fault(List.of(), e.getMessage()));
        }
    }

    @Override
    public void close() {
        visits.close();
    }

    /** See {@link Engine#answer}. */
    CompletableFuture<Answer> answer(Request request, Cancellation cancellation) {
        if (request.access().seesAll()) {
            return unredacted(request, cancellation);
        }
        try {
            CompletableFuture<Answer> answer = unredacted(request, cancellation);
            return answer.isDone() && !answer.isCompletedExceptionally()
                    ? answer
                    : answer.exceptionallyCompose(failure -> tables.redacted(failure, request));
        } catch (SluiceException e) {
            return tables.redacted(e, request);
        }
    }

    private CompletableFuture<Answer> unredacted(Request request, Cancellation cancellation) {
        if (!tables.prunes(request.table(), request.access())) {
            return answer(request, tables.whole(request.table(), request.access()), null, cancellation);
        }
        // The filter says which folders to list, and must mean the same when it is bound again to their rows.
        return deadlines.enforce(
                checking(tables.columnsOf(request.table(), request.access()), cancellation)
                        .thenCompose(columns -> {
                            Cursor cursor = cursorOf(request, columns);
                            Instant now = cursor != null ? cursor.now() : Instant.now();
                            Plan plan = declarations
                                    .of(columns.name())
                                    .bindLoosely(
                                            columns.binder(columns.policy(request.access())), request.query(), now);
                            return answer(
                                    request,
                                    tables.narrowed(columns.name(), request.access(), plan.filter()),
                                    now,
                                    cancellation);
                        }),
                cancellation);
    }

    /** {@code now} is the value of {@code now()}, if it is settled already. */
    private CompletableFuture<Answer> answer(
            Request request, ServedTable table, @Nullable Instant now, Cancellation cancellation) {
        long arrival = System.nanoTime();
        TableState fresh = table.ifFresh(arrival);
        CompletableFuture<Answer> answer = fresh != null
                ? choose(request, table, fresh, now, cancellation)
                : checking(table.fresh(arrival), cancellation)
                        .exceptionallyCompose(failure -> CompletableFuture.failedFuture(lostTable(request, failure)))
                        .thenCompose(state -> choose(request, table, state, now, cancellation));
        if (answer.isDone() && !answer.isCompletedExceptionally()) {
            return answer;
        }
        // A plain file can be overwritten, or a table replaced, within the freshness: then look at the table again.
        return deadlines.enforce(
                answer.exceptionallyCompose(failure -> isOnLatest(request.query())
                                && (Failures.is(failure, ErrorCode.GONE)
                                        || (fresh != null && Failures.is(failure, ErrorCode.TABLE_UNREADABLE)))
                        ? checking(table.current(), cancellation)
                                .thenCompose(state -> choose(request, table, state, now, cancellation))
                        : CompletableFuture.failedFuture(failure)),
                cancellation);
    }

    private static <T> CompletableFuture<T> checking(CompletableFuture<T> check, Cancellation request) {
        return request.effort().during(Effort.Wait.CHECK, check);
    }

    private static boolean isOnLatest(Query query) {
        return query.after().isEmpty() && !query.namesVersion();
    }

    private static Throwable lostTable(Request request, Throwable failure) {
        return request.query().after().isPresent() && Failures.is(failure, ErrorCode.TABLE_NOT_FOUND)
                ? new SluiceException(
                        ErrorCode.GONE,
                        "Table '" + request.table() + "' is not there any more, so its pages cannot be read.")
                : failure;
    }

    /** Picks the version. */
    private CompletableFuture<Answer> choose(
            Request request, ServedTable table, TableState latest, @Nullable Instant now, Cancellation cancellation) {
        Query query = request.query();
        if (!isOnLatest(query)) {
            // Before the lake is asked, which would tell what versions there are.
            var _ = latest.binder(request.access(), query.namesVersion());
        }
        Cursor cursor = cursorOf(request, latest);
        if (cursor != null && cursors.isOverdue(cursor)) {
            Visit.requireCurrent(
                    request, latest, cursor.snapshot().equals(latest.snapshot().fingerprint()));
        }
        if (cursor == null
                ? isOnLatest(query)
                : cursor.snapshot().equals(latest.snapshot().fingerprint())) {
            return run(request, latest, cursor, now, cancellation);
        }
        if (latest.isView()) {

            if (cursor == null) {
                throw ServedTable.viewHasNoHistory(latest.name());
            }
            return checking(table.viewAt(cursor.version()), cancellation).thenCompose(state -> {
                if (!state.snapshot().fingerprint().equals(cursor.snapshot())) {
                    throw ServedTable.viewChanged(state.name());
                }
                return run(request, state, cursor, now, cancellation);
            });
        }
        CompletableFuture<Snapshot> other = table.lookUp(
                latest.name(), (source, freshness) -> otherVersion(source, query, latest.name(), cursor, freshness));
        return checking(other, cancellation)
                .thenCompose(snapshot -> run(request, latest.at(snapshot), cursor, now, cancellation));
    }

    private @Nullable Cursor cursorOf(Request request, TableState table) {
        Optional<String> after = request.query().after();
        return after.isPresent() ? cursors.open(after.get(), scope(request, table)) : null;
    }

    private static Snapshot otherVersion(
            Catalog catalog, Query query, String name, @Nullable Cursor cursor, Duration freshness) {
        if (cursor != null) {
            return catalog.pinned(name, cursor.version(), cursor.snapshot(), freshness);
        }
        Snapshot snapshot = query.version().isPresent()
                ? catalog.at(name, query.version().getAsLong())
                : catalog.asOf(name, query.asOf().orElseThrow());
        catalog.requireFiles(name, snapshot, freshness);
        return snapshot;
    }

    private CompletableFuture<Answer> run(
            Request request,
            TableState table,
            @Nullable Cursor cursor,
            @Nullable Instant settled,
            Cancellation cancellation) {
        Instant now = cursor != null ? cursor.now() : settled != null ? settled : Instant.now();
        Picked picked = new Picked(request, table, cursor, now);
        if (request.query().expand().isEmpty() && !declarations.of(table.name()).affectsQueries()) {
            Binder binder = table.binder(request.access(), request.query().namesVersion());
            Plan plan = binder.bind(request.query(), now);
            Fingerprint state = state(picked, Cursor.Related.NONE, binder.usesClock());
            return unlessHeld(
                    picked,
                    Cursor.Related.NONE,
                    state,
                    () -> rows(picked, plan, Cursor.Related.NONE, state, cancellation));
        }
        try {
            return navigate(picked, visit(picked), cancellation);
        } catch (Visit.NotAtHand _) {
            @SuppressWarnings("FutureReturnValueIgnored") // the inner future is composed
            CompletableFuture<Answer> answer = visits.supply(
                            cancellation, () -> navigate(picked, visit(picked).mayWait(cancellation), cancellation))
                    .thenCompose(Function.identity());
            return answer;
        }
    }

    private Visit visit(Picked picked) {
        Cursor cursor = picked.cursor();
        return new Visit(
                tables,
                pages,
                deadlines,
                picked.request(),
                cursor == null ? List.of() : cursor.related().versions(),
                cursor != null && cursors.isOverdue(cursor));
    }

    private CompletableFuture<Answer> navigate(Picked picked, Visit visit, Cancellation cancellation) {
        Query query = picked.request().query();
        Navigation navigation = new Navigation(declarations, visit, picked.now(), isOnLatest(query));
        ExpandedPlan bound = navigation.bind(visit.start(picked.table()), query);
        Cursor.Related related = Cursor.Related.of(visit.related(), navigation.meaning());
        Fingerprint state = state(picked, related, visit.usesClock());
        return unlessHeld(picked, related, state, () -> {
            if (!bound.expands()) {
                return rows(picked, bound.plan(), related, state, cancellation);
            }
            Page page = bound.page(picked.resume());
            return CompletableFuture.completedFuture(rows(
                    picked, related, state, bound.columns(), new Result(page, visit.source()), resume -> stop -> {
                        visit.mayWait(stop);
                        return bound.stream(
                                remainder(picked, bound.plan(), resume).open(stop));
                    }));
        });
    }

    /** See {@link Answer#state}. Under a rule that reads the clock, no two requests have the same. */
    private static Fingerprint state(Picked picked, Cursor.Related related, boolean byClock) {
        Fingerprint state = related.with(picked.table().snapshot());
        return byClock ? state.with(picked.now().toString()) : state;
    }

    private static CompletableFuture<Answer> unlessHeld(
            Picked picked, Cursor.Related related, Fingerprint state, Supplier<CompletableFuture<Answer>> rows) {
        if (picked.cursor() != null && !picked.cursor().related().equals(related)) {
            throw Cursor.Related.changed();
        }
        Snapshot snapshot = picked.table().snapshot();

        return picked.request().clientHas().test(state)
                ? CompletableFuture.completedFuture(new Answer.Unchanged(snapshot, state))
                : rows.get();
    }

    private CompletableFuture<Answer> rows(
            Picked picked, Plan plan, Cursor.Related related, Fingerprint state, Cancellation cancellation) {
        return pages.get(picked.request(), new BoundQuery(picked.table(), plan, picked.resume()), cancellation)
                .thenApply(result -> rows(
                        picked, related, state, plan.columns(), result, resume -> remainder(picked, plan, resume)));
    }

    private Answer rows(
            Picked picked,
            Cursor.Related related,
            Fingerprint state,
            List<Plan.Output> columns,
            Result result,
            Function<Resume, Remainder> rest) {
        Snapshot snapshot = picked.table().snapshot();
        Optional<Resume> next = result.page().next();
        return new Answer.Rows(
                snapshot,
                state,
                columns,
                result.page(),
                next.map(resume -> cursors.seal(
                        new Cursor(snapshot.version(), snapshot.fingerprint(), resume, picked.now(), related),
                        scope(picked.request(), picked.table()))),
                next.map(rest)
                        .map(rows ->
                                picked.request().access().seesAll() ? rows : tables.redacted(rows, picked.request())),
                result.source());
    }

    private Remainder remainder(Picked picked, Plan plan, Resume resume) {
        return stop -> pages.stream(picked.request(), new BoundQuery(picked.table(), plan, Optional.of(resume)), stop);
    }

    private static Fingerprint scope(Request request, TableState table) {
        return Fingerprint.of(
                table.name(), request.access().identity(), request.spelling().get());
    }
}
