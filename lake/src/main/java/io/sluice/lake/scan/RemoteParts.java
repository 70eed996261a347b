package io.sluice.lake.scan;

import io.sluice.lake.ColumnBounds;
import io.sluice.lake.DataFile;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.StoredField;
import io.sluice.lake.parquet.FileSchema;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.parquet.ParquetColumn;
import io.sluice.lake.parquet.RemoteParquet;
import io.sluice.lake.parquet.Run;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.type.Field;
import io.sluice.storage.DiskCache;
import io.sluice.storage.Folders;
import io.sluice.storage.Lease;
import io.sluice.storage.Parallel;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Plans and fetches what a scan of some columns needs of a snapshot's remote files. */
final class RemoteParts {
    /** Four windows fit the cache's allowance at once. */
    private static final int WINDOW_DIVISOR = 6;

    /** Each lease is a lock on one file, and the system's cost of a lock grows with the number held. */
    private static final int MAX_WINDOW_PIECES = 1024;

    private static final int FIRST_WINDOW_PIECES = 2;
    private static final int WINDOW_GROWTH = 8;

    /** What one cache entry gives of a slice. A file that is fetched whole has no run. */
    private record Piece(
            FileSlice slice, DataFile file, @Nullable Run run, Run.Cost cost) {}

    private record Kind(FileSchema schema, Set<String> constants) {}

    /** The places of the columns to fetch from files of one kind, and their stored names by field id. */
    private record Projection(BitSet places, Map<String, String> names) {}

    private interface Step<T> {
        T run() throws IOException;
    }

    private final RemoteParquet parquet;
    private final Footers footers;
    private final DiskCache cache;
    private final Snapshot snapshot;
    private final List<StoredField> columns;
    private final Cancellation cancellation;
    private final Map<Kind, Projection> projections = new ConcurrentHashMap<>();

    RemoteParts(
            RemoteParquet parquet,
            Footers footers,
            DiskCache cache,
            Snapshot snapshot,
            List<StoredField> columns,
            Cancellation cancellation) {
        this.parquet = parquet;
        this.footers = footers;
        this.cache = cache;
        this.snapshot = snapshot;
        this.columns = columns;
        this.cancellation = cancellation;
    }

    /** See {@link Scanner#windows}. */
    List<List<FileSlice>> windows(List<FileSlice> slices, Condition filter, Scanner.Extent extent) {
        List<List<FileSlice>> windows = new ArrayList<>();
        List<FileSlice> window = new ArrayList<>();
        long maxDownloads = extent == Scanner.Extent.ALL ? MAX_WINDOW_PIECES : FIRST_WINDOW_PIECES;
        long downloads = 0;
        long pinned = 0;
        for (Piece piece : pieces(slices, filter)) {
            boolean full = window.size() == MAX_WINDOW_PIECES
                    || pinned + piece.cost().pinned() > cache.budgetBytes() / WINDOW_DIVISOR
                    || downloads == maxDownloads;
            if (full && !window.isEmpty()) {
                windows.add(window);
                window = new ArrayList<>();
                maxDownloads = Math.min(MAX_WINDOW_PIECES, maxDownloads * WINDOW_GROWTH);
                downloads = 0;
                pinned = 0;
            }
            FileSlice rows = piece.slice();
            Optional<FileSlice> head = extent == Scanner.Extent.FIRST_ROWS && windows.isEmpty() && window.isEmpty()
                    ? headOf(piece)
                    : Optional.empty();
            if (head.isPresent()) {
                windows.add(List.of(head.get()));
                rows = new FileSlice(rows.file(), head.get().toRow(), rows.toRow());
            }
            window.add(rows);
            pinned += piece.cost().pinned();
            downloads += piece.cost().missing() > 0 ? 1 : 0;
        }
        windows.add(window);
        return windows;
    }

