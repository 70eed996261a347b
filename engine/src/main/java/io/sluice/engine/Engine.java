package io.sluice.engine;

import io.sluice.duckdb.DuckDb;
import io.sluice.engine.sql.SqlEngine;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Role;
import io.sluice.model.bind.Access;
import io.sluice.model.type.Field;
import io.sluice.storage.DiskCache;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers requests on a lake. No method blocks. A small request on a fresh, indexed table is answered on the calling
 * thread, and its future is already complete.
 */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    private final Caches caches;
    private final Tuning tuning;
    private final ServedTables tables;
    private final Deadlines deadlines;
    private final Answers answers;
    private final List<CompletableFuture<?>> warming = new ArrayList<>();
    private final CompletableFuture<Void> unused = new CompletableFuture<>();
    private final Holders holders = new Holders(() -> unused.complete(null));
    private final AtomicBoolean closed = new AtomicBoolean();

    public Engine(Catalog catalog, Scanner scanner, DuckDb database, DiskCache cache, EngineSettings settings) {
        this(catalog, scanner, database, cache, settings, Tuning.forThisMachine());
    }

    Engine(Catalog catalog, Scanner scanner, DuckDb database, DiskCache cache, EngineSettings settings, Tuning tuning) {
        this(
                catalog,
                scanner,
                new Caches(database, scanner, cache, tuning.segmentRows(), settings.sqlMemoryBytes()),
                settings,
                tuning);
    }

    private Engine(Catalog catalog, Scanner scanner, Caches caches, EngineSettings settings, Tuning tuning) {
        this.caches = caches;
        this.tuning = tuning;
        Workers workers = new Workers(
                tuning.lanes(),
                new SqlEngine(caches.database(), scanner),
                new IndexAdvisor(tuning.awaitedCells()),
                caches.disk(),
                settings.choice());
        tables = new ServedTables(catalog, scanner, caches.index(), caches.pool(), workers, settings);
        deadlines = new Deadlines(settings.queryTime());
        answers = new Answers(
                settings,
                tables,
                new Pages(workers, deadlines),
                new Cursors(settings.cursorSecret(), tuning.clock()),
                deadlines);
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

    /** An engine for another configuration, which goes on with this one's index. Either may be closed first. */
    public Engine successor(Catalog catalog, Scanner scanner, EngineSettings settings) {
        return new Engine(
                catalog,
                scanner,
                new Caches(caches, scanner, settings.sqlMemoryBytes()),
                settings,
                Tuning.forThisMachine());
    }

    /** Throws a {@link SluiceException} or fails the future with one, whichever comes first. */
    public CompletableFuture<Answer> answer(Request request, Cancellation cancellation) {
        return besideBuilds(answers.answer(request, cancellation), cancellation);
    }

    /** Starts a SELECT, and completes once its first rows are known. Its time limit runs on while its rows are read. */
    public CompletableFuture<SqlResult> select(SqlRequest request, Cancellation cancellation) {
        return besideBuilds(tables.select(request, cancellation), cancellation);
    }

    /** Builds take cores from a worker's request, even if it waits for none of them. */
    private <T> CompletableFuture<T> besideBuilds(CompletableFuture<T> answer, Cancellation request) {
        if (!answer.isDone()) {
            request.effort().add(Effort.Count.BUILDS_PENDING, building());
        }
        return answer;
    }

    /** The columns of a SELECT, which is checked but not run. Unlike the other methods, this one blocks. */
    public List<Field> describe(SqlRequest request) {
        return tables.describe(request);
    }

    /** The tables and views that a caller has, and those that could not be read. */
    public CompletableFuture<Inventory> list(Access access, Cancellation cancellation) {
        return deadlines.enforce(tuning.lanes().listings().supply(() -> tables.list(access)), cancellation);
    }

    /** A fault in the settings of a table or role: {@code path} leads to it, as in {@code [relations, pickup_zone]}. */
    public record Fault(List<String> path, String cause) {}

    /** Holds a table's or view's settings against the lake, which reads its key. Blocks. */
    public List<Fault> check(String table) {
        return answers.check(table);
    }

    /** Holds a role's tables and views against the lake. Blocks. */
    public List<Fault> check(Role role) {
        return tables.check(role);
    }

    /** Keeps {@link #retire} from closing it until a request is cancelled, as it must be once its reply has ended. */
    public void holdFor(Cancellation request) {
        holders.add();
        request.onCancel(holders::remove);
    }

    /** Closes it once no request holds it. Call it once, when no further request can come. */
    public CompletableFuture<Void> retire() {
        holders.remove();
        return unused.thenRunAsync(this::close, Thread::startVirtualThread);
    }

    public DiskCache cache() {
        return caches.disk();
    }

    /** The cache builds that are queued or running. */
    public int building() {
        return (int) warming.stream().filter(table -> !table.isDone()).count() + caches.building() + tables.building();
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            caches.close();
            answers.close();
            tables.close();
            tuning.lanes().close();
            deadlines.close();
        }
    }
}
