package io.sluice.lake.catalog;

import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import io.sluice.storage.Parallel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The lake and the shortcuts. A shortcut has its name and all that start with it and a dot, whatever their case, so
 * which store a name belongs to never depends on whether another one answers.
 */
final class Mounts {
    /** How long a shortcut's store may be silent before the list of tables goes on without it. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Optional<Mount> lake;
    private final NavigableMap<String, Mount> shortcuts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The lists that were given up on and still run, so that a silent store does not gather threads. */
    private final Map<String, CompletableFuture<Listing>> overdue = new ConcurrentHashMap<>();

    Mounts(Optional<Origin> lake, Map<String, Origin> shortcuts, Function<Origin, Site> open) {
        List<String> names = List.copyOf(shortcuts.keySet());
        this.lake = lake.map(origin -> mount(open.apply(origin), TableName.TOP, names));
        shortcuts.forEach((name, origin) ->
                this.shortcuts.put(name, mount(open.apply(origin), TableName.TOP.child(name), names)));
    }

    /** The shortcut with the longest name that the table's starts with. */
    Optional<String> shortcutOf(String table) {
        for (int end = shortcuts.isEmpty() ? 0 : table.length(); end > 0; end = table.lastIndexOf('.', end - 1)) {
            String start = table.substring(0, end);
            if (shortcuts.containsKey(start)) {
                return Optional.of(shortcuts.floorKey(start));
            }
        }
        return Optional.empty();
    }

    Optional<Mount> find(String table) {
        return shortcutOf(table).map(shortcuts::get).or(() -> lake);
    }

    Mount of(String table) {
        return find(table).orElseThrow(() -> Discovery.notFound(table, List.copyOf(shortcuts.keySet())));
    }

    List<String> knownNames() {
        return Stream.concat(lake.stream(), shortcuts.values().stream())
                .flatMap(mount -> mount.knownNames().stream())
                .distinct()
                .toList();
    }

    /** Fails only if the lake does. */
    Listing list(UnaryOperator<Duration> maxAge) {
        List<Supplier<Listing>> parts = new ArrayList<>();
        lake.ifPresent(mount -> parts.add(() -> withoutTakenNames(mount.list(maxAge), Optional.empty())));
        shortcuts.forEach((name, mount) ->
                parts.add(() -> withoutTakenNames(listShortcut(name, mount, maxAge), Optional.of(name))));
        return Listing.of(Parallel.REMOTE.map(parts, Supplier::get));
    }

    private Listing listShortcut(String name, Mount mount, UnaryOperator<Duration> maxAge) {
        try {
            Listing listing = mount.site().isRemote() ? listUnlessSilent(name, mount, maxAge) : mount.list(maxAge);
            return listing.equals(Listing.EMPTY)
                    ? Listing.of(name, "No table or data file is where the shortcut leads. Check its url.")
                    : listing;
        } catch (SluiceException e) {
            return Listing.of(name, e.getMessage());
        }
    }

    /** A large shortcut takes long too, but its store answers a small question meanwhile. */
    private Listing listUnlessSilent(String name, Mount mount, UnaryOperator<Duration> maxAge) {
        Listing silent = Listing.of(name, "The shortcut's store does not answer. Try again.");
        CompletableFuture<Listing> earlier = overdue.get(name);
        if (earlier != null && !earlier.isDone()) {
            return silent;
        }
        CompletableFuture<Listing> listing = inBackground(() -> mount.list(maxAge));
        while (!endsInTime(listing)) {
            if (!endsInTime(CompletableFuture.anyOf(listing, inBackground(mount.site()::outage)))) {
                overdue.put(name, listing);
                return silent;
            }
        }
        overdue.remove(name);
        return Threads.await(listing);
    }

    private Listing withoutTakenNames(Listing listing, Optional<String> owner) {
        if (shortcuts.isEmpty()) {
            return listing;
        }
        List<Listing> parts = new ArrayList<>();
        BiConsumer<String, Listing> add = (table, entry) -> parts.add(shortcutOf(table)
                .filter(shortcut -> !owner.equals(Optional.of(shortcut)))
                .map(shortcut -> Listing.of(
                        table + " (in " + owner.orElse("the lake") + ")",
                        "The shortcut '" + shortcut + "' has taken this name. Rename one of them to serve both."))
                .orElse(entry));
        listing.tables().forEach(table -> add.accept(table.name(), Listing.of(table)));
        listing.unidentified().forEach(table -> add.accept(table.name(), Listing.of(table.name(), table.reason())));
        return Listing.of(parts);
    }

    private static Mount mount(Site site, TableName prefix, List<String> shortcuts) {
        Origin origin = site.origin();
        String name = prefix.text().isEmpty() ? FolderName.label(origin.name()) : prefix.text();
        return origin.pattern()
                .<Mount>map(pattern -> new PatternTable(site, pattern, name, shortcuts))
                .orElseGet(() -> new DiscoveredTables(site, prefix, shortcuts));
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(
                work, Thread.ofPlatform().name("sluice-shortcut").daemon()::start);
    }

    private static boolean endsInTime(CompletableFuture<?> work) {
        return work.handle((result, failure) -> true)
                .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
