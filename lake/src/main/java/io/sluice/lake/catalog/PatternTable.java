package io.sluice.lake.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.lake.TableFormat;
import io.sluice.lake.plain.FilePattern;
import io.sluice.lake.plain.MatchedTable;
import io.sluice.lake.plain.PathColumns;
import io.sluice.lake.plain.PlainTable;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.ObjectStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one table of a pattern. If it prunes, its first and last files give the columns, and each condition on the paths
 * has a state of its own, for which only the folders that may pass are listed.
 */
final class PatternTable implements Mount {
    private static final int MAX_SLICES = 64;
    private static final int MAX_LISTINGS = 20_000;

    /** The files that one condition leaves. */
    private static final class Slice {
        final LastCheck<MatchedTable> lastCheck = new LastCheck<>();

        /** Used only during a check, of which one runs at a time. */
        @Nullable
        MatchedTable table;
    }

    private final Site site;
    private final FilePattern pattern;
    private final String name;
    private final List<String> shortcuts;
    private final Cache<Condition, Slice> slices = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_SLICES)
            .build();
    private final Cache<PatternWalk.Request, LastCheck<Map<String, ObjectStore.Listing>>> listings =
            Caffeine.newBuilder()
                    .executor(Runnable::run)
                    .maximumSize(MAX_LISTINGS)
                    .expireAfterAccess(Site.LOCATION_FRESHNESS)
                    .build();
    private volatile @Nullable PathColumns lastColumns;

    /** {@code shortcuts} are other names to suggest. */
    PatternTable(Site site, FilePattern pattern, String name, List<String> shortcuts) {
        this.site = site;
        this.pattern = pattern;
        this.name = name;
        this.shortcuts = shortcuts;
    }

    @Override
    public Site site() {
        return site;
    }

    boolean prunes(String asked) {
        return site.origin().prunes() && asked.equalsIgnoreCase(name);
    }

    /** What a filter asks of the paths, by the columns last seen. */
    Condition relax(Condition filter) {
        PathColumns columns = lastColumns;
        return columns == null || columns.isEmpty() ? Condition.ALWAYS : columns.relax(filter);
    }

    @Override
    public List<String> knownNames() {
        return Stream.concat(Stream.of(name), shortcuts.stream()).toList();
    }

    @Override
    public String resolve(String asked, Freshness freshness) {
        if (!asked.equalsIgnoreCase(name)) {
            throw Discovery.notFound(asked, knownNames());
        }
        return name;
    }

    @Override
    public Opened open(String asked, Condition filter, Freshness freshness) {
        String own = resolve(asked, freshness);
        Slice slice = slices.get(filter, key -> new Slice());
        Checked<MatchedTable> table = slice.lastCheck.get(freshness, () -> {
            try {
                return check(slice, filter, freshness);
            } catch (SluiceException e) {
                if (e.code() != ErrorCode.GONE) {
                    throw e;
                }
                // A file was replaced after its folder was listed.
                return check(slice, filter, Freshness.of(Duration.ZERO));
            }
        });
        return new Opened(new Reading(own, table.get().latest(), table.at()), table.get());
    }

    @Override
    public Duration freshness(String asked) {
        return site.freshness(Site.LISTED_FRESHNESS);
    }

    @Override
    public Listing list(UnaryOperator<Duration> maxAge) {
        try {
            return Listing.of(open(name, Condition.ALWAYS, Freshness.of(maxAge.apply(freshness(name))))
                    .reading());
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.STORAGE_UNAVAILABLE) {
                throw e;
            }
            return Listing.of(name, e.getMessage());
        }
    }

    private Checked<MatchedTable> check(Slice slice, Condition filter, Freshness freshness) {
        PatternWalk walk = new PatternWalk(site, pattern, listings, freshness);
        MatchedTable loaded = load(walk, filter, slice.table);
        slice.table = loaded;
        return new Checked.Passed<>(loaded, walk.checkedAt());
    }

    private MatchedTable load(PatternWalk walk, Condition filter, @Nullable MatchedTable previous) {
        MatchedTable.Selection selection = select(walk, filter);
        if (selection.sample().isEmpty()) {
            throw unreadable("No Parquet, CSV or JSON file matches '" + pattern + "'. Check the pattern, which must"
                    + " reach down to the files, as in {year}/{month}/*.json or **/*.parquet.");
        }
        ObjectInfo first = selection.sample().getFirst();
        Stream.concat(selection.sample().stream(), selection.files().stream())
                .filter(file -> formatOf(file) != formatOf(first))
                .findFirst()
                .ifPresent(other -> {
                    throw unreadable("The pattern matches files of two formats, '%s' and '%s'. End it in one extension."
                            .formatted(first.path(), other.path()));
                });
        if (formatOf(first) == TableFormat.PARQUET) {
            walk.tableAbove(selection.files()).ifPresent(folder -> {
                throw unreadable(("The pattern matches data files of a table with a log, in '%s', which include deleted"
                                + " rows. Give that folder instead of a pattern.")
                        .formatted(folder.isEmpty() ? site.origin().name() : folder));
            });
        }
        lastColumns = selection.columns();
        // The pattern stands for the folder: under another one, the same files would have other values.
        return MatchedTable.of(
                site.formats().plain(),
                new PlainTable.Key(name, pattern.toString(), formatOf(first)),
                selection,
                previous);
    }

    private MatchedTable.Selection select(PatternWalk walk, Condition filter) {
        if (site.origin().prunes()) {
            List<ObjectInfo> sample = walk.ends();
            PathColumns columns = new PathColumns(pattern, sample);
            if (!columns.isEmpty()) {
                List<ObjectInfo> files = walk.files(values -> columns.given(filter, values));
                return new MatchedTable.Selection(sample, columns, files, Conditions.isAlways(filter));
            }
        }
        List<ObjectInfo> all = walk.files(values -> Condition.ALWAYS);
        return new MatchedTable.Selection(all, new PathColumns(pattern, all), all, true);
    }

    private static TableFormat formatOf(ObjectInfo file) {
        return FileName.of(file.name()).orElseThrow().format();
    }

    private static SluiceException unreadable(String reason) {
        return new SluiceException(ErrorCode.TABLE_UNREADABLE, reason);
    }
}
