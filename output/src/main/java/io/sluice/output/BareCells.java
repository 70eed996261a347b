package io.sluice.output;

import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.type.DataType;

/** Values as in JSON, but with strings neither quoted nor escaped. */
final class BareCells {
    private BareCells() {}

    /** For the rows that are not null, of a vector that is not coded. */
    static JsonCells of(DataType type, Vector vector) {
        if (vector instanceof LongVector longs) {
            return PlainCells.of(type, longs.values(), false);
        }
        return vector instanceof BytesVector bytes
                ? PlainCells.of(type, bytes, false)
                : NestedCells.of(type, vector, JsonNumbers.EXACT);
    }
}
