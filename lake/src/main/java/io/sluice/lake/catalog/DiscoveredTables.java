package io.sluice.lake.catalog;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The tables that discovery finds in a folder, each loaded on first use. */
final class DiscoveredTables implements Mount {
    private final Site site;
    private final Discovery discovery;
    private final Map<String, OpenTable> tables = new ConcurrentHashMap<>();
    private final LastCheck<Optional<SluiceException>> lastOutage = new LastCheck<>();

    /**
     * Reads nothing yet.
     *
     * @param prefix what all names start with
     * @param shortcuts other names to suggest
     */
    DiscoveredTables(Site site, TableName prefix, List<String> shortcuts) {
        this.site = site;
        this.discovery = new Discovery(site, Folder.root(site, prefix), shortcuts);
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public List<String> knownNames() {
        return discovery.knownNames();
    }

    @Override
    public String resolve(String name, Freshness freshness) {
        return find(name, freshness).name();
    }

    @Override
    public Opened open(String name, Condition filter, Freshness freshness) {
        return Optional.ofNullable(tables.get(name))
                .flatMap(table -> table.ifFresh(freshness))
                .map(state -> opened(name, state))
                .orElseGet(() -> open(find(name, freshness), freshness));
    }

    @Override
    public Duration freshness(String name) {
        OpenTable table = tables.get(name);
        return site.freshness(table != null && table.needsListing() ? Site.LISTED_FRESHNESS : Site.REMOTE_FRESHNESS);
    }

    @Override
    public Listing list(UnaryOperator<Duration> maxAge) {
        long start = System.nanoTime();
        Function<Duration, Freshness> within = age -> new Freshness(start, maxAge.apply(age));
        List<Discovery.Found> all = discovery.all(within);
        tables.keySet().retainAll(all.stream().map(Discovery.Found::name).collect(Collectors.toSet()));
        return Listing.of(site.parallel().map(all, found -> {
            Freshness freshness = within.apply(freshness(found.name()));
            try {
                return Listing.of(
                        open(discovery.trusted(found, freshness), freshness).reading());
            } catch (SluiceException e) {
                if (e.code() == ErrorCode.STORAGE_UNAVAILABLE && site.isRemote()) {
                    // One table may lead elsewhere, as OneLake's shortcuts do. If the store itself is down, this
                    // throws.
                    requireStore(new Freshness(start, Duration.ZERO));
                }
                return e.code() == ErrorCode.TABLE_NOT_FOUND ? Listing.EMPTY : Listing.of(found.name(), e.getMessage());
            }
        }));
    }

    private void requireStore(Freshness freshness) {
        Optional<SluiceException> outage = lastOutage
                .get(freshness, () -> new Checked.Passed<>(site.outage(), System.nanoTime()))
                .get();
        if (outage.isPresent()) {
            throw outage.get();
        }
    }

    private Discovery.Found find(String name, Freshness freshness) {
        Optional<Discovery.Found> found = discovery.find(name, freshness);
        if (found.filter(table -> table.name().equals(name)).isEmpty()) {
            tables.remove(name);
        }
        return found.orElseThrow(() -> discovery.notFound(name));
    }

    private Opened open(Discovery.Found found, Freshness freshness) {
        return opened(
                found.name(),
                tables.computeIfAbsent(found.name(), name -> new OpenTable(name, discovery, site))
                        .latest(found, freshness));
    }

    private static Opened opened(String name, Checked<OpenTable.State> state) {
        return new Opened(
                new Reading(name, state.get().snapshot(), state.at()),
                state.get().source());
    }
}
