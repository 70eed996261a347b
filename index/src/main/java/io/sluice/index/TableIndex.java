package io.sluice.index;

import static java.util.Objects.requireNonNull;

import io.sluice.index.search.Search;
import io.sluice.index.search.Unanswered;
import io.sluice.index.search.Work;
import io.sluice.lake.Snapshot;
import io.sluice.model.batch.Page;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import io.sluice.model.plan.Scalar;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's segments, kept in step with its commits. Safe for concurrent use. */
public final class TableIndex {
    /** How long segments outlive their files' removal, for the cursors and requests that still read those files. */
    private static final Duration RETIREMENT = Duration.ofMinutes(1);

    /** The manifest is as long as the table's file list, so it is not written for every small commit. */
    private static final Duration SAVE_DELAY = Duration.ofSeconds(10);

    private static final int MAX_OLDER_SNAPSHOTS = 8;

    private final Parts parts;
    private final ValuesBuilder builder;
    private final Manifest manifest;
    private final int maxRows;
    private volatile Coverage latest;

    /** Never changed in place, so that requests read it without a lock. */
    private volatile List<Coverage> older = List.of();

    private final List<Segment> retired = new ArrayList<>();
    private final Map<Segment, CompletableFuture<Void>> merging = new HashMap<>();
    private final AtomicBoolean saveDue = new AtomicBoolean();

    TableIndex(Snapshot snapshot, Parts parts, ValuesBuilder builder, int maxRows) {
        this.parts = parts;
        this.builder = builder;
        this.maxRows = maxRows;
        manifest = new Manifest(snapshot.tableId(), maxRows, parts);
        latest = Coverage.of(snapshot, manifest.load(), null, maxRows, parts);
    }

    /**
     * Answers from the parts that are mapped. Never waits for storage.
     *
     * @throws Unanswered if {@link #prepare} or more work is needed
     */
    public Page answer(Snapshot snapshot, Plan plan, Optional<Resume> resume, Work work) {
        Coverage coverage = known(snapshot);
        if (coverage == null) {
            throw Unanswered.because(Unanswered.Reason.NOT_BUILT);
        }
        manifest.touch();
        return coverage.search().answer(plan, resume, work);
    }

    /** Maps what the cache has of these terms, and says what is still missing. */
    public Gaps prepare(Snapshot snapshot, Set<Scalar> terms) {
        Coverage coverage = cover(snapshot);
        load(coverage.placements().stream()
                .map(Placement::segment)
                .flatMap(segment -> terms.stream().filter(segment::hasRoomFor).map(segment::values)));
        Map<Boolean, List<Placement>> byReadiness = coverage.placements().stream()
                .collect(Collectors.partitioningBy(placement -> terms.stream()
                        .allMatch(term -> placement.segment().hasRoomFor(term)
                                && placement.segment().values(term).load())));
        return new Gaps(
                this,
                snapshot,
                terms,
                Coverage.search(requireNonNull(byReadiness.get(true)), parts),
                requireNonNull(byReadiness.get(false)));
    }

    /** Moves on to the table's newest snapshot. The result is done when its new files have the terms in use built. */
    public CompletableFuture<Void> advance(Snapshot snapshot, Set<Scalar> warm) {
        // A segment that lost files is made again if it seems to lack a term, so the cache is searched first.
        latest.placements().stream()
                .filter(placement -> !placement.isWhole())
                .forEach(placement ->
                        warm.forEach(term -> placement.segment().values(term).load()));
        List<CompletableFuture<?>> builds = new ArrayList<>();
        synchronized (this) {
            List<Segment> before = latest.segments();
            Map<Scalar, Demand> demands = Demand.of(before, snapshot);
            warm.forEach(term -> demands.put(term, Demand.now(true)));
            if (!latest.snapshot().fingerprint().equals(snapshot.fingerprint())) {
                older = Stream.concat(Stream.of(latest), older.stream())
                        .limit(MAX_OLDER_SNAPSHOTS)
                        .toList();
                latest = Coverage.of(snapshot, concat(before, retired), latest, maxRows, parts);
                retired.removeAll(latest.segments());
                before.stream()
                        .filter(segment -> !latest.segments().contains(segment))
                        .forEach(this::retire);
            }
            for (Placement placement : latest.placements()) {
                boolean isNew = !before.contains(placement.segment());
                Map<Scalar, Demand> wanted = new LinkedHashMap<>(demands);
                wanted.keySet().removeIf(term -> !isNew && !warm.contains(term));
                builds.add(fill(snapshot, placement, wanted, TableIndex::noPause));
            }
            startMerges();
        }
        return CompletableFuture.allOf(builds.toArray(CompletableFuture[]::new));
    }

