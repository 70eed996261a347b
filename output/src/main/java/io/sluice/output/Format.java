package io.sluice.output;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.RowStream;
import io.sluice.model.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The forms that a result can take. {@code toString} gives the name that users write. */
public enum Format {
    JSON("json", "application/json"),
    NDJSON("ndjson", "application/x-ndjson"),
    /** Safe to open in a spreadsheet. */
    CSV("csv", "text/csv; charset=utf-8"),
    CSV_EXACT("csv-exact", "text/csv; charset=utf-8"),
    /** Arrow's streaming format. */
    ARROW("arrow", "application/vnd.apache.arrow.stream"),
    PARQUET("parquet", "application/vnd.apache.parquet"),
    XLSX("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet");

    private static final int MAX_WORKSHEET_ROWS = (1 << 20) - 1;

    private final String label;
    private final String contentType;

    Format(String label, String contentType) {
        this.label = label;
        this.contentType = contentType;
    }

    /** Ignores case. */
    public static Optional<Format> named(String name) {
        return Stream.of(values())
                .filter(format -> format.label.equalsIgnoreCase(name))
                .findFirst();
    }

    public String contentType() {
        return contentType;
    }

    public boolean isText() {
        return this != ARROW && this != PARQUET && this != XLSX;
    }

    /** Whether it writes a nested value as JSON, and so can take a vector that holds that text. */
    public boolean nestsAsJson() {
        return this != ARROW && this != PARQUET;
    }

    public boolean hasRoomFor(long rows) {
        return this != XLSX || rows <= MAX_WORKSHEET_ROWS;
    }

    /** Refuses more rows than it can hold. */
    public void requireRoomFor(long rows) {
        if (!hasRoomFor(rows)) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The result is over the limit of " + MAX_WORKSHEET_ROWS
                            + " rows that a worksheet holds below its header. Ask for fewer, or for csv or parquet.");
        }
    }

    /** As {@link Rendering#write}, with exact numbers and, for JSON, the envelope. */
    public void write(List<Field> columns, RowStream rows, OutputStream out) throws IOException {
        new Rendering(this, JsonNumbers.EXACT, true).write(columns, rows, out);
    }

    @Override
    public String toString() {
        return label;
    }
}
