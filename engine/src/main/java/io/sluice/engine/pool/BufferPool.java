package io.sluice.engine.pool;

import io.sluice.duckdb.DuckDb;
import io.sluice.lake.DataFile;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.scan.FileSkipping;
import io.sluice.lake.scan.ScanCounts;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.type.Field;
import io.sluice.storage.DiskCache;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives users' SQL its tables. Safe for concurrent use. */
public final class BufferPool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BufferPool.class);
    /** Each attached copy holds a file open. */
    private static final int MAX_HOT_TABLES = 256;

    private final DuckDb database;
    private final Scanner scanner;
    private final Copies copies;
    private final MemoryWatch memory;
    private final Cancellation closing = new Cancellation();
    private final ExecutorService builder =
            Executors.newSingleThreadExecutor(Threads.named("copy", Thread.MIN_PRIORITY));
    /** The least recently read first. */
    private final SequencedMap<String, HotTable> tables = new LinkedHashMap<>(16, 0.75f, true);

    /** Opens nothing yet. {@code shared} is the database that {@code scanner} writes SQL for. */
    public BufferPool(DuckDb shared, Scanner scanner, DiskCache cache, long memoryBytes) {
        List<Path> folders = new ArrayList<>(scanner.localFolders());
        folders.add(cache.folder());
        this.database = shared.confinedSibling(memoryBytes, folders);
        this.scanner = scanner;
        this.copies = new Copies(shared, database, scanner, cache, memoryBytes);
        this.memory = new MemoryWatch(memoryBytes);
    }

    /** Cancels a statement if, before the result is closed, memory that DuckDB does not count grows too far. */
    public Cancellation.Registration watchMemory(Cancellation statement) {
        return memory.watch(statement);
    }

    /** Where users' SQL runs, under a memory limit of its own. */
    public DuckDb database() {
        return database;
    }

    /**
     * Blocks. The rows come in no set order.
     *
     * @param rows passed by exactly the rows given; it may read any column
     * @param wanted rows that fail it may be left out, so that files can be skipped
     */
    public TableScan open(
            Snapshot snapshot, List<Field> columns, Condition rows, Condition wanted, Cancellation cancellation) {
        Selection selection = Selection.of(columns, rows);
        List<Field> fields = selection.fields();
        Condition filter = Conditions.and(List.of(rows, wanted));
        List<FileSlice> all = IntStream.range(0, snapshot.files().size())
                .mapToObj(i -> new FileSlice(i, 0, snapshot.files().get(i).rows()))
                .toList();
        List<FileSlice> slices = all.stream()
                .filter(slice -> {
                    DataFile file = snapshot.files().get(slice.file());
                    return file.liveRows() > 0 && FileSkipping.mayMatch(file, filter);
                })
                .toList();
        ScanCounts.skipped(all, slices, cancellation.effort());
        PooledScan scan = new PooledScan(selection);
        try {
            List<FileSlice> rest = slices.isEmpty() ? slices : addCopy(scan, snapshot, fields, slices);
            cancellation.effort().add(Effort.Count.ROWS_HOT, ScanCounts.rows(slices) - ScanCounts.rows(rest));
            if (!rest.isEmpty() || slices.isEmpty()) {
                scan.add(scanner.openWhole(snapshot, fields, rest, filter, cancellation));
            }
            return scan;
        } catch (RuntimeException e) {
            scan.close();
            throw e;
        }
    }

    /** Like {@link #open}, for a reader that takes any {@code count} rows. It may give more, and makes no table hot. */
    public TableScan openFirst(
            Snapshot snapshot, List<Field> columns, Condition rows, long count, Cancellation cancellation) {
        if (!Conditions.isAlways(rows)) {
            return open(snapshot, columns, rows, Condition.ALWAYS, cancellation);
        }
        List<FileSlice> slices = new ArrayList<>();
        long left = count;
        for (int i = 0; i < snapshot.files().size() && left > 0; i++) {
            DataFile file = snapshot.files().get(i);
            long taken = Math.min(left, file.liveRows());
            slices.add(new FileSlice(i, 0, taken + file.deleted().getLongCardinality()));
            left -= taken;
        }
        PooledScan scan = new PooledScan(Selection.of(columns, rows));
        scan.add(scanner.openWhole(snapshot, columns, slices, Condition.ALWAYS, cancellation));
        return scan;
    }

    /** The builds that are queued or running. Never blocks. */
    public int building() {
        return (int) hotTables().stream().filter(HotTable::isBusy).count();
    }

    @Override
    public void close() {
        closing.cancel(new SluiceException(ErrorCode.OVERLOADED, "The server is shutting down."));
        Threads.stop(builder);
        memory.close();
        hotTables().forEach(HotTable::close);
        database.close();
    }

    /** Gives the slices that are left to read from the files. */
    private List<FileSlice> addCopy(PooledScan scan, Snapshot snapshot, List<Field> fields, List<FileSlice> slices) {
        HotTable table = hotTable(snapshot.tableId());
        // A build waits for the query, which it would slow down.
        scan.onClose(() -> buildIfDue(table));
        HotTable.Reading reading = table.read(fields).orElse(null);
        if (reading != null) {
            scan.onClose(reading.release());
            Overlap overlap = new Overlap(reading.copy().contents(), snapshot);
            List<FileSlice> rest = slices.stream()
                    .filter(slice -> !overlap.holds(slice.file()))
                    .toList();
            if (rest.size() < slices.size()) {
                scan.add(reading.copy(), overlap, database);
                if (!rest.isEmpty() || overlap.hasStaleRows()) {
                    table.patched(snapshot, fields, rest);
                }
                return rest;
            }
        }
        table.scanned(snapshot, fields, slices);
        return slices;
    }

    private void buildIfDue(HotTable table) {
        try {
            if (table.claimBuild()) {
                builder.execute(() -> table.build(closing));
            }
        } catch (RejectedExecutionException e) {
            LOG.debug("The pool is closed", e);
        }
    }

    private HotTable hotTable(String tableId) {
        HotTable table;
        HotTable coldest = null;
        synchronized (tables) {
            table = tables.computeIfAbsent(tableId, id -> new HotTable(id, copies));
            if (tables.size() > MAX_HOT_TABLES) {
                coldest = tables.pollFirstEntry().getValue();
            }
        }
        if (coldest != null) {
            coldest.close();
        }
        return table;
    }

    private List<HotTable> hotTables() {
        synchronized (tables) {
            return List.copyOf(tables.values());
        }
    }
}
