package io.sluice.engine.pool;

import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.model.Cancellation;
import io.sluice.model.type.Field;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table that SQL has read: its copy, and whether a new one is due. That is so once two scans or more have read as
 * many rows from the files as the table has, so the work of copying stays in proportion to the work that it saves. Safe
 * for concurrent use.
 */
final class HotTable {
    private static final Logger LOG = LoggerFactory.getLogger(HotTable.class);
    /** Opening a file beside a copy costs about as much as reading so many rows. */
    private static final long ROWS_PER_FILE = 10_000;
    /** A copy that differs from its table in any way is made again after this many scans, as it plans less well. */
    private static final long MAX_INEXACT_SCANS = 256;
    /** Making even the smallest copy again costs about as much as reading so many rows. */
    private static final long ROWS_PER_BUILD = 1_000_000;

    private static final long MAX_PATIENCE = 1024;
    private static final int FAILURE_PENALTY = 4;
    /** So many scans of a copy show that it was worth making, and halve the patience. */
    private static final int HITS_PER_PARDON = 64;

    /** A copy, which stays readable until {@code release} is run. */
    record Reading(Copy copy, Runnable release) {}

    private record Order(Snapshot snapshot, List<Field> columns) {}

    private final String tableId;
    private final Copies copies;
    private final Set<String> columnsInUse = new HashSet<>();
    private @Nullable Copy copy;
    private @Nullable Snapshot latest;
    /** In rows read, since the last build. */
    private long spent;
    /** Grows when copies fail or are evicted, so that tables which do not fit together are not copied by turns. */
    private long patience = 1;

    private long hits;

    /** One scan shows nothing of what is to come, and may be a process's only one. */
    private boolean scannedBefore;

    private volatile boolean due;
    private volatile boolean building;
    private boolean closed;

    HotTable(String tableId, Copies copies) {
        this.tableId = tableId;
        this.copies = copies;
    }

    /** The copy, if it has the columns. */
    synchronized Optional<Reading> read(List<Field> columns) {
        Optional<Runnable> release = copy == null ? Optional.empty() : copy.read();
        if (release.isEmpty()) {
            boolean lost = copy != null;
            attach();
            release = copy == null ? Optional.empty() : copy.read();
            if (lost && release.isEmpty() && !building) {
                patience = Math.min(MAX_PATIENCE, patience * 2);
            }
        }
        if (copy != null && release.isPresent() && copy.has(columns)) {
            if (++hits % HITS_PER_PARDON == 0) {
                patience = Math.max(1, patience / 2);
            }
            return Optional.of(new Reading(copy, release.get()));
        }
        release.ifPresent(Runnable::run);
        return Optional.empty();
    }

    /** Records a scan that the copy was of no use to. */
    synchronized void scanned(Snapshot snapshot, List<Field> columns, List<FileSlice> slices) {
        charge(snapshot, columns, slices.stream().mapToLong(FileSlice::rows).sum(), snapshot.liveRows());
    }

    /** Records a scan of a copy that is not quite the table, and of these files beside it. */
    synchronized void patched(Snapshot snapshot, List<Field> columns, List<FileSlice> slices) {
        long price = snapshot.liveRows() + ROWS_PER_BUILD;
        long files =
                slices.stream().mapToLong(slice -> slice.rows() + ROWS_PER_FILE).sum();
        charge(snapshot, columns, files + price / MAX_INEXACT_SCANS, price);
    }

    /** Whether a build is due or running. Takes no lock, as that is held while a copy's checksum is read. */
    boolean isBusy() {
        return due || building;
    }

    /** If true, the caller must have {@link #build} run. */
    synchronized boolean claimBuild() {
        boolean claimed = due && !building;
        if (claimed) {
            building = true;
        }
        return claimed;
    }

    /** Builds until nothing is due: scans may ask for more columns meanwhile. */
    void build(Cancellation cancellation) {
        for (Order order = nextOrder(); order != null; order = nextOrder()) {
            try {
                cancellation.check();
                copies.make(order.snapshot(), order.columns(), cancellation);
                built();
            } catch (IOException | RuntimeException e) {
                if (!cancellation.isCancelled()) {
                    LOG.warn("Cannot copy a hot table, so SQL goes on reading its files: {}", e.getMessage());
                }
                failed();
            }
        }
    }

    synchronized void close() {
        closed = true;
        attach();
    }

    private void charge(Snapshot snapshot, List<Field> columns, long rows, long price) {
        Set<String> keys = new HashSet<>(columnsInUse);
        columns.stream().map(Contents::keyOf).forEach(keys::add);
        if (rows > 0
                && !columns.isEmpty()
                && copies.mayFit(snapshot, among(snapshot, keys).size())) {
            columnsInUse.addAll(keys);
            latest = snapshot;
            spent += rows;
            due = due || (scannedBefore && spent >= price * patience);
            scannedBefore = true;
        }
    }

    private synchronized @Nullable Order nextOrder() {
        Snapshot snapshot = due && !closed ? latest : null;
        due = false;
        spent = 0;
        latest = null;
        building = snapshot != null;
        return snapshot == null ? null : new Order(snapshot, among(snapshot, columnsInUse));
    }

    /** What scans spent during the build is no reason for another, unless they lacked a column. */
    private synchronized void built() {
        attach();
        due = due && copy != null && latest != null && !copy.has(among(latest, columnsInUse));
    }

    private synchronized void failed() {
        patience = Math.min(MAX_PATIENCE, patience * FAILURE_PENALTY);
        due = false;
        // One of them may be the cause.
        columnsInUse.retainAll(copy == null ? List.of() : copy.contents().columns());
    }

    private void attach() {
        Copy earlier = copy;
        copy = closed ? null : copies.find(tableId, earlier).orElse(null);
        if (earlier != null && !earlier.equals(copy)) {
            earlier.retire();
        }
        if (copy != null) {
            scannedBefore = true;
            columnsInUse.addAll(copy.contents().columns());
        }
    }

    private static List<Field> among(Snapshot snapshot, Set<String> keys) {
        return snapshot.schema().fields().stream()
                .filter(field -> keys.contains(Contents.keyOf(field)))
                .toList();
    }
}