    /** Hands whatever has to be released to {@code releases}, from several threads, also if it fails. */
    List<Part> lease(List<FileSlice> slices, Consumer<Runnable> releases) {
        List<Piece> pieces = pieces(slices, Condition.ALWAYS);
        if (pieces.size() > 1 && sum(pieces, Run.Cost::needed) > cache.budgetBytes() / 2) {
            throw new SluiceException(
                    ErrorCode.OVERLOADED, "The columns to read do not fit in the cache. Raise cache.size.");
        }
        try {
            releases.accept(cache.allowance().take(sum(pieces, Run.Cost::pinned), cancellation));
        } catch (InterruptedIOException e) {
            throw new SluiceException(ErrorCode.OVERLOADED, "The server is shutting down.", e);
        }
        Parallel parallel = sum(pieces, Run.Cost::missing) > 0 ? Parallel.REMOTE : Parallel.LOCAL;
        return parallel.map(pieces, piece -> reading(piece.file(), () -> lease(piece, releases)));
    }

    /**
     * Fetches one window after another, and keeps each under hard links in the cache's scratch folder. Those outlast
     * eviction and hold nothing that another scan could wait for.
     */
    List<Part> link(List<FileSlice> slices, Condition filter, Consumer<Runnable> releases) {
        requireDiskSpace(sum(pieces(slices, filter), Run.Cost::missing));
        Path links = cache.scratchFolder().resolve(UUID.randomUUID().toString());
        releases.accept(() -> Folders.discard(links));
        List<Part> parts = new ArrayList<>();
        for (List<FileSlice> window : windows(slices, filter, Scanner.Extent.ALL)) {
            List<Runnable> leases = Collections.synchronizedList(new ArrayList<>());
            try {
                for (Part part : lease(window, leases::add)) {
                    Path link = Files.createDirectories(links).resolve(parts.size() + ".parquet");
                    parts.add(part.at(Files.createLink(link, part.local())));
                }
            } catch (IOException e) {
                throw new SluiceException(
                        ErrorCode.STORAGE_UNAVAILABLE,
                        "The cache folder cannot be written, or takes no hard links. Set SLUICE_CACHE_DIR to a local disk.",
                        e);
            } finally {
                Scan.release(leases);
            }
        }
        return parts;
    }

