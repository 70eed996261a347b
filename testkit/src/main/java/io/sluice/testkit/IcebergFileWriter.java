package io.sluice.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.FileWriter;
import org.apache.iceberg.io.OutputFile;

/** Writes a table's data and delete files, under names that sort in the order of writing. It commits nothing. */
final class IcebergFileWriter {
    private final Table table;
    private int written;

    IcebergFileWriter(Table table) {
        this.table = table;
    }

    String nextLocation(String suffix) {
        return String.format(Locale.ROOT, "%s/data/%06d%s", table.location(), written++, suffix);
    }

    /** One file for each partition that the rows fall in. */
    List<DataFile> data(List<List<Object>> rows) {
        Schema schema = table.schema();
        Map<PartitionKey, List<Record>> partitions = new LinkedHashMap<>();
        PartitionKey key = new PartitionKey(table.spec(), schema);
        for (List<Object> row : rows) {
            Record record = IcebergRecords.record(schema.asStruct(), row);
            key.partition(new InternalRecordWrapper(schema.asStruct()).wrap(record));
            partitions.computeIfAbsent(key.copy(), _ -> new ArrayList<>()).add(record);
        }
        List<DataFile> files = new ArrayList<>();
        partitions.forEach((partition, records) -> {
            var writer = factory().build().newDataWriter(next(".parquet"), table.spec(), partition);
            files.addAll(write(writer, records).dataFiles());
        });
        return files;
    }

    /** One file of position deletes for data files that share a partition. */
    List<DeleteFile> positionDeletes(List<DataFile> files, Map<String, List<Long>> positions) {
        DataFile first = files.getFirst();
        var writer =
                factory().build().newPositionDeleteWriter(next("-positions.parquet"), spec(first), first.partition());
        List<PositionDelete<Record>> deletes = new ArrayList<>();
        for (DataFile file : files) {
            for (long position : positions.getOrDefault(file.location(), List.of())) {
                deletes.add(PositionDelete.<Record>create().set(file.location(), position));
            }
        }
        return write(writer, deletes).deleteFiles();
    }

    /** One Puffin file with a deletion vector for each data file. */
    List<DeleteFile> deletionVectors(List<DataFile> files, Map<String, List<Long>> positions) {
        Supplier<OutputFile> output = () -> table.io().newOutputFile(nextLocation("-vectors.puffin"));
        BaseDVFileWriter writer = new BaseDVFileWriter(output, location -> null);
        try (writer) {
            for (DataFile file : files) {
                for (long position : positions.getOrDefault(file.location(), List.of())) {
                    writer.delete(file.location(), position, spec(file), file.partition());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.result().deleteFiles();
    }

    /** One file of equality deletes in the partition of {@code neighbour}. */
    List<DeleteFile> equalityDeletes(DataFile neighbour, List<String> columns, List<List<Object>> keys) {
        Schema schema = new Schema(columns.stream()
                .flatMap(column -> table.schema().select(column).columns().stream())
                .toList());
        var writer = factory()
                .equalityDeleteRowSchema(schema)
                .equalityFieldIds(columns.stream()
                        .mapToInt(column -> schema.findField(column).fieldId())
                        .toArray())
                .build()
                .newEqualityDeleteWriter(next("-equalities.parquet"), spec(neighbour), neighbour.partition());
        return write(
                        writer,
                        keys.stream()
                                .map(key -> IcebergRecords.record(schema.asStruct(), key))
                                .toList())
                .deleteFiles();
    }

    private PartitionSpec spec(DataFile file) {
        return requireNonNull(table.specs().get(file.specId()));
    }

    private GenericFileWriterFactory.Builder factory() {
        return new GenericFileWriterFactory.Builder(table)
                .dataFileFormat(FileFormat.PARQUET)
                .deleteFileFormat(FileFormat.PARQUET);
    }

    private EncryptedOutputFile next(String suffix) {
        return EncryptedFiles.plainAsEncryptedOutput(table.io().newOutputFile(nextLocation(suffix)));
    }

    private static <T, R> R write(FileWriter<T, R> writer, List<T> rows) {
        try (writer) {
            writer.write(rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.result();
    }
}
