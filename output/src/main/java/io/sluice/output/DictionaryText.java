package io.sluice.output;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.model.batch.CodedVector;
import io.sluice.model.batch.SharedDictionary;
import io.sluice.model.batch.Vector;
import io.sluice.model.type.DataType;
import java.util.function.BiFunction;

/** The text of each entry of a shared dictionary, so that writing a value is a short copy. */
final class DictionaryText {
    private static final long MAX_CACHED_BYTES = 32 << 20;

    private static final Store EXACT_JSON = new Store((type, values) -> JsonCells.of(type, values, JsonNumbers.EXACT));
    private static final Store QUOTED_JSON =
            new Store((type, values) -> JsonCells.of(type, values, JsonNumbers.IEEE754_COMPATIBLE));

    private final byte[] text;
    private final int[] offsets;

    private DictionaryText(JsonCells entries, int size) {
        JsonBuffer out = new JsonBuffer(8 * size);
        offsets = new int[size + 1];
        for (int code = 0; code < size; code++) {
            entries.write(code, out);
            offsets[code + 1] = out.size();
        }
        text = out.toPaddedArray();
    }

    static JsonCells json(DataType type, CodedVector vector, JsonNumbers numbers) {
        return (numbers.quotes(type) ? QUOTED_JSON : EXACT_JSON).cells(type, vector);
    }

    private JsonCells cells(int[] codes) {
        return (row, out) -> {
            int from = offsets[codes[row]];
            out.padded(text, from, offsets[codes[row] + 1] - from);
        };
    }

    /** Keeps the dictionaries' text in one spelling. */
    static final class Store {
        private final BiFunction<DataType, Vector, JsonCells> spelling;
        private final Cache<SharedDictionary, DictionaryText> texts = Caffeine.newBuilder()
                .weakKeys()
                .executor(Runnable::run)
                .maximumWeight(MAX_CACHED_BYTES)
                .<SharedDictionary, DictionaryText>weigher(
                        (key, value) -> value.text.length + Integer.BYTES * value.offsets.length)
                .build();

        Store(BiFunction<DataType, Vector, JsonCells> spelling) {
            this.spelling = spelling;
        }

        JsonCells cells(DataType type, CodedVector vector) {
            return texts.get(
                            vector.dictionary(),
                            key -> new DictionaryText(spelling.apply(type, key.values()), key.size()))
                    .cells(vector.codes());
        }
    }
}
