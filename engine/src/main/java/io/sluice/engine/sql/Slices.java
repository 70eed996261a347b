package io.sluice.engine.sql;

import io.sluice.lake.DataFile;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.scan.FileSkipping;
import io.sluice.lake.scan.ScanCounts;
import io.sluice.model.Effort;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Position;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Chooses the parts of files that a request has to read. Slices are always in position order. */
final class Slices {
    private static final int FIRST_WAVE_FILES = 32;
    private static final int WAVE_GROWTH = 4;

    private Slices() {}

    static List<FileSlice> all(Snapshot snapshot) {
        List<DataFile> files = snapshot.files();
        return IntStream.range(0, files.size())
                .mapToObj(file -> new FileSlice(file, 0, files.get(file).rows()))
                .toList();
    }

    /** Leaves out the files that cannot hold a match. */
    static List<FileSlice> matching(Snapshot snapshot, List<FileSlice> slices, Condition filter, Effort effort) {
        List<FileSlice> kept = slices.stream()
                .filter(slice -> !Conditions.isNever(filter)
                        && liveRows(snapshot, slice) > 0
                        && FileSkipping.mayMatch(snapshot.files().get(slice.file()), filter))
                .sorted(Comparator.comparingInt(FileSlice::file).thenComparingLong(FileSlice::fromRow))
                .toList();
        ScanCounts.skipped(slices, kept, effort);
        return kept;
    }

    static List<FileSlice> after(List<FileSlice> slices, long position) {
        int file = Position.file(position);
        long next = Position.row(position) + 1;
        return slices.stream()
                .filter(slice -> slice.file() >= file)
                .map(slice -> slice.file() > file
                        ? slice
                        : new FileSlice(file, Math.max(slice.fromRow(), next), slice.toRow()))
                .filter(slice -> slice.rows() > 0)
                .toList();
    }

    /** The slices that hold just {@code limit} live rows, {@code offset} of them in. */
    static List<FileSlice> window(Snapshot snapshot, List<FileSlice> slices, long offset, long limit) {
        List<FileSlice> window = new ArrayList<>();
        long toSkip = offset;
        long toTake = limit;
        for (FileSlice slice : slices) {
            long live = liveRows(snapshot, slice);
            long skipped = Math.min(toSkip, live);
            long taken = Math.min(toTake, live - skipped);
            if (taken > 0) {
                window.add(new FileSlice(
                        slice.file(), endOf(snapshot, slice, skipped), endOf(snapshot, slice, skipped + taken)));
            }
            toSkip -= skipped;
            toTake -= taken;
        }
        return window;
    }

    /** Runs of growing length, so that a page which the first files fill does not open all the others. */
    static List<List<FileSlice>> waves(List<FileSlice> slices) {
        List<List<FileSlice>> waves = new ArrayList<>();
        for (int from = 0, size = FIRST_WAVE_FILES; from < slices.size(); from += size, size *= WAVE_GROWTH) {
            waves.add(slices.subList(from, Math.min(slices.size(), from + size)));
        }
        return waves;
    }

    /** Divides windows between their slices, into parts of about so many rows. */
    static List<List<FileSlice>> divided(List<List<FileSlice>> windows, long rows) {
        List<List<FileSlice>> parts = new ArrayList<>();
        for (List<FileSlice> window : windows) {
            int from = 0;
            long taken = 0;
            for (int to = 1; to <= window.size(); to++) {
                taken += window.get(to - 1).rows();
                if (taken >= rows || to == window.size()) {
                    parts.add(window.subList(from, to));
                    from = to;
                    taken = 0;
                }
            }
        }
        return parts;
    }

    static long liveRows(Snapshot snapshot, FileSlice slice) {
        RoaringBitmap deleted = snapshot.files().get(slice.file()).deleted();
        return slice.rows() - (deleted.isEmpty() ? 0 : deleted.rangeCardinality(slice.fromRow(), slice.toRow()));
    }

    /** The row number at which the slice has passed that many live rows. */
    private static long endOf(Snapshot snapshot, FileSlice slice, long liveRows) {
        long low = slice.fromRow();
        long high = slice.toRow();
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (liveRows(snapshot, new FileSlice(slice.file(), slice.fromRow(), middle)) < liveRows) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
