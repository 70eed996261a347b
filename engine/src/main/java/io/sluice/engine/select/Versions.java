package io.sluice.engine.select;

import io.sluice.engine.access.Wanted;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.catalog.Reading;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What names stand for during one statement: each table keeps the version that was first seen. Every call blocks. */
final class Versions {
    record Granted(Reading reading, Policy policy) {}

    private final Context context;
    private final Catalog catalog;
    private final UnaryOperator<Duration> maxAge;
    private final boolean listsLate;
    private final Map<String, Reading> byOwnName = new HashMap<>();

    /**
     * @param maxAge how old a check may be, given the table's freshness
     * @param listsLate whether a table whose paths tell of its rows may be listed once the wanted rows are known
     */
    Versions(Context context, UnaryOperator<Duration> maxAge, boolean listsLate) {
        this.context = context;
        this.catalog = context.catalog();
        this.maxAge = maxAge;
        this.listsLate = listsLate;
    }

    /** The own name of the caller's view that a name stands for. A table of the caller's comes first. */
    Optional<String> view(String name, Access access) {
        return context.definitions()
                .named(name)
                .filter(view -> access.hasView(view) && rival(view, access).isEmpty());
    }

    /** The table that has a view's name. */
    Optional<String> rival(String view, Access access) {
        try {
            return Optional.of(Wanted.by(access, view)
                    .find(catalog, maxAge.apply(catalog.defaultFreshness(view)))
                    .table());
        } catch (SluiceException _) {
            return Optional.empty(); // a store that is down must not stop a view over other stores
        }
    }

    /**
     * A table that the caller may see. Any other is not found, in the same words.
     *
     * @param whole whether the snapshot must have all files; if not, {@link #narrowed} gives those that are wanted
     */
    Granted table(String name, Access access, boolean whole) {
        Wanted.Found found;
        try {
            found = Wanted.by(access, name).find(catalog, maxAge.apply(freshness(name)));
        } catch (SluiceException e) {
            throw e.code() == ErrorCode.TABLE_NOT_FOUND ? notFound(name, access) : e;
        }
        Policy policy = found.policy(access).orElseThrow(() -> notFound(name, access));
        String own = found.table();
        try {
            Reading reading = !whole && isListedLate(own)
                    ? latest(own, Condition.NEVER)
                    : byOwnName.computeIfAbsent(own, _ -> latest(own, Condition.ALWAYS));
            // The table may have been dropped meanwhile, and its name now lead to another.
            if (reading.name().equals(own)) {
                return new Granted(reading, policy);
            }
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.TABLE_NOT_FOUND) {
                throw e;
            }
        }
        throw notFound(name, access);
    }

    /** The table with at least the files that can hold wanted rows. */
    Snapshot narrowed(String table, Condition wanted) {
        Reading whole = byOwnName.get(table);
        return (whole != null ? whole : latest(table, catalog.onPaths(table, wanted))).snapshot();
    }

    /** The least among the tables read so far and a view's own. */
    Duration leastFreshness(String view) {
        return Stream.concat(
                        byOwnName.keySet().stream().map(this::freshness),
                        context.settings().of(view).freshness().stream())
                .min(Comparator.naturalOrder())
                .orElseGet(() -> catalog.defaultFreshness(view));
    }

    private SluiceException notFound(String name, Access access) {
        return Wanted.notFound(name, access, catalog, context.definitions().names());
    }

    private boolean isListedLate(String table) {
        return listsLate && catalog.prunes(table);
    }

    private Reading latest(String table, Condition onPaths) {
        Catalog source = Conditions.isAlways(onPaths) ? catalog : catalog.narrowedTo(onPaths);
        return source.latest(table, maxAge.apply(freshness(table)));
    }

    private Duration freshness(String table) {
        return context.settings().of(table).freshness().orElseGet(() -> catalog.defaultFreshness(table));
    }
}
