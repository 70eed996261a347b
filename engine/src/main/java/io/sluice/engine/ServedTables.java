package io.sluice.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.engine.access.Redaction;
import io.sluice.engine.access.RoleCheck;
import io.sluice.engine.access.Wanted;
import io.sluice.engine.pool.BufferPool;
import io.sluice.engine.select.Selects;
import io.sluice.engine.select.Views;
import io.sluice.index.ColumnIndex;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.catalog.Listing;
import io.sluice.lake.catalog.Reading;
import io.sluice.lake.catalog.Unidentified;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Role;
import io.sluice.model.access.Roles;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.type.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The tables that requests have named. A table that prunes its listing is served once for each set of paths asked. */
final class ServedTables implements AutoCloseable {
    private static final int MAX_TABLE_NAMES = 20_000;
    private static final int MAX_NARROWED = 256;
    /** Each holds on to the snapshots that it was bound to, so one that nobody reads is let go. */
    private static final Duration VIEW_IDLE_TIME = Duration.ofMinutes(10);

    private record Narrowed(Wanted wanted, Condition onPaths) {}

    private record SeenView(String name, String access) {}

    private final Catalog catalog;
    private final ColumnIndex index;
    private final EngineSettings settings;
    private final Lane lookups;
    private final Selects selects;
    private final Views views;
    private final SqlRuns runs;
    private final Binders binders = new Binders();
    private final Redaction redaction = new Redaction();

    /** Its threads wait while views are stored. */
    private final Lane viewLookups = new Lane("view lookups", 32, 8192, Thread.NORM_PRIORITY);

    /** A shortcut whose store hangs holds up only its own threads. */
    private final Map<String, Lane> shortcutLookups = new ConcurrentHashMap<>();

