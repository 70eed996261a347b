package io.sluice.lake.delta;

import io.sluice.lake.Snapshot;
import io.sluice.lake.TableSource;
import io.sluice.lake.parquet.Footers;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A Delta table in a folder of a store. */
public final class DeltaTable implements TableSource {
    /** A load starts again when the log is cleaned up or replaced under it. */
    private static final int LOAD_ATTEMPTS = 3;

    /** Past so many new commits, one listing of a remote log is cheaper than asking for each. */
    private static final int MAX_PROBES = 3;

    private final DeltaLog log;
    private final LiveFiles liveFiles;
    private final RecentSnapshots recent = new RecentSnapshots();
    /** Held while an older version loads, so that equal requests load it once and {@link #latest} does not wait. */
    private final Object history = new Object();

    private volatile @Nullable TableState head;

    public DeltaTable(ObjectStore store, String folder, Footers footers) {
        TableFolder table = new TableFolder(store, folder);
        this.log = new DeltaLog(table);
        this.liveFiles = new LiveFiles(table, footers);
    }

    @Override
    public Snapshot latest() {
        return refresh().snapshot();
    }

    @Override
    public Snapshot at(long version) {
        try {
            Optional<ObjectInfo> commit = version < 0 ? Optional.empty() : log.statCommit(version);
            if (commit.isEmpty()) {
                throw noSuchVersion(version, log.list());
            }
            Optional<Snapshot> known = recent.find(commit.get());
            if (known.isPresent()) {
                return known.get();
            }
            synchronized (history) {
                known = recent.find(commit.get());
                return known.isPresent()
                        ? known.get()
                        : load(OptionalLong.of(version)).snapshot();
            }
        } catch (IOException e) {
            throw DeltaErrors.unavailable(e);
        }
    }

    @Override
    public Snapshot asOf(Instant time) {
        Metadata metadata = refresh().metadata();
        try {
            return at(CommitTimes.versionAt(time, log.list().commits(), metadata, log)
                    .orElseThrow(() -> new SluiceException(
                            ErrorCode.VERSION_NOT_FOUND,
                            "The table's log has no version as old as " + time + ". Ask for a later time.")));
        } catch (IOException e) {
            throw DeltaErrors.unavailable(e);
        }
    }

    private synchronized TableState refresh() {
        try {
            TableState known = head;
            Optional<TableState> followed = known == null ? loadFromHint() : follow(known);
            TableState state = followed.isPresent() ? followed.get() : load(OptionalLong.empty());
            head = state;
            return state;
        } catch (IOException e) {
            throw DeltaErrors.unavailable(e);
        }
    }

