package io.sluice.lake.parquet;

import io.sluice.lake.DataFile;
import io.sluice.model.Cancellation;
import io.sluice.model.Fingerprint;
import io.sluice.storage.CacheEntry;
import io.sluice.storage.DiskCache;
import io.sluice.storage.Lease;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring row groups of a remote file, which share one cache entry: an {@link Excerpt} of the columns that have
 * been asked for so far. A row group that is too large for the cache, or for a first page, is divided into parts, which are runs too. Columns are given by their places in the file's schema.
 */
public final class Run {
    /** An entry drops the columns that are not wanted now rather than outgrow this fraction of the budget. */
    private static final int MAX_SHARE_DIVISOR = 6;

    /** A row group is divided if its columns would take more than half the cache, into parts of about this fraction. */
    private static final int PART_DIVISOR = 8;

    private static final int MAX_PARTS = 4096;

    /** From this size on, a row group's first rows are worth fetching by themselves. */
    private static final long MIN_BYTES_FOR_HEAD = 8 << 20;

    private static final int HEAD_DIVISOR = 128;

    /** Most writers keep a page below this. */
    private static final long PAGE_BYTES = 1 << 20;

    private final Layout layout;
    private final List<RowGroup> groups;
    private final long groupStart;
    private final long firstRow;
    private final boolean isPart;
    private final long rows;
    private final long[] columnBytes;
    private final Fingerprint key;
    private volatile @Nullable FooterStatistics statistics;

    /**
     * What leasing some columns would take, in bytes.
     *
     * @param needed their size
     * @param missing what has to be downloaded
     * @param pinned the size of the entry, with the other columns in it
     */
    public record Cost(long needed, long missing, long pinned) {}

    /**
     * What a leased file holds.
     *
     * @param firstRow its first row's number in the remote file; rows before the run's own are not to be read
     */
    public record Held(long firstRow, BitSet columns) {}

    Run(Layout layout, List<RowGroup> groups, long firstRow, long[] columnBytes) {
        this.layout = layout;
        this.groups = groups;
        this.groupStart = firstRow;
        this.firstRow = firstRow;
        this.isPart = false;
        this.rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
        this.columnBytes = columnBytes;
        this.key = Fingerprint.of("excerpt 2", layout.source().identity().toString(), firstRow + "+" + rows);
    }

    /** A part, which serves these columns only. */
    private Run(Run whole, long offset, long rows, BitSet columns) {
        this.layout = whole.layout;
        this.groups = whole.groups;
        this.groupStart = whole.firstRow;
        this.firstRow = whole.firstRow + offset;
        this.isPart = true;
        this.rows = rows;
        this.columnBytes = new long[whole.columnBytes.length];
        for (int column : columns.stream().toArray()) {
            ColumnMetaData chunk = layout.chunks(groups.getFirst(), column).getFirst();
            long dictionary = Math.max(0, chunk.getData_page_offset() - Layout.start(chunk));
            long share = (long) ((double) whole.columnBytes[column] * rows / whole.rows);
            columnBytes[column] = Math.min(whole.columnBytes[column], dictionary + share + Math.min(share, PAGE_BYTES));
        }
        this.key = Fingerprint.of(whole.key.toString(), offset + "+" + rows, columns.toString());
    }

    /** This run or, if the cache cannot take the columns, its parts. */
    public List<Run> parts(BitSet columns) {
        long budget = cache().budgetBytes();
        if (bytes(columns) <= budget / 2 || !isDivisible(columns)) {
            return List.of(this);
        }
        long count = Math.min(MAX_PARTS, bytes(columns) / Math.max(1, budget / PART_DIVISOR) + 1);
        long step = rows / count + 1;
        return LongStream.iterate(0, offset -> offset < rows, offset -> offset + step)
                .mapToObj(offset -> new Run(this, offset, Math.min(step, rows - offset), columns))
                .toList();
    }

