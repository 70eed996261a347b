package io.sluice.output;

import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.CodedVector;
import io.sluice.model.batch.ListVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.StructVector;
import io.sluice.model.batch.Vector;
import java.util.List;

/** The rows of a batch from one up to another. */
record Slice(List<Vector> columns, int from, int to) {
    int rows() {
        return to - from;
    }

    /** Roughly the size of its values, with dictionaries' entries counted each time that they are used. */
    long bytes() {
        return bytes(columns, from, to);
    }

    private static long bytes(List<Vector> vectors, int from, int to) {
        long bytes = 0;
        for (Vector vector : vectors) {
            bytes += (long) Long.BYTES * (to - from) + variableBytes(vector, from, to);
        }
        return bytes;
    }

    private static long variableBytes(Vector vector, int from, int to) {
        return switch (vector) {
            case LongVector _ -> 0;
            case BytesVector strings -> strings.offsets()[to] - strings.offsets()[from];
            case StructVector struct -> bytes(struct.fields(), from, to);
            case ListVector list -> bytes(List.of(list.elements()), list.offsets()[from], list.offsets()[to]);
            case CodedVector coded ->
                coded.dictionary().values() instanceof BytesVector entries
                        ? entryBytes(entries.offsets(), coded.codes(), from, to)
                        : 0;
        };
    }

    private static long entryBytes(int[] offsets, int[] codes, int from, int to) {
        long bytes = 0;
        for (int row = from; row < to; row++) {
            bytes += offsets[codes[row] + 1] - offsets[codes[row]];
        }
        return bytes;
    }
}
