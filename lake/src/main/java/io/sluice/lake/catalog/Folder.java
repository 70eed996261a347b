package io.sluice.lake.catalog;

import io.sluice.lake.Snapshot;
import io.sluice.lake.TableFormat;
import io.sluice.lake.plain.HivePath;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.ObjectStore;
import io.sluice.storage.StorePaths;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One folder of the lake, which remembers what was last found in it. */
final class Folder {
    /** The tables that a folder is or holds, and the folders below it that may hold more. */
    record Survey(List<Location> tables, List<Folder> folders) {}

    private static final String FABRIC_TABLES = "Tables";
    private static final String FABRIC_DEFAULT_SCHEMA = "dbo";

    private final Site site;
    private final String path;
    private final String ownName;
    private final TableName prefix;
    private final boolean top;
    private final Origin.Level level;
    private final LastCheck<Survey> lastSurvey = new LastCheck<>();
    private final AtomicReference<@Nullable Remains> remains = new AtomicReference<>();

    // Used only during a survey, of which one runs at a time.
    private final TableLog log;
    private final Likeness likeness;
    private Map<String, Folder> children = Map.of();
    private boolean wasDelta;
    private boolean listed;

    /** Where the lake or a shortcut leads, which may also be a file. A shortcut is like a folder of its name. */
    static Folder root(Site site, TableName prefix) {
        Origin origin = site.origin();
        return new Folder(
                site, origin.root(), origin.name(), prefix, prefix.text().isEmpty(), origin.level());
    }

    private Folder(Site site, String path, String ownName, TableName prefix, boolean top, Origin.Level level) {
        this.ownName = ownName;
        this.site = site;
        this.path = path;
        this.prefix = prefix;
        this.top = top;
        this.level = level;
        this.log = new TableLog(site.store(), path);
        this.likeness = new Likeness(site.formats().plain());
    }

    TableName prefix() {
        return prefix;
    }

    /** Passes unless the lake's top cannot be looked into: any other such folder is {@link Location.Unseen}. */
    Checked<Survey> survey(Freshness freshness) {
        Checked<Survey> survey = lastSurvey.get(freshness, () -> {
            long start = System.nanoTime();
            try {
                return new Checked.Passed<>(look(), start);
            } catch (IOException e) {
                throw site.cannotList(e);
            }
        });
        if (!(survey instanceof Checked.Failed<Survey> failed)) {
            return survey;
        }
        if (prefix.text().isEmpty()) {
            throw new SluiceException(
                    ErrorCode.STORAGE_UNAVAILABLE,
                    "The lake is unavailable. " + failed.failure().getMessage(),
                    failed.failure());
        }
        return new Checked.Passed<>(only(new Location.Unseen(prefix, path, failed.failure())), failed.at());
    }

    /** The last survey, if it is fresh and saw the folder. Makes no call. */
    Optional<Checked<Survey>> recall(Freshness freshness) {
        return lastSurvey.ifFresh(freshness).filter(survey -> survey instanceof Checked.Passed);
    }

    /** How old a survey may be by default, going by what the last one found. */
    Duration freshness() {
        List<Location> tables = recall(Freshness.anyAge())
                .map(Checked::get)
                .filter(survey -> survey.folders().isEmpty())
                .map(Survey::tables)
                .orElse(List.of());
        if (tables.size() == 1 && tables.getFirst() instanceof Location.Logged) {
            return site.freshness(Site.LOCATION_FRESHNESS);
        }
        return site.freshness(
                !top && tables.stream().anyMatch(Location::needsListing)
                        ? Site.LISTED_FRESHNESS
                        : Site.REMOTE_FRESHNESS);
    }

    /** Notes the files of the Delta or Iceberg table that this folder is. */
    void remember(Snapshot snapshot) {
        remains.updateAndGet(
                old -> new Remains(snapshot.format(), old == null ? List.of() : old.listed(), snapshot.files()));
    }

    private Survey look() throws IOException {
        boolean isRoot = path.equals(site.origin().root());
        if (site.isRemote()) {
            // Each of these spares a listing, which the identity may not even be allowed.
            if (level == Origin.Level.ITEM || FolderName.fabricItem(ownName).isPresent()) {
                return fabricTables();
            }
            Optional<Survey> file = isRoot && !path.isEmpty() ? lookAtFile() : Optional.empty();
            if (file.isPresent()) {
                return file.get();
            }
        }
        if (wasDelta ? log.hasDeltaLog() : probesForDelta()) {
            wasDelta = true;
            remains.compareAndSet(null, new Remains(TableFormat.DELTA, List.of(), List.of()));
            return only(new Location.Logged(name(), path, TableFormat.DELTA));
        }
        ObjectStore.Listing listing = site.store().list(path);
        listed = true;
        Location table = log.identify(name(), listing).orElse(null);
        wasDelta = table instanceof Location.Logged logged && logged.format() == TableFormat.DELTA;
        if (table instanceof Location.Logged logged) {
            remains.updateAndGet(
                    old -> new Remains(logged.format(), listing.files(), old == null ? List.of() : old.committed()));
        }
        if (table != null) {
            return only(table);
        }
        Remains former = remains.get();
        if (former != null && holdsAnyOf(former, listing)) {
            return only(new Location.Refused(name(), path, TableLog.missing(former.format())));
        }
        remains.set(null);
        if (isFabricItem(listing)) {
            return fabricTables();
        }
        boolean mayBeFile = isRoot
                && !site.isRemote()
                && listing.files().isEmpty()
                && listing.folders().isEmpty();
        Optional<Survey> file = mayBeFile ? lookAtFile() : Optional.empty();
        return file.isPresent() ? file.get() : lookAtPlainFiles(listing);
    }