    /** The first rows, if the run is large and they can be fetched without the others. */
    public Optional<Run> head(BitSet columns) {
        return bytes(columns) < MIN_BYTES_FOR_HEAD || !isDivisible(columns)
                ? Optional.empty()
                : Optional.of(new Run(this, 0, rows / HEAD_DIVISOR + 1, columns));
    }

    /** In a nested column, only decoding would tell at which row a page starts. */
    private boolean isDivisible(BitSet columns) {
        return !isPart
                && groups.size() == 1
                && !columns.isEmpty()
                && columns.stream()
                        .mapToObj(layout.root().children()::get)
                        .allMatch(column -> column.children().isEmpty() && !column.isRepeated());
    }

    /** The number of its first row in the remote file. */
    public long firstRow() {
        return firstRow;
    }

    public long rows() {
        return rows;
    }

    /** The whole file's. */
    public FileSchema schema() {
        return layout.schema();
    }

    /** Limits by the names that the file itself uses. */
    public DataFile.Statistics statistics() {
        FooterStatistics known = statistics;
        if (known == null) {
            FileMetaData own = new FileMetaData()
                    .setRow_groups(groups)
                    .setColumn_orders(layout.metadata().getColumn_orders());
            known = new FooterStatistics(own, layout.root());
            statistics = known;
        }
        return known;
    }

    public Cost cost(BitSet columns) throws IOException {
        BitSet held = new BitSet();
        Optional<CacheEntry> entry = cache().find(key);
        try {
            held = entry.isPresent() ? heldIn(entry.get().path()).columns() : held;
        } catch (NoSuchFileException evictedMeanwhile) {
            held.clear();
        }
        BitSet next = next(held, columns);
        BitSet missing = (BitSet) next.clone();
        missing.andNot(held);
        return new Cost(bytes(next(new BitSet(), columns)), missing.isEmpty() ? 0 : bytes(missing), bytes(next));
    }

    /** A Parquet file of these rows with at least these columns, of which only those that the cache lacks are fetched. */
    public Lease lease(BitSet columns, Cancellation cancellation) throws IOException {
        return cache().lease(key, cancellation, present -> {
            BitSet held = present.isPresent() ? heldIn(present.get()).columns() : new BitSet();
            BitSet next = next(held, columns);
            if (next.equals(held)) {
                return Optional.empty();
            }
            long offset = firstRow - groupStart;
            Excerpt excerpt = isPart
                    ? Excerpt.ofRows(layout, groups.getFirst(), next, offset, offset + rows, cancellation)
                    : Excerpt.of(layout, groups, next);
            return Optional.of(
                    new DiskCache.Draft(excerpt.size(), target -> excerpt.write(target, present, cancellation)));
        });
    }

    public Held heldIn(Path leased) throws IOException {
        Excerpt.Header header = Excerpt.headerOf(leased, layout);
        return new Held(groupStart + header.firstRow(), header.columns());
    }

    /** The columns that the entry is to have. Rows that are only counted still need one. */
    private BitSet next(BitSet held, BitSet wanted) {
        BitSet union = (BitSet) held.clone();
        union.or(wanted);
        if (union.isEmpty()) {
            IntStream.range(0, columnBytes.length)
                    .boxed()
                    .min(Comparator.comparingLong(column -> columnBytes[column]))
                    .ifPresent(union::set);
            return union;
        }
        return union.equals(held) || bytes(union) <= cache().budgetBytes() / MAX_SHARE_DIVISOR ? union : wanted;
    }

    /** With their share of the footer. */
    private long bytes(BitSet columns) {
        long footerPerColumn = (long) layout.footerBytes()
                * groups.size()
                / layout.metadata().getRow_groupsSize()
                / columnBytes.length;
        return columns.stream()
                .mapToLong(column -> columnBytes[column] + footerPerColumn)
                .sum();
    }

    private DiskCache cache() {
        return layout.source().cache();
    }
}
