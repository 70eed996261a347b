package io.sluice.testkit;

import io.sluice.model.type.DataType;
import io.sluice.model.type.StructType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.TypeUtil;

/** Writes a real Iceberg table with Iceberg's own library. Each change is one commit. */
public final class IcebergFixture {
    private final Table table;
    private final IcebergFileWriter writer;

    private IcebergFixture(Table table) {
        this.table = table;
        this.writer = new IcebergFileWriter(table);
    }

    /** An empty, unpartitioned table of format version 2. */
    public static IcebergFixture create(Path folder, StructType schema) {
        return create(folder, schema, 2);
    }

    /** An empty table, partitioned by the values of the columns named. */
    public static IcebergFixture create(Path folder, StructType schema, int formatVersion, String... partitionColumns) {
        Schema columns = new Schema(
                IcebergRecords.type(schema, new AtomicInteger()).asStructType().fields());
        PartitionSpec.Builder spec = PartitionSpec.builderFor(columns);
        Arrays.stream(partitionColumns).forEach(spec::identity);
        Map<String, String> properties = Map.of(
                TableProperties.FORMAT_VERSION,
                Integer.toString(formatVersion),
                TableProperties.PARQUET_COMPRESSION,
                "snappy");
        Path location = folder.toAbsolutePath();
        IcebergFolder operations = new IcebergFolder(location);
        operations.commit(null, TableMetadata.newTableMetadata(columns, spec.build(), location.toString(), properties));
        return new IcebergFixture(new BaseTable(operations, "fixture", report -> {}));
    }

    /** The table itself, for changes that have no method here. */
    public Table table() {
        return table;
    }

    /** The current snapshot's id. */
    public long version() {
        return table.currentSnapshot().snapshotId();
    }

    /** The live rows as Iceberg's own reader gives them, by file path and position. */
    public List<List<Object>> rows() {
        return liveRows().stream().map(LiveRow::values).toList();
    }

    /** Adds one file for each partition that the rows fall in. */
    public IcebergFixture append(List<List<Object>> rows) {
        AppendFiles append = table.newFastAppend();
        writer.data(rows).forEach(append::appendFile);
        append.commit();
        return this;
    }

