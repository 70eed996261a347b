package io.sluice.lake.scan;

import static java.util.Objects.requireNonNull;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.Sql;
import io.sluice.duckdb.SqlPredicate;
import io.sluice.lake.DataFile;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.StoredField;
import io.sluice.lake.TableFormat;
import io.sluice.lake.parquet.FileErrors;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.parquet.RemoteParquet;
import io.sluice.model.Cancellation;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Position;
import io.sluice.model.type.Field;
import io.sluice.storage.Lease;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Opens scans of snapshots. Safe for concurrent use. */
public final class Scanner {
    /** Beyond this, planning a branch for each run of like files costs more than the caller's sorting. */
    private static final int MAX_ORDERED_BRANCHES = 64;

    private final DuckDb database;
    private final Footers footers;
    private final RemoteParquet remote;
    private final List<Path> localFolders;

    /** How much of its rows a reader is likely to want. */
    public enum Extent {
        ALL,
        /** It may stop early, so the first windows download little. */
        FIRST_ROWS
    }

    private interface Fetch {
        List<Part> parts(RemoteParts remote, List<FileSlice> slices, Consumer<Runnable> releases);
    }

    /** For files anywhere. */
    public Scanner(DuckDb database, Footers footers) {
        this(database, footers, List.of(Path.of("/")));
    }

    public Scanner(DuckDb database, Footers footers, List<Path> localFolders) {
        this.localFolders = List.copyOf(localFolders);
        this.database = database;
        this.footers = footers;
        this.remote = new RemoteParquet(footers);
    }

    /** Where the files that scans name may lie, besides the cache. */
    public List<Path> localFolders() {
        return localFolders;
    }

    /**
     * Divides slices into windows that can each be opened within the cache's budget, and are to be opened one at a time. Local files make one window. Remote row groups that cannot hold a match are left out.
     *
     * @param filter which may only use {@code columns}
     * @return in position order; one window at least, which may be empty
     */
    public List<List<FileSlice>> windows(
            Snapshot snapshot,
            List<Field> columns,
            List<FileSlice> slices,
            Condition filter,
            Extent extent,
            Cancellation cancellation) {
        return remoteParts(snapshot, columns, slices, cancellation)
                .map(parts -> parts.windows(inOrder(slices), filter, extent))
                .orElse(List.of(slices));
    }

    /** Opens a scan whose downloads cannot be cancelled. */
    public Scan open(Snapshot snapshot, List<Field> columns, List<FileSlice> slices, boolean keepDeleted) {
        return open(snapshot, columns, slices, keepDeleted, new Cancellation());
    }

    /**
     * Leases the files and checks that they are the ones that the snapshot describes. Of remote files it first fetches what the cache lacks, and refuses more than half the cache: see {@link #windows}.
     *
     * @param columns fields of the snapshot's schema, in any order; none is fine
     * @param slices which must not overlap; none is fine
     * @param keepDeleted whether deleted rows are given too; such a scan is always {@link Scan#inOrder()}
     * @throws SluiceException if a file is missing, damaged or changed, or does not hold the table's types
     */
    public Scan open(
            Snapshot snapshot,
            List<Field> columns,
            List<FileSlice> slices,
            boolean keepDeleted,
            Cancellation cancellation) {
        return open(snapshot, columns, slices, keepDeleted, cancellation, RemoteParts::lease);
    }

    /**
     * Like {@link #open}, for a reader that needs all its rows at once, and may hold many scans. Remote files may take
     * more than the cache's budget until the scan is closed.
     *
     * @param wanted rows that fail it may be left out
     */
    public Scan openWhole(
            Snapshot snapshot,
            List<Field> columns,
            List<FileSlice> slices,
            Condition wanted,
            Cancellation cancellation) {
        return open(
                snapshot,
                columns,
                slices,
                false,
                cancellation,
                (parts, sorted, releases) -> parts.link(sorted, wanted, releases));
    }

