package io.sluice.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.engine.pool.BufferPool;
import io.sluice.engine.select.Selects;
import io.sluice.engine.select.Views;
import io.sluice.index.ColumnIndex;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.catalog.Listing;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.bind.Access;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.type.Field;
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

    private record Narrowed(String name, Condition onPaths) {}

    private record SeenView(String name, String access) {}

    private final Catalog catalog;
    private final ColumnIndex index;
    private final EngineSettings settings;
    private final Lane lookups;
    private final Selects selects;
    private final Views views;
    private final SqlRuns runs;

    /** Its threads wait while views are stored. */
    private final Lane viewLookups = new Lane("view lookups", 32, 8192, Thread.NORM_PRIORITY);

    /** A shortcut whose store hangs holds up only its own threads. */
    private final Map<String, Lane> shortcutLookups = new ConcurrentHashMap<>();

    private final Cache<String, ServedTable> whole = Caffeine.newBuilder()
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
        if (!views.has(name)) {
            return whole(name);
        }
        return seenViews.get(
                new SeenView(name, access.identity()),
                _ -> new ServedTable(
                        name,
                        Optional.of(new ServedTable.AsView(views, access)),
                        catalog,
                        index,
                        settings,
                        viewLookups));
    }

    /** Whether a filter spares a name's listing work. */
    boolean prunes(String name) {
        return catalog.prunes(name);
    }

    /** All tables and views, and what could not be read as one. Blocks. */
    Listing list() {
        return views.addTo(catalog.listWithin(settings.tables().values().stream()
                .flatMap(table -> table.freshness().stream())
                .min(Comparator.naturalOrder())));
    }

    /** See {@link Engine#select}. */
    CompletableFuture<SqlResult> select(SqlRequest request, Cancellation cancellation) {
        return runs.start(request, cancellation);
    }

    /** See {@link Engine#describe}. */
    List<Field> describe(SqlRequest request) {
        return selects.describe(request);
    }

    /** The builds of stored views that are queued or running. */
    int building() {
        return selects.building();
    }

    private ServedTable whole(String name) {
        ServedTable known = whole.getIfPresent(name);
        return known != null ? known : whole.get(name, key -> serve(key, catalog));
    }

    /** A fresh state that has the table's columns, but maybe none of its rows. */
    CompletableFuture<TableState> columnsOf(String name) {
        long time = System.nanoTime();
        ServedTable table = narrowed(new Narrowed(name, Condition.NEVER));
        TableState fresh = table.ifFresh(time);
        return fresh != null ? CompletableFuture.completedFuture(fresh) : table.fresh(time);
    }

    /** The table, less files in which no row can pass the filter. */
    ServedTable narrowed(String name, Condition filter) {
        Condition onPaths = catalog.onPaths(name, filter);
        return Conditions.isAlways(onPaths) ? whole(name) : narrowed(new Narrowed(name, onPaths));
    }

    @Override
    public void close() {
        shortcutLookups.values().forEach(Lane::close);
        selects.close();
        runs.close();
        viewLookups.close();
    }

    private ServedTable narrowed(Narrowed part) {
        return narrowed.get(part, key -> serve(key.name(), catalog.narrowedTo(key.onPaths())));
    }

    private ServedTable serve(String name, Catalog source) {
        Lane lane = catalog.shortcutOf(name)
                .map(shortcut -> shortcutLookups.computeIfAbsent(
                        shortcut, key -> new Lane("shortcut lookups", 8, 8192, Thread.NORM_PRIORITY)))
                .orElse(lookups);
        return new ServedTable(name, Optional.empty(), source, index, settings, lane);
    }
}