    private final Cache<Wanted, ServedTable> whole = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_TABLE_NAMES)
            .build();
    private final Cache<Narrowed, ServedTable> narrowed = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_NARROWED)
            .build();

    private final Cache<SeenView, ServedTable> seenViews = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_TABLE_NAMES)
            .expireAfterAccess(VIEW_IDLE_TIME)
            .build();

    ServedTables(
            Catalog catalog,
            Scanner scanner,
            ColumnIndex index,
            BufferPool pool,
            Workers workers,
            EngineSettings settings) {
        this.catalog = catalog;
        this.index = index;
        this.settings = settings;
        this.lookups = workers.lanes().lookups();
        this.selects = new Selects(catalog, pool, workers.cache(), settings);
        this.views = selects.views();
        this.runs = new SqlRuns(selects, settings.queryTime());
    }

    /** A table, or a view as this caller sees it. */
    ServedTable whole(String name, Access access) {
        Wanted wanted = Wanted.by(access, name);
        if (!views.has(name) || !access.hasView(name)) {
            return whole(wanted);
        }
        // All who see less than its owner see such a view alike.
        Access seer = wanted.spellings().isEmpty() && views.runsAsOwner(name) ? Roles.onlyView(name) : access;
        return seenViews.get(
                new SeenView(name, seer.identity()),
                _ -> new ServedTable(
                        wanted,
                        Optional.of(new ServedTable.AsView(views, seer)),
                        catalog,
                        index,
                        settings,
                        viewLookups,
                        binders));
    }

    /** False if a name can stand for no table or view that the caller has. */
    boolean mayHave(String name, Access access) {
        return !access.spellings(name).isEmpty() || (views.has(name) && access.hasView(name));
    }

    /** Whether a filter spares a name's listing work. */
    boolean prunes(String name, Access access) {
        return catalog.prunes(name) && !access.spellings(name).isEmpty();
    }

    /** See {@link Engine#list}. Blocks. */
    Inventory list(Access access) {
        Listing lake;
        try {
            lake = catalog.listWithin(settings.tables().values().stream()
                    .flatMap(table -> table.freshness().stream())
                    .min(Comparator.naturalOrder()));
        } catch (SluiceException e) {
            throw access.seesAll() ? e : redaction.of(e, "The catalog");
        }
        Listing seen = views.list(access);
        List<Inventory.Table> readable = new ArrayList<>();
        List<Unidentified> broken = new ArrayList<>();
        seen.tables()
                .forEach(view -> readable.add(
                        Inventory.Table.of(view, new Binder(view.snapshot().schema(), Policy.ALLOW_ALL))));
        seen.unidentified().forEach(view -> broken.add(redacted(view, access)));
        for (Reading table : lake.tables()) {
            try {
                Wanted.policyOf(table.name(), access, catalog)
                        .ifPresent(policy -> readable.add(Inventory.Table.of(
                                table, new Binder(table.snapshot().schema(), policy))));
            } catch (SluiceException _) {
                // The rules do not fit it, so it is denied.
            }
        }
        lake.unidentified().stream()
                .filter(table -> Wanted.policyOf(table.name(), access, catalog).isPresent())
                .forEach(table -> broken.add(redacted(table, access)));
        readable.sort(Comparator.comparing(Inventory.Table::name));
        broken.sort(Comparator.comparing(Unidentified::name));
        return new Inventory(readable, broken);
    }

    /** See {@link Engine#check(Role)}. */
    List<Engine.Fault> check(Role role) {
        return RoleCheck.of(role, catalog, settings.views().keySet());
    }

    /** Fails with what a caller, from whom something is hidden, may hear of a request's failure. */
    <T> CompletableFuture<T> redacted(Throwable failure, Request request) {
        if (!(Failures.unwrap(failure) instanceof SluiceException known)) {
            return CompletableFuture.failedFuture(failure);
        }
        if (known.code() != ErrorCode.TABLE_NOT_FOUND) {
            return CompletableFuture.failedFuture(redaction.of(known, Names.quote(request.table())));
        }
        return lookups.supply(() -> {
            throw Wanted.notFound(
                    request.table(), request.access(), catalog, settings.views().keySet());
        });
    }

    /** Like {@link #redacted(Throwable, Request)}, for the rest of a result. */
    Remainder redacted(Remainder rest, Request request) {
        return stop -> {
            try {
                return redaction.of(rest.open(stop), Names.quote(request.table()));
            } catch (SluiceException e) {
                throw redaction.of(e, Names.quote(request.table()));
            }
        };
    }

    /** See {@link Engine#select}. */
    CompletableFuture<SqlResult> select(SqlRequest request, Cancellation cancellation) {
        CompletableFuture<SqlResult> started = runs.start(request, cancellation);
        if (request.access().seesAll()) {
            return started;
        }
        String subject = request.route().isPresent() ? "The route" : "A table or view of the SQL";
        return started.thenApply(result -> new SqlResult(result.columns(), redaction.of(result.rows(), subject)))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        Failures.unwrap(failure) instanceof SluiceException known
                                ? redaction.of(known, subject)
                                : failure));
    }

    /** See {@link Engine#describe}. */
    List<Field> describe(SqlRequest request) {
        return selects.describe(request);
    }

    /** The builds of stored views that are queued or running. */
    int building() {
        return selects.building();
    }

    private Unidentified redacted(Unidentified table, Access access) {
        SluiceException failure = new SluiceException(ErrorCode.TABLE_UNREADABLE, table.reason());
        return access.seesAll()
                ? table
                : new Unidentified(
                        table.name(),
                        redaction.of(failure, Names.quote(table.name())).getMessage());
    }

    private ServedTable whole(Wanted wanted) {
        ServedTable known = whole.getIfPresent(wanted);
        return known != null ? known : whole.get(wanted, key -> serve(key, catalog));
    }

    /** A fresh state that has the table's columns, but maybe none of its rows. */
    CompletableFuture<TableState> columnsOf(String name, Access access) {
        long time = System.nanoTime();
        ServedTable table = narrowed(new Narrowed(Wanted.by(access, name), Condition.NEVER));
        TableState fresh = table.ifFresh(time);
        return fresh != null ? CompletableFuture.completedFuture(fresh) : table.fresh(time);
    }

    /** The table, less files in which no row can pass the filter. */
    ServedTable narrowed(String name, Access access, Condition filter) {
        Wanted wanted = Wanted.by(access, name);
        Condition onPaths = catalog.onPaths(name, filter);
        return Conditions.isAlways(onPaths) ? whole(wanted) : narrowed(new Narrowed(wanted, onPaths));
    }

    @Override
    public void close() {
        shortcutLookups.values().forEach(Lane::close);
        selects.close();
        runs.close();
        viewLookups.close();
    }

    private ServedTable narrowed(Narrowed part) {
        return narrowed.get(part, key -> serve(key.wanted(), catalog.narrowedTo(key.onPaths())));
    }

    private ServedTable serve(Wanted wanted, Catalog source) {
        Lane lane = catalog.shortcutOf(wanted.name())
                .filter(_ -> !wanted.spellings().isEmpty())
                .map(shortcut -> shortcutLookups.computeIfAbsent(
                        shortcut, key -> new Lane("shortcut lookups", 8, 8192, Thread.NORM_PRIORITY)))
                .orElse(lookups);
        return new ServedTable(wanted, Optional.empty(), source, index, settings, lane, binders);
    }
}
