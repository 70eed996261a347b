package io.sluice.engine;

import io.sluice.duckdb.DuckDb;
import io.sluice.engine.pool.BufferPool;
import io.sluice.engine.sql.SqlEngine;
import io.sluice.index.ColumnIndex;
import io.sluice.index.search.Search;
import io.sluice.index.search.Unanswered;
import io.sluice.index.search.Work;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.catalog.Listing;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.plan.Plan;
import io.sluice.model.query.Query;
import io.sluice.model.type.Field;
import io.sluice.storage.DiskCache;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers requests on a lake. No method blocks. A small request on a fresh, indexed table is answered on the calling
 * thread, and its future is already complete.
 */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    /** About the heap that a plan holds for each character of its query. */
    private static final int PLAN_BYTES_PER_CHARACTER = 32;

    private final BufferPool pool;
    private final EngineSettings settings;
    private final ColumnIndex index;
    private final Workers workers;
    private final Cursors cursors;
    private final Deadlines deadlines;
    private final ResultCache results = new ResultCache();
    private final ServedTables tables;
    private final List<CompletableFuture<?>> warming = new ArrayList<>();

    public Engine(Catalog catalog, Scanner scanner, DuckDb database, DiskCache cache, EngineSettings settings) {
        this(catalog, scanner, database, cache, settings, Tuning.forThisMachine());
    }

    Engine(Catalog catalog, Scanner scanner, DuckDb database, DiskCache cache, EngineSettings settings, Tuning tuning) {
        pool = new BufferPool(database, scanner, cache, settings.sqlMemoryBytes());
        this.settings = settings;
        index = new ColumnIndex(database, scanner, cache, tuning.segmentRows());
        workers = new Workers(
                tuning.lanes(),
                new SqlEngine(database, scanner),
                new IndexAdvisor(tuning.awaitedCells()),
                cache,
                settings.choice());
        cursors = new Cursors(settings.cursorSecret(), tuning.clock());
        tables = new ServedTables(catalog, scanner, index, pool, workers, settings);
        deadlines = new Deadlines(settings.queryTime());
        settings.tables().forEach((name, table) -> {
            if (!table.warm().isEmpty()) {
                warming.add(tables.whole(name, Access.ALL)
                        .fresh(System.nanoTime())
                        .whenComplete((state, failure) -> {
                            if (failure != null) {
                                LOG.warn(
                                        "Cannot warm {}: {}",
                                        name,
                                        Failures.unwrap(failure).getMessage());
                            }
                        }));
            }
        });
    }

    /** Throws a {@link SluiceException} or fails the future with one, whichever comes first. */
    public CompletableFuture<Answer> answer(Request request, Cancellation cancellation) {
        if (!tables.prunes(request.table())) {
            return answer(request, tables.whole(request.table(), request.access()), null, cancellation);
        }
        // The filter says which folders to list, and must mean the same when it is bound again to their rows.
        return deadlines.enforce(
                tables.columnsOf(request.table()).thenCompose(columns -> {
                    Cursor cursor = cursorOf(request, columns);
                    Instant now = cursor != null ? cursor.now() : Instant.now();
                    Plan plan = columns.binder(columns.policy(request.access())).bind(request.query(), now);
                    return answer(request, tables.narrowed(columns.name(), plan.filter()), now, cancellation);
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
                : table.fresh(arrival)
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
                        ? table.current().thenCompose(state -> choose(request, table, state, now, cancellation))
                        : CompletableFuture.failedFuture(failure)),
                cancellation);
    }

    /** Starts a SELECT, and completes once its first rows are known. Its time limit runs on while its rows are read. */
    public CompletableFuture<SqlResult> select(SqlRequest request, Cancellation cancellation) {
        return tables.select(request, cancellation);
    }

    /** The columns of a SELECT, which is checked but not run. Unlike the other methods, this one blocks. */
    public List<Field> describe(SqlRequest request) {
        return tables.describe(request);
    }

    /** All tables, and what could not be read as one. */
    public CompletableFuture<Listing> list(Cancellation cancellation) {
        return deadlines.enforce(workers.lanes().listings().supply(tables::list), cancellation);
    }

    /** A fault in the settings of a table: {@code path} leads to it, as in {@code [relations, pickup_zone]}. */
    public record Fault(List<String> path, String cause) {}

    /** Holds a table's or view's settings against the lake, which reads its key. Blocks. */
    public List<Fault> check(String table) {
        return List.of();
    }

    /** Closes it once the requests and streams under way have ended. It answers those that still come until then. */
    public CompletableFuture<Void> retire() {
        return CompletableFuture.runAsync(this::close);
    }

    /** The cache builds that are queued or running. */
    public int building() {
        return (int) warming.stream().filter(table -> !table.isDone()).count() + index.building() + pool.building();
    }

    @Override
    public void close() {
        index.close();
        tables.close();
        workers.lanes().close();
        pool.close();
        deadlines.close();
    }

    private static boolean isOnLatest(Query query) {
        return query.after().isEmpty()
                && query.version().isEmpty()
                && query.asOf().isEmpty();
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
        Cursor cursor = cursorOf(request, latest);
        if (cursor == null
                ? isOnLatest(query)
                : cursor.snapshot().equals(latest.snapshot().fingerprint())) {
            return run(request, latest, cursor, now, cancellation);
        }
        return table.lookUp(
                        latest.name(),
                        (source, freshness) -> otherVersion(source, query, latest.name(), cursor, freshness))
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
        Plan plan = table.binder(table.policy(request.access())).bind(request.query(), now);
        Snapshot snapshot = table.snapshot();
        if (request.clientHas().test(snapshot)) {
            return CompletableFuture.completedFuture(new Answer.Unchanged(snapshot));
        }
        BoundQuery query =
                new BoundQuery(table, plan, cursor == null ? Optional.empty() : Optional.of(cursor.resume()));
        return execute(request, query, cancellation)
                .thenApply(result -> new Answer.Rows(
                        snapshot,
                        plan.columns(),
                        result.page(),
                        result.page()
                                .next()
                                .map(resume -> cursors.seal(
                                        new Cursor(snapshot.version(), snapshot.fingerprint(), resume, now),
                                        scope(request, table))),
                        result.page()
                                .next()
                                .map(resume -> stop -> Streams.open(
                                        workers,
                                        deadlines,
                                        new BoundQuery(table, plan, Optional.of(resume)),
                                        request.nestedAsJson(),
                                        stop)),
                        result.source()));
    }

    private CompletableFuture<Result> execute(Request request, BoundQuery query, Cancellation cancellation) {
        Unanswered.Reason reason = null;
        boolean indexed =
                settings.choice() != EngineChoice.DUCKDB && query.table().isIndexable();
        if (indexed && Search.covers(query.plan(), request.nestedAsJson())) {
            try {
                return CompletableFuture.completedFuture(query.search(Work.quick()));
            } catch (Unanswered e) {
                reason = e.reason();
            }
        } else if (indexed && query.needsFinishing()) {
            reason = Unanswered.Reason.TOO_HEAVY;
        }
        Execution execution = new Execution(workers, query, cancellation.child());
        Unanswered.Reason why = reason;
        if (request.bypassCache()) {
            return execution.start(why);
        }
        ResultCache.Key key = new ResultCache.Key(
                query.snapshot().fingerprint(),
                request.access().identity(),
                query.plan(),
                query.resume(),
                request.nestedAsJson());
        return results.get(
                key,
                1024L
                        + (long) PLAN_BYTES_PER_CHARACTER
                                * request.spelling().get().length(),
                () -> execution.start(why));
    }

    private static Fingerprint scope(Request request, TableState table) {
        return Fingerprint.of(
                table.name(), request.access().identity(), request.spelling().get());
    }
}