    /** Applies the commits after a state; empty if the log no longer continues it. */
    private Optional<TableState> follow(TableState known) throws IOException {
        Optional<ObjectInfo> next = log.statCommit(known.version() + 1);
        if (next.isEmpty()) {
            // In this order: a clean-up deletes the oldest commits first, so it has not taken the next one.
            return isCurrent(known.version(), known.commit()) ? Optional.of(known) : Optional.empty();
        }
        Replay replay = new Replay(liveFiles, known);
        try {
            List<ObjectInfo> commits = commitsFrom(known.version() + 1, next.get());
            log.readCommits(commits, replay);
            return isCurrent(known.version(), known.commit())
                    ? Optional.of(recent.add(replay.finish(known.version() + commits.size(), commits.getLast(), known)))
                    : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.TABLE_UNREADABLE && !isCurrent(known.version(), known.commit())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** A commit and all that follow it. The last word is always a probe's, since a listing may leave files out. */
    private List<ObjectInfo> commitsFrom(long version, ObjectInfo first) throws IOException {
        List<ObjectInfo> commits = new ArrayList<>();
        Map<Long, ObjectInfo> listed = Map.of();
        for (Optional<ObjectInfo> next = Optional.of(first); next.isPresent(); ) {
            commits.add(next.get());
            long following = version + commits.size();
            if (commits.size() == MAX_PROBES && isRemote()) {
                listed = log.listFrom(following).commits();
            }
            next = listed.containsKey(following) ? Optional.of(listed.get(following)) : log.statCommit(following);
        }
        return commits;
    }

    private boolean isRemote() {
        return log.table().store().isRemote();
    }

    /** Spares a long remote log a full listing, if {@code _last_checkpoint} turns out to be right. */
    private Optional<TableState> loadFromHint() throws IOException {
        OptionalLong hinted = isRemote() ? log.hintedCheckpoint() : OptionalLong.empty();
        if (hinted.isEmpty()) {
            return Optional.empty();
        }
        try {
            LogListing listing = log.listFrom(hinted.getAsLong());
            return follow(recent.add(replay(listing, listing.latestVersion())));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.STORAGE_UNAVAILABLE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private boolean isCurrent(long version, ObjectInfo commit) throws IOException {
        return log.statCommit(version).filter(commit::isSameVersion).isPresent();
    }

    /** Loads a version, or else the latest, from a listing of the log. */
    private TableState load(OptionalLong wanted) throws IOException {
        for (int attempt = 1; attempt <= LOAD_ATTEMPTS; attempt++) {
            LogListing listing = log.list();
            try {
                long version = wanted.orElseGet(listing::latestVersion);
                TableState state = replay(listing, version);
                if (isCurrent(version, state.commit())) {
                    return recent.add(state);
                }
            } catch (NoSuchFileException e) {
                if (log.list().equals(listing)) {
                    throw missing(e, wanted, listing);
                }
            } catch (SluiceException e) {
                // A listing made during a commit or a clean-up can show a gap that is not there.
                if (log.list().equals(listing) || attempt == LOAD_ATTEMPTS) {
                    throw e.getCause() instanceof NoSuchFileException cause ? missing(cause, wanted, listing) : e;
                }
            }
        }
        throw new SluiceException(
                ErrorCode.STORAGE_UNAVAILABLE,
                "The Delta table's log kept being replaced while it was read. Try again.");
    }

    private TableState replay(LogListing listing, long version) throws IOException {
        ObjectInfo commit = listing.commits().get(version);
        if (commit == null) {
            throw noSuchVersion(version, listing);
        }
        Optional<Checkpoint> checkpoint = listing.checkpointUpTo(version);
        OptionalLong gap = listing.firstMissing(checkpoint, version);
        if (gap.isPresent()) {
            throw version < listing.latestVersion()
                    ? noSuchVersion(version, listing)
                    : DeltaErrors.damaged(
                            "its log lacks version " + gap.getAsLong() + ", and has no checkpoint after it", null);
        }
        return replayFrom(checkpoint, listing, version).finish(version, commit, head);
    }

    private Replay replayFrom(Optional<Checkpoint> checkpoint, LogListing listing, long version) throws IOException {
        Replay replay = new Replay(liveFiles, null);
        if (checkpoint.isPresent()) {
            try {
                checkpoint.get().read(replay);
            } catch (SluiceException | NoSuchFileException e) {
                // A checkpoint only repeats the log, so a damaged or half-written one may not be needed.
                Optional<Checkpoint> earlier =
                        listing.checkpointUpTo(checkpoint.get().version() - 1);
                if (listing.firstMissing(earlier, version).isPresent()) {
                    throw e;
                }
                return replayFrom(earlier, listing, version);
            }
        }
        log.readCommits(listing.commitsAfter(checkpoint, version), replay);
        return replay;
    }

    private static SluiceException noSuchVersion(long version, LogListing listing) {
        long latest = listing.latestVersion();
        String problem = version < 0 || version > latest
                ? "The table has no version " + version
                : "Version " + version + " has been cleaned out of the table's log";
        return new SluiceException(ErrorCode.VERSION_NOT_FOUND, problem + ". The latest version is " + latest + ".");
    }

    private static SluiceException missing(NoSuchFileException e, OptionalLong version, LogListing listing) {
        if (version.isPresent() && version.getAsLong() < listing.latestVersion()) {
            return new SluiceException(
                    ErrorCode.GONE,
                    "Version " + version.getAsLong() + " needs the file '" + e.getFile()
                            + "', which has been removed. Ask for a later version.",
                    e);
        }
        return DeltaErrors.damaged("the file '" + e.getFile() + "', which its log names, is missing", e);
    }
}
