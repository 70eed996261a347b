package io.sluice.lake.iceberg;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.Rows;
import io.sluice.lake.ColumnBounds;
import io.sluice.lake.DataFile;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.StoredField;
import io.sluice.lake.TableFormat;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scan;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.plan.Condition;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.Parallel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Describes a table's Parquet files to the rest of Sluice, and queries them. */
record ParquetFiles(TableFiles files, Footers footers, Scanner scanner, DuckDb duckDb) {

    /** A data file, with no rows deleted. One that is missing, or was not looked for, is described as its manifest has it. */
    DataFile data(Entry entry, Optional<ObjectInfo> stored, Map<String, DataType> columnTypes, String nameMapping) {
        String path = files.resolve(entry.key().location());
        Fingerprint identity = identity(
                path,
                stored.map(ParquetFiles::stamp).orElse(entry.size() + " " + entry.rows() + " " + entry.sequence()),
                entry.partition().parts() + nameMapping);
        long size = stored.map(ObjectInfo::size).orElse(entry.size());
        DataFile.Content content = DataFile.Content.of(files.store(), path, size);
        long rows = entry.rows() < 0 ? footers.read(path, identity, content).rows() : entry.rows();
        if (rows > Integer.MAX_VALUE) {
            throw Failures.unsupported("a file of more than 2^31 rows, " + path, "Split the file.");
        }
        return new DataFile(
                path,
                identity,
                size,
                rows,
                entry.partition().constants(columnTypes),
                statistics(entry.partition(), entry.metrics(), !nameMapping.isEmpty()),
                new RoaringBitmap(),
                content);
    }

    /** A delete file, to be read like a data file. */
    DataFile deletes(Entry entry) {
        String path = files.resolve(entry.key().location());
        ObjectInfo stored = files.stat(path).orElseThrow(() -> new Failures.MissingFile(path));
        Fingerprint identity = identity(path, stamp(stored), "");
        DataFile.Content content = DataFile.Content.of(files.store(), path, stored.size());
        return new DataFile(
                path,
                identity,
                stored.size(),
                footers.read(path, identity, content).rows(),
                Map.of(),
                DataFile.Statistics.NONE,
                new RoaringBitmap(),
                content);
    }

    /** Scans all rows, window by window, of files that are sorted by path, so that a row's {@link Position} gives its file's place in the list. */
    void scan(List<StoredField> columns, List<DataFile> sorted, Consumer<Scan> reader) {
        // The state tells this selection of files from every other, in case the scanner keeps anything per snapshot.
        String state = Fingerprint.of(
                        sorted.stream().map(file -> file.identity().toString()).toList())
                + columns.toString();
        Snapshot selection = new Snapshot(TableFormat.ICEBERG, files.tableId(), 0, state, columns, sorted);
        List<FileSlice> slices = IntStream.range(0, sorted.size())
                .mapToObj(i -> new FileSlice(i, 0, sorted.get(i).rows()))
                .toList();
        List<Field> fields = selection.schema().fields();
        for (List<FileSlice> window :
                scanner.windows(selection, fields, slices, Condition.ALWAYS, Scanner.Extent.ALL, new Cancellation())) {
            try (Scan scan = scanner.open(selection, fields, window, true)) {
                try {
                    reader.accept(scan);
                } catch (DuckDbException e) {
                    throw scan.explain(e)
                            .orElseGet(() -> new SluiceException(
                                    ErrorCode.TABLE_UNREADABLE,
                                    "The Iceberg table's delete files could not be applied. Compact the table.",
                                    e));
                }
            }
        }
    }

    /** Hands the result of a query, which a reader of {@link #scan} makes, to {@code consumer}. */
    void query(String sql, List<DataType> types, Consumer<Batch> consumer) {
        try (Rows rows = duckDb.query(sql, types, new Cancellation())) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                consumer.accept(batch);
            }
        }
    }

    Parallel parallel() {
        return Parallel.of(files.store());
    }

    private Fingerprint identity(String path, String stamp, String interpretation) {
        return Fingerprint.of(files.tableId(), path, stamp, interpretation);
    }

    private static String stamp(ObjectInfo file) {
        return file.size() + " " + file.version();
    }

    private static DataFile.Statistics statistics(Partition partition, Metrics metrics, boolean hasImportedFiles) {
        return path -> {
            Field field = path.getLast();
            Optional<ColumnBounds> exact = path.size() == 1 ? partition.exactBounds(field) : Optional.empty();
            return exact.orElseGet(() -> {
                ColumnBounds recorded = metrics.of(path);
                // Importing a file copies its bounds into the manifest without converting milliseconds or nanoseconds.
                if (hasImportedFiles && hasTimeUnit(field.type())) {
                    recorded = new ColumnBounds(null, null, recorded.mayHaveNulls(), recorded.mayHaveValues());
                }
                return recorded.min() == null ? partition.timeBounds(field).orElse(recorded) : recorded;
            });
        };
    }

    private static boolean hasTimeUnit(DataType type) {
        return type instanceof Primitive primitive
                && switch (primitive) {
                    case TIME, TIME_NS, TIMESTAMP, TIMESTAMP_NS, TIMESTAMP_NTZ, TIMESTAMP_NTZ_NS -> true;
                    default -> false;
                };
    }
}
