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
        return switch (vector) {
            case LongVector longs -> PlainCells.of(type, longs.values(), false);
            case BytesVector bytes -> PlainCells.of(type, bytes, false);
            default -> NestedCells.of(type, vector, JsonNumbers.EXACT);
        };
    }
}