    private Scan open(
            Snapshot snapshot,
            List<Field> columns,
            List<FileSlice> slices,
            boolean keepDeleted,
            Cancellation cancellation,
            Fetch fetch) {
        List<Runnable> releases = Collections.synchronizedList(new ArrayList<>());
        try {
            List<FileSlice> sorted = inOrder(slices);
            Optional<RemoteParts> fetcher = remoteParts(snapshot, columns, sorted, cancellation);
            List<Part> parts = fetcher.isPresent()
                    ? fetch.parts(fetcher.get(), sorted, releases::add)
                    : sorted.stream()
                            .map(slice -> lease(snapshot, slice, releases))
                            .toList();
            ScanCounts.scanned(parts.stream().map(Part::slice).toList(), cancellation.effort());
            List<StoredField> stored = storedColumns(snapshot, columns);
            Branches division = new Branches(snapshot.storedColumns(), stored);
            List<Branch> ordered = division.inOrder(parts);
            List<Branch> branches =
                    keepDeleted || ordered.size() <= MAX_ORDERED_BRANCHES ? ordered : division.fewest(parts);

            SqlPredicate live =
                    !keepDeleted && branches.stream().anyMatch(Branch::hasDeletedRows) ? liveRows(snapshot) : null;
            if (live != null) {
                releases.add(live::close);
            }
            String sql = branches.isEmpty()
                    ? nothing(columns)
                    : branches.stream()
                            .map(branch -> branch.sql(stored, live))
                            .collect(Collectors.joining(" UNION ALL "));
            return new Scan(
                    "SELECT * FROM (" + sql + ")",
                    branches.size() == ordered.size(),
                    live != null,
                    fetcher.isPresent()
                            ? new ScanFailures(
                                    database, stored, branches, part -> {}, part -> remote.forget(part.file()))
                            : new ScanFailures(database, stored, branches, part -> verify(snapshot, part), part -> {}),
                    releases);
        } catch (RuntimeException e) {
            Scan.release(releases);
            throw e;
        }
    }

    private static List<FileSlice> inOrder(List<FileSlice> slices) {
        return slices.stream()
                .filter(slice -> slice.rows() > 0)
                .sorted(Comparator.comparingInt(FileSlice::file).thenComparingLong(FileSlice::fromRow))
                .toList();
    }

    /** A table's files are all local or all remote. */
    private Optional<RemoteParts> remoteParts(
            Snapshot snapshot, List<Field> columns, List<FileSlice> slices, Cancellation cancellation) {
        return slices.stream()
                .findFirst()
                .flatMap(slice -> snapshot.files().get(slice.file()).content().remote())
                .map(file -> new RemoteParts(
                        remote, footers, file.cache(), snapshot, storedColumns(snapshot, columns), cancellation));
    }

    private Part lease(Snapshot snapshot, FileSlice slice, List<Runnable> releases) {
        DataFile file = snapshot.files().get(slice.file());
        try {
            Lease lease = file.content().lease();
            releases.add(lease::close);
            Path local = lease.path().toAbsolutePath();
            return Part.of(slice, file, local, footers.verify(file, local, isConverted(snapshot)));
        } catch (IOException e) {
            throw failure(snapshot, file, e);
        }
    }

    private void verify(Snapshot snapshot, Part part) {
        try {
            footers.verify(part.file(), part.local(), isConverted(snapshot));
        } catch (IOException e) {
            throw failure(snapshot, part.file(), e);
        }
    }

    private static boolean isConverted(Snapshot snapshot) {
        return snapshot.format() == TableFormat.CSV || snapshot.format() == TableFormat.JSON;
    }

    /** A plain folder that loses a file is not broken; it has moved on. */
    static SluiceException failure(Snapshot snapshot, DataFile file, IOException cause) {
        return cause instanceof NoSuchFileException && !snapshot.format().hasHistory()
                ? FileErrors.changed(file.path())
                : FileErrors.of(file.path(), cause);
    }

    private static List<StoredField> storedColumns(Snapshot snapshot, List<Field> columns) {
        Map<String, StoredField> byId = new HashMap<>();
        snapshot.storedColumns().forEach(column -> byId.put(column.field().id(), column));
        return columns.stream()
                .map(column -> requireNonNull(byId.get(column.id()), "not a column of the snapshot"))
                .toList();
    }

    private SqlPredicate liveRows(Snapshot snapshot) {
        List<DataFile> files = snapshot.files();
        return database.predicate(
                position -> !files.get(Position.file(position)).deleted().contains((int) Position.row(position)));
    }

    private static String nothing(List<Field> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> Sql.literal(null, columns.get(i).type()) + " AS " + Sql.column(i) + ", ")
                .collect(Collectors.joining("", "SELECT ", "0::BIGINT AS pos WHERE false"));
    }
}
