package io.sluice.engine;

import io.sluice.engine.access.Wanted;
import io.sluice.engine.select.ViewState;
import io.sluice.engine.select.Views;
import io.sluice.index.ColumnIndex;
import io.sluice.index.search.Search;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.catalog.Reading;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryParser;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what one table name stands for fresh. Once half the freshness has passed, a request sets off a check in the
 * background, so a busy table is never waited for. A commit that the check finds is served as soon as it is indexed, or
 * when the state before it becomes too old.
 */
final class ServedTable {
    private static final Logger LOG = LoggerFactory.getLogger(ServedTable.class);

    /** A state that was the table's latest at a {@link System#nanoTime()}. */
    private record Checked(TableState state, long at, Duration freshness, CompletableFuture<Void> indexed) {
        boolean isFreshAt(long time) {
            return time - at <= freshness.toNanos();
        }
    }

    /** The views, for a name that may be one's, and the caller who sees it. */
    record AsView(Views views, Access access) {}

    private final Wanted wanted;
    private final String name;
    private final Optional<AsView> view;
    private final Catalog catalog;
    private final ColumnIndex index;
    private final EngineSettings settings;
    private final Lane lookups;
    private final Binders binders;

    /** Requests take this lock, so it is not the one that is held while the index moves to a new snapshot. */
    private final Object starting = new Object();

    private volatile @Nullable Checked newest;

    /** What is served while {@link #newest} is being indexed. */
    private volatile @Nullable Checked previous;

    private volatile CompletableFuture<Checked> check =
            CompletableFuture.failedFuture(new IllegalStateException("not checked yet"));

    ServedTable(
            Wanted wanted,
            Optional<AsView> view,
            Catalog catalog,
            ColumnIndex index,
            EngineSettings settings,
            Lane lookups,
            Binders binders) {
        this.wanted = wanted;
        this.name = wanted.name();
        this.binders = binders;
        this.view = view;
        this.catalog = catalog;
        this.index = index;
        this.settings = settings;
        this.lookups = lookups;
    }

    /** A state that is fresh at this time, if one is at hand. Makes no system call. */
    @Nullable
    TableState ifFresh(long time) {
        Checked latest = newest;
        if (latest == null || !latest.isFreshAt(time)) {
            return null;
        }
        if (time - latest.at() > latest.freshness().toNanos() / 2 && check.isDone()) {
            var _ = check();
        }
        Checked before = previous;
        return before != null && before.isFreshAt(time) && !latest.indexed().isDone() ? before.state() : latest.state();
    }

    /** A state that is fresh at this time. */
    CompletableFuture<TableState> fresh(long time) {
        return check().thenCompose(checked ->
                checked.isFreshAt(time) ? CompletableFuture.completedFuture(checked.state()) : fresh(time));
    }

    /** A state that was checked after this call. */
    CompletableFuture<TableState> current() {
        long time = System.nanoTime();
        return lookups.supply(() -> read(true)).thenCompose(checked -> fresh(time));
    }

    /** Finds another state of the table, given the catalog and the freshness. */
    CompletableFuture<Snapshot> lookUp(String ownName, BiFunction<Catalog, Duration, Snapshot> search) {
        return lookups.supply(() -> search.apply(catalog, freshness(ownName)));
    }

    /** A view with its clock where it stood in a version. Its tables are the latest, so its rows may have changed. */
    CompletableFuture<TableState> viewAt(long version) {
        AsView as = view.orElseThrow();
        return lookups.supply(() -> as.views()
                .at(name, as.access(), version)
                .map(state -> TableState.of(state, index, binders))
                .orElseThrow(() -> viewChanged(name)));
    }

    static SluiceException viewChanged(String name) {
        return new SluiceException(
                ErrorCode.GONE,
                "View " + Names.quote(name) + " has changed since the first page was read. Start again from there.");
    }

    static SluiceException viewHasNoHistory(String name) {
        return new SluiceException(
                ErrorCode.INVALID_QUERY,
                "View " + Names.quote(name) + " keeps no older versions. Leave out $version and $asof.");
    }

    private Duration freshness(String ownName) {
        return settings.of(ownName).freshness().orElseGet(() -> catalog.defaultFreshness(ownName));
    }

    private CompletableFuture<Checked> check() {
        synchronized (starting) {
            if (check.isDone()) {
                check = lookups.supply(() -> read(false));
            }
            return check;
        }
    }

    /** {@code anew} is whether no earlier check of the lake will do. */
    private Checked read(boolean anew) {
        try {
            ViewState state = view.flatMap(as -> as.views().latest(name, as.access(), anew))
                    .orElse(null);
            if (state != null) {
                return accept(
                        TableState.of(state, index, binders), state.reading().checkedAtNanos(), state.freshness());
            }
            Checked known = newest;
            Duration freshness = known != null ? known.freshness() : freshness(name);
            Duration maxAge = anew ? Duration.ZERO : freshness.dividedBy(4);
            Wanted.Found found = wanted.isPlain() ? null : wanted.find(catalog, maxAge);
            Reading reading = catalog.latest(found == null ? name : found.table(), maxAge);
            // The table may have been dropped meanwhile, and its name now lead to another.
            if (found != null && !found.table().equals(reading.name())) {
                throw Catalog.notFound(name, List.of());
            }
            return accept(
                    new TableState(
                            found != null ? found : new Wanted.Found(reading.name(), Set.of(name)),
                            reading.snapshot(),
                            index.table(reading.snapshot()),
                            binders),
                    reading.checkedAtNanos(),
                    freshness(reading.name()));
        } catch (RuntimeException e) {
            newest = null;
            previous = null;
            // The catalog would suggest only a table.
            throw Failures.is(e, ErrorCode.TABLE_NOT_FOUND)
                            && wanted.isPlain()
                            && !settings.views().isEmpty()
                    ? Wanted.notFound(
                            name, Access.ALL, catalog, settings.views().keySet())
                    : e;
        }
    }

    private synchronized Checked accept(TableState state, long checkedAt, Duration freshness) {
        Checked before = newest;
        Checked checked;
        if (before != null && before.at() - checkedAt > 0) {
            checked = before;
        } else if (before != null && before.state().isLike(state)) {
            checked = new Checked(before.state(), checkedAt, freshness, before.indexed());
        } else {
            CompletableFuture<Void> indexed = state.isIndexable()
                    ? state.index().advance(state.data(), warm(state, settings.of(state.name())))
                    : CompletableFuture.completedFuture(null);
            checked = new Checked(state, checkedAt, freshness, indexed);
            previous = before;
        }
        newest = checked;
        return checked;
    }

    private Set<Scalar> warm(TableState state, EngineSettings.Table own) {
        Set<Scalar> terms = new LinkedHashSet<>();
        for (String column : settings.choice() == EngineChoice.DUCKDB ? List.<String>of() : own.warm()) {
            try {
                Query select = QueryParser.select(List.of(column));
                terms.addAll(Search.terms(state.binder(Policy.ALLOW_ALL).bind(select)));
            } catch (SluiceException e) {
                LOG.warn("Cannot warm a column of {}: {}", state.name(), e.getMessage());
            }
        }
        return terms;
    }
}
