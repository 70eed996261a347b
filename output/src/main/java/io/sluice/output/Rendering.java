package io.sluice.output;

import io.sluice.model.SluiceException;
import io.sluice.model.batch.RowStream;
import io.sluice.model.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * How a whole result is written.
 *
 * @param numbers for JSON and NDJSON
 * @param envelope whether JSON is {@code {"value":[…]}} rather than a bare array
 */
public record Rendering(Format format, JsonNumbers numbers, boolean envelope) {
    /**
     * Writes every row, in constant memory. Blocks, and closes neither the rows nor the stream.
     *
     * @throws SluiceException if reading the rows fails, or the format cannot hold them; the output is then incomplete
     */
    public void write(List<Field> columns, RowStream rows, OutputStream out) throws IOException {
        switch (format) {
            case ARROW -> Pipeline.run(new ArrowEncoder(columns), rows, out);
            case PARQUET -> Pipeline.run(new ParquetEncoder(columns), rows, out);
            case XLSX -> Workbook.write(columns, rows, out);
            case JSON, NDJSON, CSV, CSV_EXACT -> Pipeline.run(new TextEncoder(text(columns)), rows, out);
        }
        out.flush();
    }

    /** For a format that {@link Format#isText}. */
    public RowText text(List<Field> columns) {
        return switch (format) {
            case JSON -> RowText.array(new JsonObjects(columns, numbers), envelope);
            case NDJSON -> RowText.lines(new JsonObjects(columns, numbers));
            case CSV -> Csv.SAFE.text(columns);
            case CSV_EXACT -> Csv.EXACT.text(columns);
            case ARROW, PARQUET, XLSX -> throw new IllegalStateException(format + " is not text");
        };
    }

    /** Roughly the heap that {@link #write} holds while it waits for its reader. */
    public long workingBytes() {
        return format == Format.PARQUET ? 3 * ParquetEncoder.RUN_BYTES : 8 << 20;
    }
}
