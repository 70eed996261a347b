package io.sluice.engine.pool;

import io.sluice.duckdb.SqlPredicate;
import io.sluice.lake.DataFile;
import io.sluice.lake.Snapshot;
import io.sluice.model.Fingerprint;
import io.sluice.model.plan.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Which of a snapshot's rows a copy holds, and which of the copy's rows the snapshot does not have. */
final class Overlap {
    /** Beyond this many runs of files, a list of them in SQL costs more than the test in Java. */
    private static final int MAX_RANGES = 16;

    private final BitSet held = new BitSet();
    /** By the copy's ordinal, the files that the snapshot lacks. */
    private final BitSet gone = new BitSet();
    /** By the copy's ordinal, the deleted rows of the files that have lost some since. */
    private final @Nullable RoaringBitmap[] thinned;

    Overlap(Contents copy, Snapshot snapshot) {
        Map<Fingerprint, Integer> ordinals = new HashMap<>();
        for (int i = 0; i < copy.files().size(); i++) {
            ordinals.put(copy.files().get(i).identity(), i);
        }
        gone.set(0, copy.files().size());
        thinned = new RoaringBitmap[copy.files().size()];
        for (int i = 0; i < snapshot.files().size(); i++) {
            DataFile file = snapshot.files().get(i);
            Integer ordinal = ordinals.remove(file.identity());
            // Deleted rows can come back, as when a table is restored. The copy lacks those.
            if (ordinal != null
                    && file.deleted().contains(copy.files().get(ordinal).deleted())) {
                held.set(i);
                gone.clear(ordinal);
                if (!file.deleted().equals(copy.files().get(ordinal).deleted())) {
                    thinned[ordinal] = file.deleted();
                }
            }
        }
    }

    /** Whether the copy has all the live rows of the snapshot's file with this ordinal. */
    boolean holds(int file) {
        return held.get(file);
    }

    boolean hasStaleRows() {
        return !gone.isEmpty() || Arrays.stream(thinned).anyMatch(Objects::nonNull);
    }

    /** SQL for whether the copy's row is one of the snapshot. {@code inJava} makes a test callable. */
    String isLive(String position, Function<LongPredicate, SqlPredicate> inJava) {
        List<String> outsideRanges = new ArrayList<>();
        for (int from = gone.nextSetBit(0); from >= 0; from = gone.nextSetBit(gone.nextClearBit(from))) {
            outsideRanges.add("(" + position + " < " + Position.of(from, 0) + " OR " + position + " >= "
                    + Position.of(gone.nextClearBit(from), 0) + ")");
        }
        if (outsideRanges.size() > MAX_RANGES || Arrays.stream(thinned).anyMatch(Objects::nonNull)) {
            return inJava.apply(this::isLive).sql(position);
        }
        return outsideRanges.isEmpty() ? "true" : String.join(" AND ", outsideRanges);
    }

    private boolean isLive(long position) {
        RoaringBitmap deleted = thinned[Position.file(position)];
        return deleted == null ? !gone.get(Position.file(position)) : !deleted.contains((int) Position.row(position));
    }
}
