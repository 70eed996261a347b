package io.sluice.output;

import io.sluice.model.batch.Vector;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import java.util.List;

/** Writes rows of some fields as JSON objects. Immutable, and worth keeping: the names are escaped once. */
public final class JsonObjects {
    private final DataType[] types;
    private final JsonNumbers numbers;

    /** What goes before each value, end to end. */
    private final byte[] keys;

    private final int[] keyOffsets;

    public JsonObjects(List<Field> fields, JsonNumbers numbers) {
        this.numbers = numbers;
        types = new DataType[fields.size()];
        keyOffsets = new int[fields.size() + 1];
        JsonBuffer text = new JsonBuffer(32 * fields.size() + JsonBuffer.SLACK);
        for (int i = 0; i < types.length; i++) {
            types[i] = fields.get(i).type();
            text.raw(i == 0 ? '{' : ',').string(fields.get(i).name()).raw(':');
            keyOffsets[i + 1] = text.size();
        }
        keys = text.toPaddedArray();
    }

    public JsonNumbers numbers() {
        return numbers;
    }

    int keyBytes() {
        return keyOffsets[types.length] + 2;
    }

    /** The objects that these vectors, one per field, make up. */
    public JsonCells cells(List<Vector> vectors) {
        if (types.length == 0) {
            return (row, out) -> out.raw('{').raw('}');
        }
        JsonCells[] values = new JsonCells[types.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = JsonCells.of(types[i], vectors.get(i), numbers);
        }
        return (row, out) -> {
            for (int i = 0; i < values.length; i++) {
                out.padded(keys, keyOffsets[i], keyOffsets[i + 1] - keyOffsets[i]);
                values[i].write(row, out);
            }
            out.raw('}');
        };
    }
}
