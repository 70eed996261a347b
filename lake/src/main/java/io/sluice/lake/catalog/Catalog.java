package io.sluice.lake.catalog;

import io.sluice.duckdb.DuckDb;
import io.sluice.lake.DataFile;
import io.sluice.lake.Snapshot;
import io.sluice.lake.TableSource;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.storage.DiskCache;
import io.sluice.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;

/**
 * The tables of a lake and its shortcuts, each loaded on first use. Safe for concurrent use; every call may block on storage.
 *
 * <p>An answer reflects every change that is older than the {@code maxAge} given. An unknown name is {@link
 * ErrorCode#TABLE_NOT_FOUND}, and a table that cannot be served is {@link ErrorCode#TABLE_UNREADABLE}.
 */
public final class Catalog {
    private final Mounts mounts;
    private final Condition filter;
    private final Map<Snapshot, LastCheck<Boolean>> fileChecks;

    /**
     * A lake without shortcuts. Reads nothing yet.
     *
     * @param lakeName the name of the lake's folder or file, which names the table if the lake is one
     * @param root the lake's folder or file in the store
     */
    public Catalog(
            ObjectStore store,
            String lakeName,
            String root,
            DuckDb duckDb,
            DiskCache cache,
            Footers footers,
            Scanner scanner) {
        this(new Mounts(
                Optional.of(Origin.folder(store, root, lakeName)),
                Map.of(),
                origin -> Site.of(origin, duckDb, cache, footers, scanner)));
    }

    Catalog(Mounts mounts) {
        this(mounts, Condition.ALWAYS, Collections.synchronizedMap(new WeakHashMap<>()));
    }

    private Catalog(Mounts mounts, Condition filter, Map<Snapshot, LastCheck<Boolean>> fileChecks) {
        this.mounts = mounts;
        this.filter = filter;
        this.fileChecks = fileChecks;
    }

    /** The table's own name, for any spelling or alias of it. Does not load the table. */
    public String resolve(String name, Duration maxAge) {
        return mounts.of(name).resolve(name, Freshness.of(maxAge));
    }

    public Reading latest(String name, Duration maxAge) {
        return open(name, maxAge).reading();
    }

    /** The freshness of a table whose settings give none, by what is known of it so far. Never blocks. */
    public Duration defaultFreshness(String name) {
        return mounts.find(name).map(mount -> mount.freshness(name)).orElse(Site.LOCAL_FRESHNESS);
    }

    /** The shortcut that a name belongs to. Never blocks. */
    public Optional<String> shortcutOf(String name) {
        return mounts.shortcutOf(name);
    }

    /** Whether {@link #narrowedTo} spares this table work. Never blocks. */
    public boolean prunes(String name) {
        return mounts.find(name).orElse(null) instanceof PatternTable table && table.prunes(name);
    }

    /** What a filter asks of the paths of a table that has been opened. Many filters ask the same. Never blocks. */
    public Condition onPaths(String name, Condition rows) {
        return mounts.of(name) instanceof PatternTable table ? table.relax(rows) : Condition.ALWAYS;
    }

    /**
     * This catalog for a reader that wants only rows that pass a condition. A table that {@link #prunes} then lacks the
     * files whose paths fail it, but has the same columns; {@link Condition#NEVER} gives just those.
     */
    public Catalog narrowedTo(Condition onPaths) {
        return new Catalog(mounts, onPaths, fileChecks);
    }

    /** The table at a version. Whether its files still exist is for {@link #requireFiles} to say. */
    public Snapshot at(String name, long version) {
        return source(name).at(version);
    }

    /** The table at a time; otherwise like {@link #at}. */
    public Snapshot asOf(String name, Instant time) {
        return source(name).asOf(time);
    }

    /**
     * The snapshot with exactly this fingerprint, be it the latest, an older one whose files still exist, or a newer
     * one that only another process has seen so far.
     *
     * @throws SluiceException with {@link ErrorCode#GONE} if the table no longer has that state
     */
    public Snapshot pinned(String name, long version, Fingerprint fingerprint, Duration maxAge) {
        return seek(name, version, fingerprint, maxAge)
                .or(() -> seek(name, version, fingerprint, Duration.ZERO))
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.GONE,
                        "Table '" + name + "' no longer has the state that the first page was read from."
                                + " Start again from the first page."));
    }

    /** Throws {@link ErrorCode#GONE} if a data file of the snapshot has been vacuumed. */
    public void requireFiles(String name, Snapshot snapshot, Duration maxAge) {
        Freshness freshness = Freshness.of(maxAge);
        boolean present = fileChecks
                .computeIfAbsent(snapshot, key -> new LastCheck<>())
                .get(freshness, () -> checkFiles(name, snapshot, maxAge))
                .get();
        if (!present) {
            throw new SluiceException(
                    ErrorCode.GONE,
                    "Data files of version " + snapshot.version()
                            + " have been removed, as a vacuum does. Read a newer version, from its first page.");
        }
    }

    /** Names to suggest for a misspelt one, by what is known so far. Loads no table, and may lack some. */
    public List<String> knownNames() {
        return mounts.knownNames();
    }

    /** The failure for an unknown name, which suggests the nearest of {@code names}. */
    public static SluiceException notFound(String name, List<String> names) {
        return Discovery.notFound(name, names);
    }

    /** Loads every table. A shortcut that fails is unidentified, as a table that fails is. */
    public Listing list(Duration maxAge) {
        return mounts.list(byDefault -> maxAge);
    }

    /** Like {@link #list}, with each table as fresh as its default or as {@code limit}, whichever is less. */
    public Listing listWithin(Optional<Duration> limit) {
        return mounts.list(
                byDefault -> limit.filter(age -> age.compareTo(byDefault) < 0).orElse(byDefault));
    }

    private Optional<Snapshot> seek(String name, long version, Fingerprint fingerprint, Duration maxAge) {
        try {
            Mount.Opened table = open(name, maxAge);
            Snapshot latest = table.reading().snapshot();
            if (latest.fingerprint().equals(fingerprint)) {
                return Optional.of(latest);
            }
            if (!latest.format().hasHistory()) {
                return Optional.empty();
            }
            Optional<Snapshot> other = table.source().find(version, fingerprint);
            other.ifPresent(snapshot -> requireFiles(name, snapshot, maxAge));
            return other;
        } catch (SluiceException e) {
            return switch (e.code()) {
                case TABLE_NOT_FOUND, TABLE_UNREADABLE -> Optional.empty();
                default -> throw e;
            };
        }
    }

    /** A vacuum spares the files of the latest version, so only the others are looked for. */
    private Checked<Boolean> checkFiles(String name, Snapshot snapshot, Duration maxAge) {
        Reading latest = latest(name, maxAge);
        Set<String> current =
                latest.snapshot().files().stream().map(DataFile::path).collect(Collectors.toSet());
        List<String> others = snapshot.files().stream()
                .map(DataFile::path)
                .filter(path -> !current.contains(path))
                .toList();
        Site site = mounts.of(name).site();
        try {
            return new Checked.Passed<>(
                    site.parallel().map(others, site.store()::stat).stream().allMatch(Optional::isPresent),
                    latest.checkedAtNanos());
        } catch (IOException e) {
            throw new SluiceException(
                    ErrorCode.STORAGE_UNAVAILABLE,
                    "A data file cannot be checked (" + e.getMessage() + "). Try again.",
                    e);
        }
    }

    private TableSource source(String name) {
        return open(name, defaultFreshness(name)).source();
    }

    private Mount.Opened open(String name, Duration maxAge) {
        return mounts.of(name).open(name, filter, Freshness.of(maxAge));
    }
}