    private boolean probesForDelta() throws IOException {
        try {
            return site.isRemote()
                    && !listed
                    && level != Origin.Level.WORKSPACE
                    && !ownName.equals(FABRIC_TABLES)
                    && log.showsDeltaLog();
        } catch (AccessDeniedException e) {
            return false; // a listing may be allowed, and if not, its refusal says more
        }
    }

    private Survey fabricTables() {
        return withChildren(
                List.of(),
                List.of(FolderName.child(path, FABRIC_TABLES)),
                tables -> new Folder(site, tables, FABRIC_TABLES, prefix, true, level.below()));
    }

    private Optional<Survey> lookAtFile() throws IOException {
        return site.store()
                .stat(path)
                .flatMap(file -> FileName.of(ownName)
                        .map(name -> only(new Location.Plain(name(), path, name.format(), path, List.of(file)))));
    }

    private Survey lookAtPlainFiles(ObjectStore.Listing listing) throws IOException {
        List<String> visible = listing.folders().stream()
                .filter(folder -> HivePath.isVisibleFolder(FolderName.of(folder)))
                .toList();
        // At the top, a folder named 2024 beside other tables is a table like them.
        boolean datesDivide = !top || visible.stream().map(FolderName::of).allMatch(FolderName::isDate);
        List<String> dividing = new ArrayList<>();
        List<String> named = new ArrayList<>();
        for (String folder : visible) {
            String name = FolderName.of(folder);
            (HivePath.isPartition(name) || (datesDivide && FolderName.isDate(name)) ? dividing : named).add(folder);
        }
        FolderWalk walk = new FolderWalk(site);
        walk.addFiles(
                listing.files().stream().filter(file -> !isFabricsOwn(file)).toList(), List.of());
        walk.listAhead(path, dividing, named.isEmpty());
        for (String folder : dividing) {
            walk.descend(folder, List.of(), this::heldTable);
        }
        named.addAll(walk.tablesBelow());
        likeness.forgetAllBut(walk.members());
        PlainGrouping.Setting below = named.isEmpty() ? PlainGrouping.Setting.LEAF : PlainGrouping.Setting.BRANCH;
        List<Location> tables = PlainGrouping.group(
                path, name(), prefix, top ? PlainGrouping.Setting.TOP : below, walk.members(), likeness);
        return withChildren(tables, named, this::child);
    }

    /** Fabric describes a schema in a file beside its tables. */
    private boolean isFabricsOwn(ObjectInfo file) {
        return file.name().equals("schema.json.gz")
                && FolderName.of(StorePaths.parent(site.origin().name() + "/" + path))
                        .equals(FABRIC_TABLES);
    }

    private boolean heldTable(String folder) {
        Folder child = children.get(folder);
        return child != null && child.remains.get() != null;
    }

    private boolean holdsAnyOf(Remains former, ObjectStore.Listing listing) throws IOException {
        List<ObjectInfo> files = new ArrayList<>(listing.files());
        Deque<String> unlisted = new ArrayDeque<>(listing.folders());
        while (!unlisted.isEmpty()) {
            ObjectStore.Listing below = site.store().list(unlisted.pop());
            files.addAll(below.files());
            unlisted.addAll(below.folders());
        }
        return former.include(files.stream()
                .filter(file -> FileName.of(file.name()).isPresent())
                .toList());
    }

    /** An item that is addressed by its id has no suffix, and is known by its two folders. */
    private boolean isFabricItem(ObjectStore.Listing listing) {
        List<String> names = listing.folders().stream().map(FolderName::of).toList();
        return FolderName.fabricItem(ownName).isPresent()
                || (names.contains(FABRIC_TABLES) && (names.contains("Files") || FileName.isPiece(ownName)))
                || (names.contains("Files") && FolderName.isGuid(ownName));
    }

    private Survey withChildren(List<Location> tables, List<String> folders, Function<String, Folder> create) {
        Map<String, Folder> kept = new LinkedHashMap<>();

        folders.forEach(
                folder -> kept.put(folder, children.containsKey(folder) ? children.get(folder) : create.apply(folder)));
        children = kept;
        return new Survey(tables, List.copyOf(kept.values()));
    }

    private Folder child(String folder) {
        String name = FolderName.of(folder);
        String relative = path.isEmpty() ? folder : folder.substring(path.length() + 1);
        String parents =
                relative.substring(0, relative.length() - name.length()).replace('/', '.');
        TableName childPrefix = prefix.child(parents + FolderName.label(name));
        return ownName.equals(FABRIC_TABLES) && relative.equals(FABRIC_DEFAULT_SCHEMA)
                ? new Folder(site, folder, name, childPrefix.alsoKnownAs(prefix), true, level.below())
                : new Folder(site, folder, name, childPrefix, false, level.below());
    }

    private TableName name() {
        return prefix.text().isEmpty()
                ? prefix.child(FolderName.label(site.origin().name()))
                : prefix;
    }

    private static Survey only(Location table) {
        return new Survey(List.of(table), List.of());
    }
}
