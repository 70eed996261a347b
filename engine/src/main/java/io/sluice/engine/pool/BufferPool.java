package io.sluice.engine.pool;

import io.sluice.duckdb.ConditionSql;
import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.NaturalSql;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.scan.FileSkipping;
import io.sluice.lake.scan.Scan;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.type.Field;
import io.sluice.storage.DiskCache;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives users' SQL its tables. Safe for concurrent use. */
public final class BufferPool implements AutoCloseable {
    private final DuckDb database;
    private final Scanner scanner;

    /** Opens nothing yet. {@code shared} is the database that {@code scanner} writes SQL for. */
    public BufferPool(DuckDb shared, Scanner scanner, DiskCache cache, long memoryBytes) {
        List<Path> folders = new ArrayList<>(scanner.localFolders());
        folders.add(cache.folder());
        this.database = shared.confinedSibling(memoryBytes, folders);
        this.scanner = scanner;
    }

    /** Where users' SQL runs, under a memory limit of its own. */
    public DuckDb database() {
        return database;
    }

    /**
     * Blocks.
     *
     * @param rows passed by exactly the rows given; it may read any column
     * @param wanted rows that fail it may be left out, so that files can be skipped
     */
    public TableScan open(
            Snapshot snapshot, List<Field> columns, Condition rows, Condition wanted, Cancellation cancellation) {
        Set<Field> read = new LinkedHashSet<>(columns);
        read.addAll(Conditions.columns(rows));
        List<Field> fields = List.copyOf(read);
        List<FileSlice> slices = IntStream.range(0, snapshot.files().size())
                .filter(i -> FileSkipping.mayMatch(snapshot.files().get(i), Conditions.and(List.of(rows, wanted))))
                .mapToObj(i -> new FileSlice(i, 0, snapshot.files().get(i).rows()))
                .toList();
        Scan scan = scanner.open(snapshot, fields, slices, false, cancellation);
        String passed = "SELECT * FROM (" + scan.sql() + ") WHERE " + ConditionSql.of(rows, fields);
        String sql = columns.isEmpty()
                ? "SELECT true AS c0 FROM (" + passed + ")"
                : NaturalSql.EMBEDDED.select(columns, passed);
        return new TableScan() {
            @Override
            public String sql() {
                return sql;
            }

            @Override
            public Optional<SluiceException> explain(DuckDbException failure) {
                return scan.explain(failure);
            }

            @Override
            public void close() {
                scan.close();
            }
        };
    }

    /** The builds that are queued or running. */
    public int building() {
        return 0;
    }

    @Override
    public void close() {
        database.close();
    }
}
