package io.sluice.engine.pool;

import io.sluice.duckdb.Sql;
import io.sluice.lake.DataFile;
import io.sluice.lake.Snapshot;
import io.sluice.model.Fingerprint;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.StructType;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.roaringbitmap.RoaringBitmap;

/**
 * What a copy holds: some columns of the rows that were live in some files. It is kept in the cache beside the copy.
 *
 * @param key the copy's in the cache
 * @param columns as {@link #keyOf} names them
 * @param files in the order of the ordinals in the copy's positions
 */
record Contents(Fingerprint key, List<String> columns, List<HeldFile> files) {
    /** A {@link DataFile#identity()}, and the rows of that file that the copy lacks. */
    record HeldFile(Fingerprint identity, RoaringBitmap deleted) {}

    static Contents of(Fingerprint table, Snapshot snapshot, List<Field> columns) {
        List<String> keys = columns.stream().map(Contents::keyOf).toList();
        return new Contents(
                table.with(snapshot.fingerprint().toString()).with(keys.toArray(String[]::new)),
                keys,
                snapshot.files().stream()
                        .map(file -> new HeldFile(file.identity(), file.deleted()))
                        .toList());
    }

    /** Equal for columns that have the same values and SQL type in any one file, whatever they are called. */
    static String keyOf(Field column) {
        return Fingerprint.of(column.id(), describe(column.type())).toString();
    }

    private static String describe(DataType type) {
        return switch (type) {
            case StructType struct ->
                struct.fields().stream()
                        .map(member -> Sql.identifier(member.name()) + keyOf(member))
                        .collect(Collectors.joining(",", "struct<", ">"));
            case MapType map -> "map<" + describe(map.key()) + "," + describe(map.value()) + ">";
            case ListType list -> "list<" + describe(list.element()) + ">";
            default -> type.toString();
        };
    }

    void write(Path path) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(path)))) {
            write(key, out);
            out.writeInt(columns.size());
            for (String column : columns) {
                out.writeUTF(column);
            }
            out.writeInt(files.size());
            for (HeldFile file : files) {
                write(file.identity(), out);
                file.deleted().serialize(out);
            }
        }
    }

    static Contents read(Path path) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
            Fingerprint key = new Fingerprint(in.readLong(), in.readLong());
            List<String> columns = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                columns.add(in.readUTF());
            }
            List<HeldFile> files = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                Fingerprint identity = new Fingerprint(in.readLong(), in.readLong());
                RoaringBitmap deleted = new RoaringBitmap();
                deleted.deserialize(in);
                files.add(new HeldFile(identity, deleted));
            }
            return new Contents(key, columns, files);
        }
    }

    private static void write(Fingerprint fingerprint, DataOutputStream out) throws IOException {
        out.writeLong(fingerprint.high());
        out.writeLong(fingerprint.low());
    }
}
