package io.sluice.lake.catalog;

import io.sluice.duckdb.DuckDb;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.storage.DiskCache;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A lake's catalog, and the scanner that reads its snapshots. */
public record Lake(Catalog catalog, Scanner scanner) {
    public static Lake open(Path lake, DuckDb duckDb, DiskCache cache) {
        return open(lake, Set.of(), duckDb, cache);
    }

    /**
     * Opens a local folder or file. No table is read yet.
     *
     * @param hidden files and folders that are never served, such as the configuration, secrets and the cache
     */
    public static Lake open(Path lake, Collection<Path> hidden, DuckDb duckDb, DiskCache cache) {
        if (!Files.exists(lake)) {
            throw new SluiceException(
                    ErrorCode.NOT_FOUND, "The lake does not exist or cannot be reached. Check its path.");
        }
        return open(Optional.of(Origin.local(lake, hidden)), Map.of(), duckDb, cache);
    }

    /** Makes no call to any store. No two shortcuts' names may differ only in case. */
    public static Lake open(Optional<Origin> lake, Map<String, Origin> shortcuts, DuckDb duckDb, DiskCache cache) {
        Footers footers = new Footers();
        List<Path> folders = Stream.concat(lake.stream(), shortcuts.values().stream())
                .flatMap(origin -> origin.store().localFolder().stream())
                .toList();
        Scanner scanner = new Scanner(duckDb, footers, folders);
        return new Lake(
                new Catalog(new Mounts(lake, shortcuts, origin -> Site.of(origin, duckDb, cache, footers, scanner))),
                scanner);
    }
}
