package io.sluice.lake.iceberg;

import io.sluice.lake.DataFile;
import io.sluice.lake.StoredField;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.plan.Position;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.types.Types;
import org.roaringbitmap.RoaringBitmap;

/** Reads deletion vectors and position delete files, each at most once, into the row numbers of data files. */
final class PositionDeletes {
    private static final List<StoredField> COLUMNS = List.of(
            column(MetadataColumns.DELETE_FILE_PATH, Primitive.STRING),
            column(MetadataColumns.DELETE_FILE_POS, Primitive.INT64));

    private record Target(long sequence, RoaringBitmap rows) {}

    private record Source(long sequence, DataFile file) {}

    private record Vector(DeleteFile file, RoaringBitmap rows) {}

    private final ParquetFiles parquet;
    private final List<Vector> vectors = new ArrayList<>();
    private final Map<Value, Target> targets = new HashMap<>();
    private final Map<Entry.Key, Entry> deleteFiles = new HashMap<>();

    PositionDeletes(ParquetFiles parquet) {
        this.parquet = parquet;
    }

    /** Asks for the rows of {@code data} that {@code deletes} name to be in {@code rows} once {@link #run} returns. */
    void request(Entry data, List<Entry> deletes, RoaringBitmap rows) {
        for (Entry delete : deletes) {
            if (delete.vector() != null) {
                vectors.add(new Vector(delete.vector(), rows));
            } else {
                targets.put(Value.of(data.key().location()), new Target(data.sequence(), rows));
                deleteFiles.put(delete.key(), delete);
            }
        }
    }

    void run() {
        parquet.parallel().forEach(vectors, vector -> {
            PositionDeleteIndex positions = readVector(vector.file());
            synchronized (vector.rows()) {
                positions.forEach(position -> add(vector.rows(), position));
            }
        });
        if (deleteFiles.isEmpty()) {
            return;
        }
        List<Source> sources = parquet
                .parallel()
                .map(deleteFiles.values(), delete -> new Source(delete.sequence(), parquet.deletes(delete)))
                .stream()
                .sorted(Comparator.comparing(source -> source.file().path()))
                .toList();
        parquet.scan(
                COLUMNS,
                sources.stream().map(Source::file).toList(),
                scan -> parquet.query(
                        scan.sql(),
                        List.of(Primitive.STRING, Primitive.INT64, Primitive.INT64),
                        batch -> apply(batch, sources)));
    }

    private void apply(Batch batch, List<Source> sources) {
        BytesVector paths = (BytesVector) batch.columns().getFirst();
        LongVector positions = (LongVector) batch.columns().get(1);
        long[] origins = ((LongVector) batch.columns().get(2)).values();
        Target target = null;
        for (int row = 0; row < batch.rows(); row++) {
            Source source = sources.get(Position.file(origins[row]));
            if (paths.isNull(row) || positions.isNull(row)) {
                throw Failures.unreadable(
                        "The Iceberg delete file " + source.file().path()
                                + " has a row without a file_path or a pos. Restore the file, or roll the table back.");
            }
            if (row == 0 || !repeatsPrevious(paths, row)) {
                target = targets.get(paths.value(row));
            }
            if (target != null && target.sequence() <= source.sequence()) {
                add(target.rows(), positions.values()[row]);
            }
        }
    }

    private PositionDeleteIndex readVector(DeleteFile vector) {
        String path = parquet.files().resolve(vector.location());
        return Failures.parsing(path, () -> {
            byte[] bytes = TableFiles.read(
                    parquet.files().store(),
                    path,
                    vector.contentOffset(),
                    Math.toIntExact(vector.contentSizeInBytes()));
            return PositionDeleteIndex.deserialize(bytes, vector);
        });
    }

    private static boolean repeatsPrevious(BytesVector texts, int row) {
        int[] at = texts.offsets();
        return Arrays.equals(texts.data(), at[row - 1], at[row], texts.data(), at[row], at[row + 1]);
    }

    /** A position that no file can have deletes nothing. */
    private static void add(RoaringBitmap rows, long position) {
        if (position >= 0 && position <= Integer.MAX_VALUE) {
            rows.add((int) position);
        }
    }

    private static StoredField column(Types.NestedField field, DataType type) {
        return new StoredField(
                new Field(field.name(), type),
                OptionalInt.of(field.fieldId()),
                List.of(field.name()),
                Optional.empty(),
                List.of());
    }
}
