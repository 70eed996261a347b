package io.sluice.output;

import io.sluice.model.batch.Vector;
import java.util.List;
import java.util.function.Function;

/**
 * A text format's way with some columns: what goes before the rows, each row, and what goes after them.
 *
 * @param commas whether a comma goes between rows
 * @param bytesPerRow what a row takes besides its values
 */
public record RowText(
        String start, Function<List<Vector>, JsonCells> rows, boolean commas, String end, int bytesPerRow) {
    public static RowText array(JsonObjects objects, boolean envelope) {
        return new RowText(
                envelope ? "{\"value\":[" : "[", objects::cells, true, envelope ? "]}" : "]", objects.keyBytes());
    }

    static RowText lines(JsonObjects objects) {
        Function<List<Vector>, JsonCells> rows = vectors -> {
            JsonCells cells = objects.cells(vectors);
            return (row, out) -> {
                cells.write(row, out);
                out.raw('\n');
            };
        };
        return new RowText("", rows, false, "", objects.keyBytes());
    }
}
