package io.sluice.lake.iceberg;

import io.sluice.duckdb.ScratchTable;
import io.sluice.duckdb.Sql;
import io.sluice.lake.ColumnBounds;
import io.sluice.lake.DataFile;
import io.sluice.lake.StoredField;
import io.sluice.lake.scan.Scan;
import io.sluice.model.Cancellation;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.LongVector;
import io.sluice.model.plan.Position;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows that equality deletes match, with one join of data and delete files for each set of key columns. */
final class EqualityDeletes {
    private record Target(LiveFile data, RoaringBitmap rows) {}

    private record Source(Entry entry, DataFile file) {}

    /** A global delete applies in every partition. */
    private record Kind(List<Integer> ids, boolean global) {}

    private final ParquetFiles parquet;
    private final Columns columns;
    private final Map<Kind, Join> joins = new HashMap<>();

    EqualityDeletes(ParquetFiles parquet, Columns columns) {
        this.parquet = parquet;
        this.columns = columns;
    }

    /** Asks for the rows of {@code data} that {@code deletes} match to be in {@code rows} once {@link #run} returns. */
    void request(LiveFile data, Stream<Entry> deletes, RoaringBitmap rows) {
        Target target = new Target(data, rows);
        deletes.forEach(delete -> joins.computeIfAbsent(
                        new Kind(
                                delete.equalityIds(), delete.partition().parts().isEmpty()),
                        Join::new)
                .add(target, delete));
    }

    void run() {
        joins.values().forEach(Join::run);
    }

    private final class Join {
        private final boolean global;
        private final List<StoredField> keys;
        private final List<List<Field>> paths;
        private final Map<Entry.Key, Target> targets = new HashMap<>();
        private final Map<Entry.Key, Entry> deletes = new HashMap<>();
        private final Map<Entry.Key, List<ColumnBounds>> bounds = new HashMap<>();
        private final Map<Partition, Integer> partitionNumbers = new HashMap<>();

        Join(Kind kind) {
            if (kind.ids().isEmpty()) {
                throw Failures.unreadable(
                        "The Iceberg table has equality deletes that name no column. Roll the table back.");
            }
            global = kind.global();
            keys = kind.ids().stream().map(columns::only).toList();
            paths = keys.stream().map(EqualityDeletes::pathToKey).toList();
        }

        void add(Target target, Entry delete) {
            Entry.Key data = target.data().entry().key();
            if (targets.containsKey(data) && deletes.containsKey(delete.key())) {
                return;
            }
            List<ColumnBounds> held = bounds.computeIfAbsent(
                    data,
                    _ -> paths.stream()
                            .map(target.data().file().statistics()::of)
                            .toList());
            List<ColumnBounds> doomed = bounds.computeIfAbsent(
                    delete.key(), _ -> paths.stream().map(delete.metrics()::of).toList());
            if (IntStream.range(0, keys.size()).allMatch(i -> overlap(held.get(i), doomed.get(i)))) {
                targets.put(data, target);
                deletes.put(delete.key(), delete);
            }
        }

        void run() {
            if (targets.isEmpty()) {
                return;
            }
            List<Target> data = targets.values().stream()
                    .sorted(Comparator.comparing(target -> target.data().file().path()))
                    .toList();
            List<Source> sources =
                    parquet
                            .parallel()
                            .map(deletes.values(), delete -> new Source(delete, parquet.deletes(delete)))
                            .stream()
                            .sorted(Comparator.comparing(source -> source.file().path()))
                            .toList();
            List<Entry> sourceEntries = sources.stream().map(Source::entry).toList();
            List<Entry> dataEntries =
                    data.stream().map(target -> target.data().entry()).toList();
            Consumer<Batch> delete = batch -> {
                for (long position : ((LongVector) batch.columns().getFirst()).values()) {
                    data.get(Position.file(position)).rows().add((int) Position.row(position));
                }
            };
            try (ScratchTable doomed = new ScratchTable(parquet.duckDb(), new Cancellation())) {
                parquet.scan(
                        keys,
                        sources.stream().map(Source::file).toList(),
                        scan -> doomed.add(keyed(scan, sourceEntries)));
                parquet.scan(
                        keys,
                        data.stream()
                                .map(target -> withKeyConstants(target.data()))
                                .toList(),
                        held -> parquet.query(
                                sql(keyed(held, dataEntries), doomed.sql()), List.of(Primitive.INT64), delete));
            }
        }