    /** A file's checksum is checked when it is first mapped, which takes long enough to share among the cores. */
    private static void load(Stream<? extends Part<?>> parts) {
        parts.filter(Part::isUnsought)
                .gather(Gatherers.mapConcurrent(Runtime.getRuntime().availableProcessors(), Part::load))
                .forEach(_ -> {});
    }

    void save() {
        manifest.save(latest.segments());
    }

    Parts parts() {
        return parts;
    }

    /** Queues the terms that are neither built nor queued. The result is done when all that can be built are. */
    synchronized CompletableFuture<?> fill(
            Snapshot snapshot, Placement placement, Map<Scalar, Demand> wanted, Runnable betweenSteps) {
        Segment segment = placement.segment();
        List<Scalar> missing = wanted.keySet().stream()
                .filter(term ->
                        segment.hasRoomFor(term) && segment.values(term).peek().isEmpty())
                .toList();
        if (missing.isEmpty() || segment.isDiscarded()) {
            return CompletableFuture.completedFuture(null);
        }
        if (!placement.isWhole()) {
            return rewrite(segment, wanted, missing);
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        Map<Scalar, Demand> claimed = new LinkedHashMap<>(wanted);
        claimed.keySet()
                .removeIf(
                        term -> !missing.contains(term) || !segment.values(term).claim(done));
        if (!claimed.isEmpty()) {
            parts.queue().submit((long) segment.rows() * claimed.size(), done, () -> {
                saveSoon(segment);
                build(snapshot, placement, claimed, betweenSteps);
            });
        }
        return CompletableFuture.allOf(
                missing.stream().map(term -> segment.values(term).pending()).toArray(CompletableFuture[]::new));
    }

    /** The files that a segment has lost may be vacuumed, so it gets new terms by being made again without them. */
    private CompletableFuture<?> rewrite(Segment segment, Map<Scalar, Demand> wanted, List<Scalar> missing) {
        if (!merging.containsKey(segment)
                && missing.stream().noneMatch(term -> segment.values(term).isPaused())) {
            latest.placements().stream()
                    .filter(placement -> placement.segment().equals(segment))
                    .findFirst()
                    .ifPresent(current -> {
                        Map<Scalar, Demand> possible = new LinkedHashMap<>(wanted);
                        possible.keySet()
                                .removeIf(term ->
                                        !latest.snapshot().schema().fields().containsAll(term.columns()));
                        if (current.isWhole()) { // the request reads an older snapshot, which lacks the newer files
                            var _ = fill(latest.snapshot(), current, possible, TableIndex::noPause);
                        } else if (!possible.isEmpty()) {
                            merge(List.of(current), possible);
                        }
                    });
        }
        return CompletableFuture.allOf(Stream.concat(
                        Stream.ofNullable(merging.get(segment)),
                        missing.stream().map(term -> segment.values(term).pending()))
                .toArray(CompletableFuture[]::new));
    }

    private void build(Snapshot snapshot, Placement placement, Map<Scalar, Demand> wanted, Runnable betweenSteps) {
        Segment segment = placement.segment();
        builder.build(snapshot, placement, wanted.keySet(), betweenSteps);
        wanted.forEach((term, demand) -> {
            segment.values(term).inheritLastUse(demand.lastUse());
            if (demand.ordered() && segment.rows() > Search.MAX_UNORDERED_ROWS) {
                segment.values(term).peek().ifPresent(SegmentColumn::buildOrder);
            }
        });
    }

    private void startMerges() {
        List<Placement> idle = latest.placements().stream()
                .filter(placement -> !merging.containsKey(placement.segment()))
                .toList();
        MergePolicy.choose(idle, maxRows).forEach(sources -> merge(sources, Map.of()));
    }

    /** Builds one segment from the sources' files, which go on answering until it is ready. */
    private void merge(List<Placement> sources, Map<Scalar, Demand> alsoWanted) {
        Snapshot snapshot = latest.snapshot();
        Set<Piece> kept =
                sources.stream().flatMap(source -> source.pieces().stream()).collect(Collectors.toSet());
        Map<Piece, Integer> pieces = Piece.of(snapshot, maxRows);
        pieces.keySet().retainAll(kept);
        Segment merged = new Segment(List.copyOf(pieces.keySet()), parts);
        Placement placement = Placement.claim(merged, snapshot, pieces, null).orElseThrow();
        List<Segment> replaced = sources.stream().map(Placement::segment).toList();
        Map<Scalar, Demand> wanted = Demand.of(latest.segments(), snapshot);
        wanted.putAll(alsoWanted);
        CompletableFuture<Void> done = new CompletableFuture<>();
        replaced.forEach(segment -> merging.put(segment, done));
        parts.queue().submit((long) merged.rows() * wanted.size(), done, () -> {
            try {
                build(snapshot, placement, wanted, TableIndex::noPause);
            } finally {
                replace(replaced, merged);
            }
        });
    }

    private void replace(List<Segment> replaced, Segment merged) {
        synchronized (this) {
            replaced.forEach(merging::remove);
            List<Segment> known = concat(
                    List.of(merged),
                    latest.segments().stream()
                            .filter(segment -> !replaced.contains(segment))
                            .toList());
            latest = Coverage.of(latest.snapshot(), known, latest, maxRows, parts);
            retired.removeAll(replaced);
            if (!latest.segments().contains(merged)) {
                retire(merged);
            }
            older = older.stream()
                    .map(coverage -> Collections.disjoint(coverage.segments(), replaced)
                            ? coverage
                            : coverAgain(coverage, replaced))
                    .toList();
            startMerges();
        }
        replaced.forEach(Segment::discard);
        saveSoon(merged);
    }

    private Coverage coverAgain(Coverage coverage, List<Segment> without) {
        List<Segment> own = coverage.segments().stream()
                .filter(segment -> !without.contains(segment))
                .toList();
        return Coverage.of(coverage.snapshot(), concat(latest.segments(), own), coverage, maxRows, parts);
    }

    private @Nullable Coverage known(Snapshot snapshot) {
        Coverage newest = latest;
        if (newest.snapshot().fingerprint().equals(snapshot.fingerprint())) {
            return newest;
        }
        return older.stream()
                .filter(coverage -> coverage.snapshot().fingerprint().equals(snapshot.fingerprint()))
                .findFirst()
                .orElse(null);
    }

    /** An older version shares the segments of the files that it has in common with the newest. */
    private synchronized Coverage cover(Snapshot snapshot) {
        Coverage coverage = known(snapshot);
        if (coverage == null) {
            coverage = Coverage.of(snapshot, concat(latest.segments(), retired), latest, maxRows, parts);
            older = Stream.concat(Stream.of(coverage), older.stream())
                    .limit(MAX_OLDER_SNAPSHOTS)
                    .toList();
        }
        return coverage;
    }

    private void retire(Segment segment) {
        retired.add(segment);
        later(RETIREMENT, () -> {
            synchronized (this) {
                if (!retired.remove(segment)) {
                    return;
                }
                older = older.stream()
                        .filter(coverage -> !coverage.segments().contains(segment))
                        .toList();
            }
            segment.discard();
        });
    }

    /** Saves at once for a segment that would take long to build again. */
    private void saveSoon(Segment changed) {
        if (changed.rows() > ColumnIndex.SMALL_CELLS / 16) {
            save();
        } else if (saveDue.compareAndSet(false, true)) {
            later(SAVE_DELAY, () -> {
                saveDue.set(false);
                save();
            });
        }
    }

    private void later(Duration delay, Runnable task) {
        CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> {
                    if (!parts.queue().shutdown().isCancelled()) {
                        task.run();
                    }
                });
    }

    /** Builds that keep up with commits make way for nothing: requests that were fast are waiting for them. */
    private static void noPause() {}

    private static List<Segment> concat(List<Segment> first, List<Segment> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
