package io.sluice.lake.delta;

import io.sluice.storage.ObjectInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The log's commits and checkpoints at one moment, by version. All else is left out: {@code _last_checkpoint} is a hint
 * that can be stale, and log compaction files, which only repeat commits, have been written with unreconciled actions.
 */
record LogListing(TableFolder table, NavigableMap<Long, ObjectInfo> commits, List<ObjectInfo> checkpointFiles) {
    private static final Pattern NAME = Pattern.compile(
            "(00\\d{18})\\.(?:(json)|checkpoint(?:\\.\\d{10}\\.\\d{10})?\\.parquet|checkpoint\\.[\\w-]+\\.(?:json|parquet))");

    static LogListing of(TableFolder table, List<ObjectInfo> files) {
        NavigableMap<Long, ObjectInfo> commits = new TreeMap<>();
        List<ObjectInfo> checkpointFiles = new ArrayList<>();
        for (ObjectInfo file : files) {
            Matcher name = NAME.matcher(file.name());
            if (!name.matches()) {
                continue;
            }
            if (name.group(2) != null) {
                commits.put(Long.parseUnsignedLong(name.group(1)), file);
            } else if (file.size() > 0) { // an empty checkpoint is one whose writer failed
                checkpointFiles.add(file);
            }
        }
        return new LogListing(table, commits, checkpointFiles);
    }

    long latestVersion() {
        if (!checkpointFiles.isEmpty()) {
            long checkpointed = Long.parseLong(checkpointFiles.getLast().name(), 0, DeltaLog.VERSION_DIGITS, 10);
            if (commits.ceilingKey(checkpointed) == null) {
                throw DeltaErrors.damaged(
                        "its log has a checkpoint of version " + checkpointed + " but not the commit", null);
            }
        }
        if (commits.isEmpty()) {
            throw DeltaErrors.unreadable("The Delta table's log has no commits. Write to the table first.");
        }
        return commits.lastKey();
    }

    /** The newest complete checkpoint at or before a version. */
    Optional<Checkpoint> checkpointUpTo(long version) {
        return checkpointFiles.isEmpty() ? Optional.empty() : Checkpoint.newest(table, checkpointFiles, version);
    }

    /** The first commit that the log lacks between a checkpoint, or its start, and a version. */
    OptionalLong firstMissing(Optional<Checkpoint> checkpoint, long version) {
        return LongStream.rangeClosed(covered(checkpoint) + 1, version)
                .filter(needed -> !commits.containsKey(needed))
                .findFirst();
    }

    Collection<ObjectInfo> commitsAfter(Optional<Checkpoint> checkpoint, long version) {
        return commits.subMap(covered(checkpoint), false, version, true).values();
    }

    private static long covered(Optional<Checkpoint> checkpoint) {
        return checkpoint.isPresent() ? checkpoint.get().version() : -1;
    }
}
