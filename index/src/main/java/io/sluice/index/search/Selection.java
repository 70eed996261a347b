package io.sluice.index.search;

import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.Vector;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a page, in order, as runs of ascending slots. */
final class Selection {
    private static final int MAX_BATCH_ROWS = 512;
    private static final int MAX_BATCH_BYTES = 1 << 20;

    private record Run(Space space, int end) {}

    private final IntList slots = new IntList(0);
    private final List<Run> runs = new ArrayList<>(1);

    void add(Space space, int[] source, int from, int count) {
        if (count == 0) {
            return;
        }
        slots.add(source, from, count);
        if (!runs.isEmpty() && runs.get(runs.size() - 1).space().equals(space)) {
            runs.remove(runs.size() - 1);
        }
        runs.add(new Run(space, slots.size()));
    }

    void addAll(Selection other) {
        int from = 0;
        for (Run run : other.runs) {
            add(run.space(), other.slots.slice(from, run.end()), 0, run.end() - from);
            from = run.end();
        }
    }

    int size() {
        return slots.size();
    }

    long position(int index) {
        Space space = runs.get(runOf(index)).space();
        return space.segment().position(space.row(slots.get(index)));
    }

    /** The positions of all rows. */
    long[] positions() {
        long[] positions = new long[size()];
        int index = 0;
        for (Run run : runs) {
            for (; index < run.end(); index++) {
                positions[index] = run.space().segment().position(run.space().row(slots.get(index)));
            }
        }
        return positions;
    }

    /** All rows' values of a term, to sort by. */
    List<RankSort.Values> sortValues(Scalar term, Work work) {
        List<RankSort.Values> values = new ArrayList<>();
        int from = 0;
        for (Run run : runs) {
            int[] rows = slots.slice(from, run.end());
            run.space().rows(rows, rows.length, rows);
            values.add(RankSort.Values.of(run.space().segment().column(term).values(), rows, work));
            from = run.end();
        }
        return values;
    }

    /** The values of the rows from one up to another. Every part is in hand on return, so reading cannot fail. */
    Page.Batches read(List<Plan.Output> outputs, int first, int end) {
        if (first == end) {
            return Page.Batches.of(List.of());
        }
        List<Run> covered = runs.subList(runOf(first), runOf(end - 1) + 1);
        List<Reader> readers = readers(covered, outputs);
        return new Page.Batches() {
            private int run;
            private int next = first;

            @Override
            public @Nullable Batch next() {
                if (next == end) {
                    return null;
                }
                if (next == covered.get(run).end()) {
                    run++;
                }
                Reader reader = readers.get(run);
                int from = next;
                next = Math.min(Math.min(end, covered.get(run).end()), from + reader.batchRows);
                return reader.read(slots.slice(from, next));
            }

            @Override
            public long retainedBytes() {
                return (long) Integer.BYTES * (end - first);
            }
        };
    }

    private static List<Reader> readers(List<Run> runs, List<Plan.Output> outputs) {
        if (runs.size() == 1) {
            return List.of(new Reader(runs.get(0).space(), outputs));
        }
        Map<Space, Reader> bySpace = new HashMap<>();
        return runs.stream()
                .map(run -> bySpace.computeIfAbsent(run.space(), space -> new Reader(space, outputs)))
                .toList();
    }

    private int runOf(int index) {
        int low = 0;
        int high = runs.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (runs.get(middle).end() <= index) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static final class Reader {
        private final Space space;
        private final IndexedColumn[] columns;
        private final int batchRows;

        Reader(Space space, List<Plan.Output> outputs) {
            this.space = space;
            columns = new IndexedColumn[outputs.size()];
            long rowBytes = 1;
            for (int i = 0; i < columns.length; i++) {
                columns[i] = space.segment().column(outputs.get(i).term());
                rowBytes += columns[i].values().dictionary().maxValueBytes();
            }
            batchRows = (int) Math.max(1, Math.min(MAX_BATCH_ROWS, MAX_BATCH_BYTES / rowBytes));
        }

        Batch read(int[] slots) {
            // All codes before any value, so that the columns' cache misses overlap even for a single row.
            int[][] codes = new int[columns.length][];
            for (int i = 0; i < columns.length; i++) {
                codes[i] = new int[slots.length];
                space.codes(columns[i], slots, slots.length, codes[i]);
            }
            Vector[] vectors = new Vector[columns.length];
            for (int i = 0; i < columns.length; i++) {
                vectors[i] = columns[i].values().output(codes[i], slots.length);
            }
            return new Batch(slots.length, Arrays.asList(vectors));
        }
    }
}
