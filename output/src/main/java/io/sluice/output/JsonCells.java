package io.sluice.output;

import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.CodedVector;
import io.sluice.model.batch.ListVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.StructVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.type.DataType;

/** Writes the values of one vector as JSON. */
@FunctionalInterface
public interface JsonCells {
    void write(int row, JsonBuffer out);

    static JsonCells of(DataType type, Vector vector, JsonNumbers numbers) {
        if (vector instanceof CodedVector coded) {
            return DictionaryText.json(type, coded, numbers);
        }
        JsonCells present = ofPresent(type, vector, numbers);
        if (vector instanceof LongVector longs && longs.nulls() == null) {
            return present;
        }
        return (row, out) -> {
            if (vector.isNull(row)) {
                out.raw('n').raw('u').raw('l').raw('l');
            } else {
                present.write(row, out);
            }
        };
    }

    private static JsonCells ofPresent(DataType type, Vector vector, JsonNumbers numbers) {
        if (vector instanceof StructVector || vector instanceof ListVector) {
            return NestedCells.of(type, vector, numbers);
        }
        JsonCells plain = vector instanceof LongVector longs
                ? PlainCells.of(type, longs.values(), true)
                : PlainCells.of(type, (BytesVector) vector, true);
        if (!numbers.quotes(type)) {
            return plain;
        }
        return (row, out) -> {
            plain.write(row, out.raw('"'));
            out.raw('"');
        };
    }
}
