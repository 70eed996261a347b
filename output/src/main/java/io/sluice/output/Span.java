package io.sluice.output;

import io.sluice.model.batch.CodedVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.Vector;
import org.jspecify.annotations.Nullable;

/** Some rows of a vector, seen through its dictionary if it has one: {@code values} is never coded. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Span(Vector values, int @Nullable [] codes, int from, int to) {
    static Span of(Vector vector, int from, int to) {
        return vector instanceof CodedVector coded
                ? new Span(coded.dictionary().values(), coded.codes(), from, to)
                : new Span(vector, null, from, to);
    }

    int rows() {
        return to - from;
    }

    /** Where in {@code values} a row's value is. */
    int index(int row) {
        return codes == null ? row : codes[row];
    }

    boolean mayHaveNulls() {
        return !(values instanceof LongVector longs) || longs.nulls() != null;
    }

    boolean isNull(int row) {
        return values.isNull(index(row));
    }
}
