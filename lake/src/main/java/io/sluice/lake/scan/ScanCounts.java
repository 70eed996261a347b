package io.sluice.lake.scan;

import io.sluice.lake.FileSlice;
import io.sluice.model.Effort;
import java.util.List;

/** Notes what a request reads of a table's files, and what it is spared. */
public final class ScanCounts {
    private ScanCounts() {}

    /** {@code kept} are those of {@code all} that may hold a match. */
    public static void skipped(List<FileSlice> all, List<FileSlice> kept, Effort effort) {
        effort.add(Effort.Count.FILES_SKIPPED, files(all) - files(kept));
        effort.add(Effort.Count.ROWS_SKIPPED, rows(all) - rows(kept));
    }

    public static long rows(List<FileSlice> slices) {
        return slices.stream().mapToLong(FileSlice::rows).sum();
    }

    static void scanned(List<FileSlice> slices, Effort effort) {
        effort.add(Effort.Count.FILES_SCANNED, files(slices));
        effort.add(Effort.Count.ROWS_SCANNED, rows(slices));
    }

    private static long files(List<FileSlice> slices) {
        return slices.stream().mapToInt(FileSlice::file).distinct().count();
    }
}
