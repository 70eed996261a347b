package io.sluice.engine.select;

import io.sluice.engine.EngineSettings;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.catalog.Reading;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.plan.Condition;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What names stand for during one statement: each table keeps the version that was first seen. Every call blocks. */
final class Versions {
    private final Catalog catalog;
    private final EngineSettings settings;
    private final Definitions definitions;
    private final UnaryOperator<Duration> maxAge;
    private final boolean listsLate;
    private final Map<String, Reading> byOwnName = new HashMap<>();
    private Optional<Duration> leastFreshness = Optional.empty();

    /**
     * @param maxAge how old a check may be, given the table's freshness
     * @param listsLate whether a table whose paths tell of its rows is listed only once the wanted rows are known
     */
    Versions(Catalog catalog, EngineSettings settings, Definitions definitions, UnaryOperator<Duration> maxAge, boolean listsLate) {
        this.catalog = catalog;
        this.settings = settings;
        this.definitions = definitions;
        this.maxAge = maxAge;
        this.listsLate = listsLate;
    }

    /** The own name of the view that a name stands for. A table comes first. */
    Optional<String> view(String name) {
        return definitions.named(name).filter(view -> rival(view).isEmpty());
    }

    /** The table that has a view's name. */
    Optional<String> rival(String view) {
        try {
            return Optional.of(catalog.resolve(view, maxAge.apply(catalog.defaultFreshness(view))));
        } catch (SluiceException _) {
            return Optional.empty(); // a store that is down must not stop a view over other stores
        }
    }

    /** A table that the caller may see. Any other is not found, in the same words. */
    Reading table(String name, Access access) {
        String own;
        try {
            own = catalog.resolve(name, maxAge.apply(freshness(name)));
        } catch (SluiceException e) {
            throw e.code() == ErrorCode.TABLE_NOT_FOUND ? notFound(name, access) : e;
        }
        if (access.table(own).isEmpty()) {
            throw notFound(name, access);
        }
        return byOwnName.computeIfAbsent(own, _ -> latest(own, Condition.NEVER));
    }

    Snapshot narrowed(Reading table, Condition wanted) {
        return isListedLate(table.name())
                ? latest(table.name(), catalog.onPaths(table.name(), wanted)).snapshot()
                : table.snapshot();
    }

    /** Of the tables read so far. */
    Optional<Duration> leastFreshness() {
        return leastFreshness;
    }

    SluiceException notFound(String name, Access access) {
        List<String> shown = Stream.concat(
                        catalog.list(Duration.ofDays(1)).tables().stream().map(Reading::name)
                                .filter(table -> access.table(table).isPresent()),
                        settings.views().keySet().stream().filter(access::hasView).sorted())
                .toList();
        return new SluiceException(ErrorCode.TABLE_NOT_FOUND, "There is no table " + io.sluice.model.Names.quote(name) + "." + io.sluice.model.Names.suggestion(name, shown));
    }

    private boolean isListedLate(String table) {
        return listsLate && catalog.prunes(table);
    }

    private Reading latest(String table, Condition onPaths) {
        Catalog source = isListedLate(table) ? catalog.narrowedTo(onPaths) : catalog;
        Reading reading = source.latest(table, maxAge.apply(freshness(table)));
        Duration freshness = freshness(table);
        leastFreshness = leastFreshness.filter(least -> least.compareTo(freshness) < 0).or(() -> Optional.of(freshness));
        return reading;
    }

    private Duration freshness(String table) {
        return settings.of(table).freshness().orElseGet(() -> catalog.defaultFreshness(table));
    }
}