    private void requireDiskSpace(long downloadBytes) {
        if (downloadBytes > cache.budgetBytes() / 2 && downloadBytes > cache.freeBytes() / 2) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The query has to download " + (downloadBytes >> 20)
                            + " MiB, which is more than half the free space"
                            + " on the cache's disk. Read fewer columns, add a filter, or give the cache a larger disk.");
        }
    }

    private Part lease(Piece piece, Consumer<Runnable> releases) throws IOException {
        DataFile file = piece.file();
        Run run = piece.run();
        Lease lease = run == null
                ? parquet.leaseWhole(file, cancellation)
                : run.lease(projection(file, run.schema()).places(), cancellation);
        releases.accept(lease::close);
        Path local = lease.path();
        if (run == null) {
            return Part.of(piece.slice(), file, local, footers.verify(file, local, false));
        }
        Run.Held held = run.heldIn(local);
        List<ParquetColumn> stored =
                held.columns().stream().mapToObj(run.schema().columns()::get).toList();
        FileSlice extent = new FileSlice(piece.slice().file(), held.firstRow(), run.firstRow() + run.rows());
        return new Part(piece.slice(), file, local, run.schema(), extent, stored);
    }

    private List<Piece> pieces(List<FileSlice> slices, Condition filter) {
        boolean atHand = slices.stream()
                .map(this::fileOf)
                .allMatch(file -> RemoteParquet.isFetchedWhole(file) || parquet.isAtHand(file));
        return (atHand ? Parallel.LOCAL : Parallel.REMOTE)
                .map(slices, slice -> reading(fileOf(slice), () -> pieces(slice, filter))).stream()
                        .flatMap(List::stream)
                        .toList();
    }

    private List<Piece> pieces(FileSlice slice, Condition filter) throws IOException {
        DataFile file = fileOf(slice);
        if (RemoteParquet.isFetchedWhole(file)) {
            long missing = parquet.isAtHand(file) ? 0 : file.size();
            return List.of(new Piece(slice, file, null, new Run.Cost(file.size(), missing, file.size())));
        }
        List<Piece> pieces = new ArrayList<>();
        for (Run run : parquet.runs(file, cancellation)) {
            Projection projection = projection(file, run.schema());
            if (within(slice, run).isPresent() && FileSkipping.mayMatch(narrowed(file, run, projection), filter)) {
                for (Run part : run.parts(projection.places())) {
                    Optional<FileSlice> rows = within(slice, part);
                    if (rows.isPresent()) {
                        pieces.add(piece(rows.get(), part, projection.places()));
                    }
                }
            }
        }
        return pieces;
    }

    /** The run's head serves rows that lie in it, unless the whole run is at hand. */
    private Piece piece(FileSlice slice, Run run, BitSet places) throws IOException {
        Run.Cost cost = run.cost(places);
        Optional<Run> head = run.head(places)
                .filter(first -> cost.missing() > 0 && slice.toRow() <= first.firstRow() + first.rows());
        return new Piece(
                slice,
                fileOf(slice),
                head.orElse(run),
                head.isPresent() ? head.get().cost(places) : cost);
    }

    /** The rows of a piece that has to be downloaded which its run's head would give, if they are not all. */
    private Optional<FileSlice> headOf(Piece piece) {
        return Optional.ofNullable(piece.run())
                .filter(run -> piece.cost().missing() > 0)
                .flatMap(run -> run.head(projection(piece.file(), run.schema()).places()))
                .flatMap(head -> within(piece.slice(), head))
                .filter(head -> !head.equals(piece.slice()));
    }

    private static Optional<FileSlice> within(FileSlice slice, Run run) {
        long from = Math.max(slice.fromRow(), run.firstRow());
        long to = Math.min(slice.toRow(), run.firstRow() + run.rows());
        return from < to ? Optional.of(new FileSlice(slice.file(), from, to)) : Optional.empty();
    }

    /** The file, with the statistics that its footer has of one run's top-level columns. */
    private static DataFile narrowed(DataFile file, Run run, Projection projection) {
        DataFile.Statistics statistics = path -> {
            String name = path.size() == 1 ? projection.names().get(path.get(0).id()) : null;
            return name == null
                    ? ColumnBounds.UNKNOWN
                    : run.statistics().of(List.of(new Field(name, path.get(0).type())));
        };
        return new DataFile(
                file.path(),
                file.identity(),
                file.size(),
                file.rows(),
                file.constants(),
                statistics,
                file.deleted(),
                file.content());
    }

    private Projection projection(DataFile file, FileSchema schema) {
        return projections.computeIfAbsent(new Kind(schema, file.constants().keySet()), kind -> {
            Shape shape = Shape.of(schema, file, snapshot.storedColumns(), columns);
            BitSet places = new BitSet();
            // Where DuckDB goes by position, every column has to keep its place.
            places.set(0, shape.ambiguous().size());
            Map<String, String> names = new HashMap<>();
            for (int i = 0; i < columns.size() && shape.ambiguous().isEmpty(); i++) {
                if (shape.sources().get(i) instanceof Shape.Stored stored) {
                    places.set(schema.columns().indexOf(stored.column()));
                    names.put(columns.get(i).field().id(), stored.column().name());
                }
            }
            return new Projection(places, names);
        });
    }

    private <T> T reading(DataFile file, Step<T> step) {
        SluiceException failure;
        try {
            cancellation.check();
            return step.run();
        } catch (IOException e) {
            failure = Scanner.failure(snapshot, file, e);
        } catch (SluiceException e) {
            failure = e;
        }
        if (failure.code() == ErrorCode.GONE || failure.code() == ErrorCode.TABLE_UNREADABLE) {
            parquet.forget(file);
        }
        throw failure;
    }

    private DataFile fileOf(FileSlice slice) {
        return snapshot.files().get(slice.file());
    }

    private static long sum(List<Piece> pieces, ToLongFunction<Run.Cost> measure) {
        return pieces.stream().map(Piece::cost).mapToLong(measure).sum();
    }
}
