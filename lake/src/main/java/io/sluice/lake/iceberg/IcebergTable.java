package io.sluice.lake.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.duckdb.DuckDb;
import io.sluice.lake.DataFile;
import io.sluice.lake.Snapshot;
import io.sluice.lake.StoredField;
import io.sluice.lake.TableFormat;
import io.sluice.lake.TableSource;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.storage.ObjectStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg table in a folder of a store. A version is a snapshot id, or 0 while the table has no snapshot. As in
 * Iceberg itself, the latest state has the table's current schema, and time travel has the schema of its snapshot.
 */
public final class IcebergTable implements TableSource {
    private static final long NO_SNAPSHOT = 0;
    private static final int RECENT_VERSIONS = 4;

    /** A version, read with one of the table's schemas. */
    private record View(TableMetadata metadata, long version, Schema schema) {}

    private record Built(Snapshot snapshot, LiveFiles files) {}

    private record Latest(TableMetadata metadata, Snapshot snapshot) {}

    /** What the next snapshot is derived from, while it is the same table in the same place. */
    private record Base(TableFiles table, LiveFiles files) {}

    private final ObjectStore store;
    private final String folder;
    private final Footers footers;
    private final Scanner scanner;
    private final DuckDb duckDb;
    private final MetadataFolder metadataFolder;
    private final Cache<Fingerprint, Snapshot> inUse =
            Caffeine.newBuilder().weakValues().build();

    /** Keeps older versions between one page and the next. */
    private final Cache<Fingerprint, Snapshot> recent =
            Caffeine.newBuilder().maximumSize(RECENT_VERSIONS).softValues().build();

    /** Older versions are built one at a time, and never hold up the latest. */
    private final Object historyLock = new Object();

    private @Nullable Latest latest;
    private volatile @Nullable Base base;

