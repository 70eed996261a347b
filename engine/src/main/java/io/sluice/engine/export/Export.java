package io.sluice.engine.export;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.NaturalSql;
import io.sluice.engine.pool.DatabaseFile;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.catalog.Lake;
import io.sluice.lake.catalog.Listing;
import io.sluice.lake.catalog.Reading;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.storage.Folders;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;

/** Some tables of a lake, each at the version that was current when they were chosen. Every call blocks. */
public final class Export {
    private static final String LEAVE_OUT = "To export the others, name each with --table.";

    /** Is told how an export goes. */
    public interface Progress {
        void note(String sentence);

        /** Begins a step, and gives what is told the share of it that is done. */
        DoubleConsumer begin(String step);
    }

    private final List<ExportedTable> tables;
    private final Scanner scanner;

    private Export(List<ExportedTable> tables, Scanner scanner) {
        this.tables = tables;
        this.scanner = scanner;
    }

    /**
     * Chooses the tables and their versions.
     *
     * @param names none for all tables
     * @throws SluiceException if there is no table, or one is unknown or unreadable
     */
    public static Export of(Lake lake, List<String> names) {
        List<Reading> tables = names.isEmpty() ? all(lake.catalog()) : named(lake.catalog(), names);
        return new Export(ExportedTable.of(tables), lake.scanner());
    }

    /**
     * Copies the tables into a new file, and publishes that.
     *
     * @param database is used for nothing else, knows the lake's predicates, and is closed at the end
     * @return how many rows were written
     * @throws SluiceException on any failure, which leaves the destination as it was
     */
    public long write(Destination destination, DuckDb database, Progress progress, Cancellation cancellation) {
        try (database) {
            Path workshop = destination.newWorkshop(cancellation);
            try {
                Path file = workshop.resolve("export.duckdb");
                write(file, database, progress, cancellation);
                String size = String.format(Locale.ROOT, "%,.1f MB", Files.size(file) / 1e6);
                destination.publish(file, progress.begin("Saving " + size + " to " + destination), cancellation);
                return tables.stream()
                        .mapToLong(table -> table.snapshot().liveRows())
                        .sum();
            } finally {
                Folders.discard(workshop);
            }
        } catch (IOException | DuckDbException e) {
            throw new SluiceException(
                    ErrorCode.STORAGE_UNAVAILABLE, "Cannot write " + destination + ": " + reason(e), e);
        }
    }

    private void write(Path path, DuckDb database, Progress progress, Cancellation cancellation) {
        try (DatabaseFile file = DatabaseFile.create(path, database, scanner, NaturalSql.PORTABLE, cancellation)) {
            for (int i = 0; i < tables.size(); i++) {
                ExportedTable table = tables.get(i);
                table.renamings().forEach(progress::note);
                DoubleConsumer share = progress.begin(String.format(
                        Locale.ROOT,
                        "[%d/%d] %s, %,d rows",
                        i + 1,
                        tables.size(),
                        table.name(),
                        table.snapshot().liveRows()));
                try {
                    file.add(table.layout(), table.snapshot(), share);
                } catch (SluiceException e) {
                    cancellation.check();
                    throw new SluiceException(
                            ErrorCode.TABLE_UNREADABLE,
                            "Table '" + table.name() + "' cannot be exported: " + reason(e) + " " + LEAVE_OUT,
                            e);
                }
            }
            file.finish();
        }
    }

    private static List<Reading> all(Catalog catalog) {
        Listing listing = catalog.list(Duration.ZERO);
        if (!listing.unidentified().isEmpty()) {
            throw new SluiceException(
                    ErrorCode.TABLE_UNREADABLE,
                    listing.unidentified().stream()
                            .map(table -> "  " + table.name() + ": " + table.reason())
                            .collect(Collectors.joining("\n", "These tables cannot be read:\n", "\n" + LEAVE_OUT)));
        }
        if (listing.tables().isEmpty()) {
            throw new SluiceException(ErrorCode.TABLE_NOT_FOUND, "The lake has no table to export. Check its path.");
        }
        return listing.tables();
    }

    /** Sorted, so that the order of the options does not decide which of two tables is renamed. */
    private static List<Reading> named(Catalog catalog, List<String> names) {
        SortedMap<String, Reading> tables = new TreeMap<>();
        for (String name : names) {
            Reading table = catalog.latest(name, Duration.ZERO);
            tables.put(table.name(), table);
        }
        return List.copyOf(tables.values());
    }

    /** What follows DuckDB's first line quotes the statement. */
    private static String reason(Exception failure) {
        return switch (failure) {
            case FileSystemException system when system.getReason() != null -> system.getReason();
            case AccessDeniedException _ -> "permission denied";
            case NoSuchFileException _ -> "its folder, container or bucket does not exist";
            case FileAlreadyExistsException _ -> "one of its folders is a file";
            case DuckDbException full
            when full.getMessage().contains("Out of Memory Error") ->
                "it needs more memory than limits.sql_memory allows; raise that";
            default -> String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        };
    }
}