    /** Copies a Parquet file into an unpartitioned table, which gets a name mapping since the file may lack field ids. */
    public IcebergFixture addFile(Path parquet) {
        NameMapping mapping = MappingUtil.create(table.schema());
        if (!table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
            table.updateProperties()
                    .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(mapping))
                    .commit();
        }
        Path copy = Path.of(writer.nextLocation(".parquet"));
        try {
            Files.createDirectories(copy.getParent());
            Files.copy(parquet, copy);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        InputFile input = table.io().newInputFile(copy.toString());
        table.newFastAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withInputFile(input)
                        .withFormat(FileFormat.PARQUET)
                        .withMetrics(ParquetUtil.fileMetrics(input, MetricsConfig.forTable(table), mapping))
                        .build())
                .commit();
        return this;
    }

    /** Deletes rows by position: with position delete files in format version 2, and deletion vectors in 3. */
    public IcebergFixture delete(Predicate<List<Object>> doomed) {
        List<LiveRow> live = liveRows();
        Map<String, List<Long>> positions = positions(live.stream().filter(row -> doomed.test(row.values())));
        List<FileScanTask> tasks = tasks().stream()
                .filter(task -> positions.containsKey(task.file().location()))
                .toList();
        RowDelta delta = table.newRowDelta().validateFromSnapshot(version());
        if (TableUtil.formatVersion(table) < 3) {
            byPartition(tasks)
                    .forEach(files -> writer.positionDeletes(files, positions).forEach(delta::addDeletes));
        } else {
            // A data file has one vector, so the new one repeats what was deleted before.
            Map<String, List<Long>> kept = positions(live.stream().filter(row -> !doomed.test(row.values())));
            for (FileScanTask task : tasks) {
                DataFile file = task.file();
                Set<Long> survivors = Set.copyOf(kept.getOrDefault(file.location(), List.of()));
                positions.put(
                        file.location(),
                        LongStream.range(0, file.recordCount())
                                .boxed()
                                .filter(row -> !survivors.contains(row))
                                .toList());
                task.deletes().stream()
                        .filter(old -> old.format() == FileFormat.PUFFIN)
                        .forEach(delta::removeDeletes);
            }
            writer.deletionVectors(tasks.stream().map(FileScanTask::file).toList(), positions)
                    .forEach(delta::addDeletes);
        }
        delta.commit();
        return this;
    }

    /**
     * Writes equality deletes, into every partition, for the rows whose columns equal one of the keys. A column may be
     * a path such as {@code address.city}; its value in a key is then a struct that holds only that member.
     */
    public IcebergFixture deleteEqual(List<String> columns, List<List<Object>> keys) {
        RowDelta delta = table.newRowDelta();
        byPartition(tasks())
                .forEach(files ->
                        writer.equalityDeletes(files.getFirst(), columns, keys).forEach(delta::addDeletes));
        delta.commit();
        return this;
    }

    /** Rewrites the live rows into one file for each partition. */
    public IcebergFixture compact() {
        RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(version());
        for (FileScanTask task : tasks()) {
            rewrite.deleteFile(task.file());
            for (DeleteFile deletes : task.deletes()) {
                rewrite.deleteFile(deletes);
            }
        }
        writer.data(rows()).forEach(rewrite::addFile);
        rewrite.commit();
        return this;
    }

    public IcebergFixture addColumn(String name, DataType type) {
        table.updateSchema()
                .addColumn(null, name, IcebergRecords.type(type, new AtomicInteger()))
                .commit();
        return this;
    }

    public IcebergFixture renameColumn(String name, String newName) {
        table.updateSchema().renameColumn(name, newName).commit();
        return this;
    }

    public IcebergFixture widenColumn(String name, DataType type) {
        table.updateSchema()
                .updateColumn(
                        name, IcebergRecords.type(type, new AtomicInteger()).asPrimitiveType())
                .commit();
        return this;
    }

    public IcebergFixture dropColumn(String name) {
        table.updateSchema().deleteColumn(name).commit();
        return this;
    }

    /** Forgets every snapshot but the current one, and deletes the files that only they used. */
    public IcebergFixture expireSnapshots() {
        table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
        return this;
    }

    private record LiveRow(String file, long position, List<Object> values) {}

    private List<LiveRow> liveRows() {
        int width = table.schema().columns().size();
        Schema located =
                TypeUtil.join(table.schema(), new Schema(MetadataColumns.FILE_PATH, MetadataColumns.ROW_POSITION));
        return drain(IcebergGenerics.read(table).project(located).build()).stream()
                .map(IcebergRecords::row)
                .map(row -> new LiveRow(row.get(width).toString(), (Long) row.get(width + 1), row.subList(0, width)))
                .sorted(Comparator.comparing(LiveRow::file))
                .toList();
    }

    private List<FileScanTask> tasks() {
        return drain(table.newScan().planFiles()).stream()
                .sorted(Comparator.comparing(task -> task.file().location()))
                .toList();
    }

    private static Map<String, List<Long>> positions(Stream<LiveRow> rows) {
        return rows.collect(Collectors.groupingBy(
                LiveRow::file, HashMap::new, Collectors.mapping(LiveRow::position, Collectors.toList())));
    }

    private static Collection<List<DataFile>> byPartition(List<FileScanTask> tasks) {
        return tasks.stream()
                .map(FileScanTask::file)
                .collect(Collectors.groupingBy(
                        file -> List.of(file.specId(), file.partition()), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private static <T> List<T> drain(CloseableIterable<T> items) {
        try (items) {
            List<T> all = new ArrayList<>();
            items.forEach(all::add);
            return all;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