    /** Reads nothing yet. {@code folder} is the table's path in the store. */
    public IcebergTable(ObjectStore store, String folder, Footers footers, Scanner scanner, DuckDb duckDb) {
        this.store = store;
        this.folder = folder;
        this.footers = footers;
        this.scanner = scanner;
        this.duckDb = duckDb;
        this.metadataFolder = new MetadataFolder(store, folder);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // unchanged metadata is the same object
    public synchronized Snapshot latest() {
        TableMetadata metadata = metadataFolder.current();
        if (latest == null || latest.metadata() != metadata) {
            Built built = build(new View(metadata, currentVersion(metadata), metadata.schema()));
            base = new Base(tableFiles(metadata), built.files());
            built.files().requirePresent();
            latest = new Latest(metadata, share(built.snapshot()));
        }
        return latest.snapshot();
    }

    @Override
    public Snapshot at(long version) {
        return at(metadataFolder.current(), version);
    }

    @Override
    public Snapshot asOf(Instant time) {
        TableMetadata metadata = metadataFolder.current();
        HistoryEntry entry = metadata.snapshotLog().stream()
                .filter(candidate ->
                        !Instant.ofEpochMilli(candidate.timestampMillis()).isAfter(time))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.VERSION_NOT_FOUND,
                        "The table has no snapshot as old as " + time + "."
                                + metadata.snapshotLog().stream()
                                        .findFirst()
                                        .map(oldest -> " Its oldest is from "
                                                + Instant.ofEpochMilli(oldest.timestampMillis()) + ".")
                                        .orElse("")));
        return at(metadata, entry.snapshotId());
    }

    /** A change of schema or name mapping makes no snapshot, so one version can have had several states. */
    @Override
    public Optional<Snapshot> find(long version, Fingerprint fingerprint) {
        TableMetadata metadata = metadataFolder.current();
        if (!has(metadata, version)) {
            return Optional.empty();
        }
        return Optional.ofNullable(inUse.getIfPresent(fingerprint))
                .or(() -> Stream.concat(Stream.of(metadata), predecessors(metadata))
                        .takeWhile(candidate -> has(candidate, version))
                        .flatMap(candidate ->
                                candidate.schemas().stream().map(schema -> new View(candidate, version, schema)))
                        .filter(view -> fingerprint(view).equals(fingerprint))
                        .findFirst()
                        .map(this::older));
    }

    private Snapshot at(TableMetadata metadata, long version) {
        if (!has(metadata, version)) {
            throw new SluiceException(
                    ErrorCode.VERSION_NOT_FOUND,
                    "The table has no snapshot " + version
                            + "; it may have expired. An Iceberg table's versions are snapshot ids, and the current one is "
                            + currentVersion(metadata) + ".");
        }
        Schema schema = Optional.ofNullable(metadata.snapshot(version))
                .map(snapshot -> snapshot.schemaId())
                .map(metadata.schemasById()::get)
                .orElse(metadata.schema());
        return older(new View(metadata, version, schema));
    }

    private Snapshot older(View view) {
        Fingerprint fingerprint = fingerprint(view);
        Snapshot snapshot = inUse.getIfPresent(fingerprint);
        if (snapshot == null) {
            synchronized (historyLock) {
                Snapshot meanwhile = inUse.getIfPresent(fingerprint);
                snapshot = meanwhile != null ? meanwhile : share(buildOlder(view));
            }
        }
        recent.put(fingerprint, snapshot);
        return snapshot;
    }

    private Snapshot buildOlder(View view) {
        try {
            return build(view).snapshot();
        } catch (Failures.MissingFile e) {
            if (view.version() == currentVersion(view.metadata())) {
                throw e;
            }
            throw new SluiceException(
                    ErrorCode.GONE,
                    "Files of snapshot " + view.version() + " have been removed. Ask for a newer version.",
                    e);
        }
    }

    private Snapshot share(Snapshot built) {
        return inUse.get(built.fingerprint(), _ -> built);
    }

    private Built build(View view) {
        TableMetadata metadata = view.metadata();
        TableFiles table = tableFiles(metadata);
        Columns columns = new Columns(metadata);
        List<StoredField> schema = columns.of(view.schema());
        LiveFiles files = LiveFiles.NONE;
        if (metadata.snapshot(view.version()) != null) {
            Base known = base;
            LiveFiles from = known != null && known.table().equals(table) ? known.files() : LiveFiles.NONE;
            Manifests manifests = from.manifests().moveTo(metadata.snapshot(view.version()), metadata, table);
            files = from.moveTo(
                    manifests,
                    schema,
                    Columns.nameMapping(metadata),
                    columns,
                    new ParquetFiles(table, footers, scanner, duckDb));
        }
        return new Built(snapshot(view, schema, files.files()), files);
    }

    private Fingerprint fingerprint(View view) {
        return snapshot(view, List.of(), List.of()).fingerprint();
    }

    private Snapshot snapshot(View view, List<StoredField> schema, List<DataFile> files) {
        TableMetadata metadata = view.metadata();
        String manifestList = Optional.ofNullable(metadata.snapshot(view.version()))
                .map(snapshot -> snapshot.manifestListLocation())
                .orElse("");
        String state =
                String.join("\n", manifestList, SchemaParser.toJson(view.schema()), Columns.nameMapping(metadata));
        return new Snapshot(TableFormat.ICEBERG, tableFiles(metadata).tableId(), view.version(), state, schema, files);
    }

    /** The earlier metadata files that are still there, newest first. Only a name mapping makes them worth reading. */
    private Stream<TableMetadata> predecessors(TableMetadata metadata) {
        List<TableMetadata.MetadataLogEntry> log =
                Columns.nameMapping(metadata).isEmpty() ? List.of() : metadata.previousFiles();
        TableFiles table = tableFiles(metadata);
        return IntStream.rangeClosed(1, log.size())
                .mapToObj(back -> table.find(log.get(log.size() - back).file()).flatMap(table::stat))
                .flatMap(Optional::stream)
                .map(file -> metadataFolder.read(file.path()));
    }

    private TableFiles tableFiles(TableMetadata metadata) {
        return new TableFiles(
                store, folder, metadata.location(), String.join("\n", store.id(), folder, metadata.uuid()));
    }

    private static boolean has(TableMetadata metadata, long version) {
        return metadata.snapshot(version) != null || version == currentVersion(metadata);
    }

    private static long currentVersion(TableMetadata metadata) {
        return metadata.currentSnapshot() == null
                ? NO_SNAPSHOT
                : metadata.currentSnapshot().snapshotId();
    }
}
