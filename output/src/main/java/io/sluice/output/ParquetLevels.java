package io.sluice.output;

import io.sluice.model.batch.ListVector;
import io.sluice.model.batch.StructVector;
import io.sluice.model.batch.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;

/** Takes one leaf's values out of rows, with the definition and repetition levels that say where each belongs. */
final class ParquetLevels {
    int[] definitions = new int[0];
    int[] repetitions = new int[0];
    int size;

    /** Where the present values of one slice are in their vector. */
    private int[] present = new int[0];

    private int presentCount;

    /** Replaces the levels with a leaf's, and adds its values to {@code into}. */
    void shred(ParquetSchema.Leaf leaf, List<Slice> run, ParquetValues into) {
        size = 0;
        List<ParquetSchema.Step> path = leaf.path();
        for (Slice slice : run) {
            Vector[] vectors = vectors(path, slice);
            Span values = Span.of(vectors[vectors.length - 1], slice.from(), slice.to());
            presentCount = 0;
            if (path.size() == 1) {
                flat(values);
            } else {
                Walk walk = new Walk(path, vectors, values);
                for (int row = slice.from(); row < slice.to(); row++) {
                    walk.visit(0, row, 0, 0, 0);
                }
            }
            into.add(values.values(), present, presentCount);
        }
    }

    /** The vector of each step. A repeated group has its list's. */
    private static Vector[] vectors(List<ParquetSchema.Step> path, Slice slice) {
        Vector[] vectors = new Vector[path.size()];
        vectors[0] = slice.columns().get(path.getFirst().child());
        for (int i = 1; i < vectors.length; i++) {
            if (path.get(i).repetition() == FieldRepetitionType.REPEATED) {
                vectors[i] = vectors[i - 1];
                continue;
            }
            Vector parent = vectors[i - 1] instanceof ListVector list ? list.elements() : vectors[i - 1];
            boolean element = vectors[i - 1] instanceof ListVector
                    && path.get(i - 1).element().getNum_children() == 1;
            vectors[i] = element
                    ? parent
                    : ((StructVector) parent).fields().get(path.get(i).child());
        }
        return vectors;
    }

    private void flat(Span span) {
        reserve(span.rows());
        int[] levels = definitions;
        int[] indexes = present;
        int first = size - span.from();
        int count = 0;
        boolean mayHaveNulls = span.mayHaveNulls();
        for (int row = span.from(); row < span.to(); row++) {
            int level = mayHaveNulls && span.isNull(row) ? 0 : 1;
            levels[first + row] = level;
            indexes[count] = span.index(row);
            count += level;
        }
        size += span.rows();
        presentCount = count;
    }

    private void reserve(int more) {
        if (definitions.length < size + more) {
            definitions = Arrays.copyOf(definitions, 2 * size + more);
            repetitions = Arrays.copyOf(repetitions, definitions.length);
        }
        if (present.length < presentCount + more) {
            present = Arrays.copyOf(present, 2 * presentCount + more);
        }
    }

    /** Follows a path through one slice's nested vectors. */
    private final class Walk {
        private final List<ParquetSchema.Step> path;
        private final Vector[] vectors;
        private final Span values;

        Walk(List<ParquetSchema.Step> path, Vector[] vectors, Span values) {
            this.path = path;
            this.vectors = vectors;
            this.values = values;
        }

        /** {@code lists} counts the repeated groups above the step. */
        void visit(int step, int row, int definition, int repetition, int lists) {
            if (step == vectors.length) {
                add(definition, repetition);
                present[presentCount++] = values.index(row);
                return;
            }
            switch (path.get(step).repetition()) {
                case REQUIRED -> visit(step + 1, row, definition, repetition, lists);
                case OPTIONAL -> {
                    if (vectors[step].isNull(row)) {
                        add(definition, repetition);
                    } else {
                        visit(step + 1, row, definition + 1, repetition, lists);
                    }
                }
                case REPEATED -> {
                    int[] offsets = ((ListVector) vectors[step]).offsets();
                    if (offsets[row] == offsets[row + 1]) {
                        add(definition, repetition);
                    }
                    for (int item = offsets[row]; item < offsets[row + 1]; item++) {
                        visit(step + 1, item, definition + 1, item == offsets[row] ? repetition : lists + 1, lists + 1);
                    }
                }
            }
        }

        private void add(int definition, int repetition) {
            reserve(1);
            definitions[size] = definition;
            repetitions[size++] = repetition;
        }
    }
}
