package io.sluice.lake.delta;

import static java.util.Objects.requireNonNull;

import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.checkpoints.CheckpointInstance;
import io.delta.kernel.internal.checkpoints.Checkpointer;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.FileStatus;
import io.sluice.model.SluiceException;
import io.sluice.storage.ObjectInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One complete checkpoint (classic, multi-part or v2 with its sidecars), read by Kernel. */
record Checkpoint(TableFolder table, long version, List<ObjectInfo> files) {
    private static final ArrayType TEXTS = new ArrayType(StringType.STRING, true);

    static Optional<Checkpoint> newest(TableFolder table, List<ObjectInfo> files, long upTo) {
        Map<String, ObjectInfo> byPath = new HashMap<>();
        files.forEach(file -> byPath.put(StoreFileIO.LOG + "/" + file.name(), file));
        List<CheckpointInstance> candidates = byPath.keySet().stream()
                .map(CheckpointInstance::new)
                .filter(candidate -> candidate.version <= upTo)
                .toList();
        var log = new io.delta.kernel.internal.fs.Path(StoreFileIO.LOG);
        return Checkpointer.getLatestCompleteCheckpointFromList(candidates, CheckpointInstance.MAX_VALUE)
                .map(chosen -> new Checkpoint(
                        table,
                        chosen.version,
                        chosen.getCorrespondingFiles(log).stream()
                                .map(path -> requireNonNull(byPath.get(path.toString())))
                                .toList()));
    }

    /** Gives {@code sink} the protocol, the metadata and the live files. */
    void read(Consumer<Action> sink) throws IOException {
        table.store().prefetch(files);
        List<Metadata> metadata = new ArrayList<>();
        Map<String, Action.Add> withoutStats = new HashMap<>();
        try {
            rows(
                    actionSchema(),
                    row -> Action.read(row, action -> {
                        if (action instanceof Action.Add add && add.stats().isEmpty()) {
                            withoutStats.put(add.path(), add);
                            return;
                        }
                        if (action instanceof Metadata found) {
                            metadata.add(found);
                        }
                        sink.accept(action);
                    }));
        } catch (SluiceException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            DeltaErrors.rethrowStorageFailure(e);
            throw DeltaErrors.damaged("its checkpoint " + files.getFirst().name() + " is not valid", e);
        }
        if (!withoutStats.isEmpty() && !metadata.isEmpty()) {
            addStructStats(metadata.getFirst(), withoutStats);
        }
        withoutStats.values().forEach(sink);
    }

    /** A checkpoint may hold statistics as a struct alone. Its type follows from the metadata, so it is a second pass. */
    private void addStructStats(Metadata metadata, Map<String, Action.Add> adds) throws IOException {
        try {
            StructType add = new StructType()
                    .add("path", StringType.STRING)
                    .add("stats_parsed", CheckpointRows.statsSchema(DeltaSchema.of(metadata)));
            rows(new StructType().add("add", add), row -> {
                LogObject file = row.object("add");
                file.findObject("stats_parsed")
                        .ifPresent(stats -> adds.computeIfPresent(
                                file.text("path"), (path, bare) -> bare.withStats(CheckpointRows.toJson(stats))));
            });
        } catch (IOException | RuntimeException e) {
            // Statistics are optional: those of a type that Kernel cannot read stay unknown.
            DeltaErrors.rethrowStorageFailure(e);
        }
    }

    private void rows(StructType schema, Consumer<LogObject> sink) throws IOException {
        Map<String, ObjectInfo> known = new HashMap<>();
        files.forEach(file -> known.put(file.path(), file));
        // The factory method is overloaded on a Hadoop type, which is not on the compile path.
        Engine engine = new DefaultEngine(
                new StoreFileIO(table.store(), path -> table.child(StoreFileIO.inTable(path)), known)) {};
        List<FileStatus> parts = files.stream()
                .map(file -> StoreFileIO.status(StoreFileIO.LOG + "/" + file.name(), file))
                .toList();
        try (ActionsIterator batches = new ActionsIterator(engine, parts, schema, Optional.empty())) {
            while (batches.hasNext()) {
                ColumnarBatch batch = batches.next().getColumnarBatch();
                for (int row = 0; row < batch.getSize(); row++) {
                    sink.accept(CheckpointRows.read(batch, row));
                }
            }
        }
    }

    /** Asks for no more than is used, and all of it as nullable, since writers differ in the rest. */
    private static StructType actionSchema() {
        MapType settings = new MapType(StringType.STRING, StringType.STRING, true);
        StructType add = new StructType()
                .add("path", StringType.STRING)
                .add("partitionValues", settings)
                .add("size", LongType.LONG)
                .add("modificationTime", LongType.LONG)
                .add("stats", StringType.STRING)
                .add(AddFile.FULL_SCHEMA.get("deletionVector"));
        StructType metadata = new StructType()
                .add("id", StringType.STRING)
                .add("format", new StructType().add("provider", StringType.STRING))
                .add("schemaString", StringType.STRING)
                .add("partitionColumns", TEXTS)
                .add("createdTime", LongType.LONG)
                .add("configuration", settings);
        StructType protocol =
                new StructType().add("minReaderVersion", IntegerType.INTEGER).add("readerFeatures", TEXTS);
        return new StructType().add("add", add).add("metaData", metadata).add("protocol", protocol);
    }
}