        /** Only the newest delete of a key matters, so a row joins with at most one however often its key was deleted. */
        private String sql(String held, String doomed) {
            List<String> names = Stream.concat(
                            Stream.of("part"), IntStream.range(0, keys.size()).mapToObj(i -> "k" + i))
                    .toList();
            return "SELECT held.pos FROM (" + held + ") held JOIN (SELECT " + String.join(", ", names)
                    + ", max(seq) AS seq FROM (" + doomed + ") GROUP BY ALL) doomed ON "
                    + names.stream()
                            .map(name -> "held." + name + " IS NOT DISTINCT FROM doomed." + name)
                            .collect(Collectors.joining(" AND "))
                    + " WHERE held.seq < doomed.seq";
        }

        /** Each row's keys, with the partition and the sequence number of its file. */
        private String keyed(Scan scan, List<Entry> files) {
            StringJoiner select = new StringJoiner(", ", "SELECT pos, ", " FROM (" + scan.sql() + ")");
            select.add(perFile(files, Entry::sequence) + " AS seq");
            select.add(perFile(
                            files,
                            file -> global
                                    ? 0
                                    : partitionNumbers.computeIfAbsent(file.partition(), _ -> partitionNumbers.size()))
                    + " AS part");
            for (int i = 0; i < keys.size(); i++) {
                select.add(Sql.column(i)
                        + ("." + Sql.member(0)).repeat(paths.get(i).size() - 1) + " AS k" + i);
            }
            return select.toString();
        }

        /** A key may be a partition column that the snapshot's schema has lost, or has in a narrower type. */
        private DataFile withKeyConstants(LiveFile data) {
            Map<String, DataType> types = paths.stream()
                    .filter(path -> path.size() == 1)
                    .collect(Collectors.toMap(
                            path -> path.getFirst().id(),
                            path -> path.getFirst().type()));
            DataFile file = data.file();
            return new DataFile(
                    file.path(),
                    file.identity(),
                    file.size(),
                    file.rows(),
                    data.entry().partition().constants(types),
                    file.statistics(),
                    new RoaringBitmap(),
                    file.content());
        }
    }

    private static String perFile(List<Entry> files, ToLongFunction<Entry> number) {
        return files.stream()
                        .map(file -> Long.toString(number.applyAsLong(file)))
                        .collect(Collectors.joining(",", "([", "]::BIGINT[])"))
                + "[(pos >> " + Position.ROW_BITS + ") + 1]";
    }

    /** The fields from a column of {@link Columns#only} down to the key in it. */
    private static List<Field> pathToKey(StoredField column) {
        OptionalInt id = OptionalInt.of(Integer.parseInt(column.field().id()));
        List<Field> path = new ArrayList<>(List.of(column.field()));
        for (StoredField step = column;
                !step.parquetId().equals(id);
                step = step.children().getFirst()) {
            if (!(step.field().type() instanceof StructType)) {
                throw Failures.unsupported("equality deletes on a field inside a list or a map", "Compact the table.");
            }
            path.add(step.children().getFirst().field());
        }
        return path;
    }

    private static boolean overlap(ColumnBounds a, ColumnBounds b) {
        return (a.mayHaveNulls() && b.mayHaveNulls())
                || (a.mayHaveValues() && b.mayHaveValues() && !below(a, b) && !below(b, a));
    }

    private static boolean below(ColumnBounds a, ColumnBounds b) {
        return a.max() != null && b.min() != null && a.max().compareTo(b.min()) < 0;
    }
}
