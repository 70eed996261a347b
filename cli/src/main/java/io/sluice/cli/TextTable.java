package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.RowStream;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.output.JsonBuffer;
import io.sluice.output.JsonCells;
import io.sluice.output.JsonNumbers;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Prints rows in columns, for a person to read. No row or value is cut: one that is too wide pushes its line out. */
final class TextTable {
    /** The rows that are held back to find the columns' widths. */
    private static final int MEASURED_ROWS = 1000;

    private static final int MAX_WIDTH = 60;
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final List<Field> columns;
    private final Writer out;
    private final int[] widths;
    private final List<List<String>> held = new ArrayList<>();
    private final JsonBuffer buffer = new JsonBuffer(256);
    private long count;

    private TextTable(List<Field> columns, OutputStream out) {
        this.columns = columns;
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        widths = new int[columns.size()];
        hold(columns.stream().map(column -> Terminal.printable(column.name())).toList());
    }

    static void write(List<Field> columns, RowStream rows, OutputStream out) throws IOException {
        TextTable table = new TextTable(columns, out);
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            table.add(batch);
        }
        table.release();
        table.out.write("(" + table.count + (table.count == 1 ? " row)\n" : " rows)\n"));
        table.out.flush();
    }

    private void add(Batch batch) throws IOException {
        JsonCells[] cells = new JsonCells[widths.length];
        Arrays.setAll(
                cells, i -> JsonCells.of(columns.get(i).type(), batch.columns().get(i), JsonNumbers.EXACT));
        for (int row = 0; row < batch.rows(); row++) {
            List<String> line = new ArrayList<>();
            for (JsonCells column : cells) {
                line.add(Terminal.printable(text(column, row)));
            }
            if (++count <= MEASURED_ROWS) {
                hold(line);
            } else {
                release();
                print(line);
            }
        }
    }

    /** As in JSON, but for the quotes and escapes of a string. */
    private String text(JsonCells cells, int row) throws IOException {
        buffer.clear();
        cells.write(row, buffer);
        if (buffer.array()[0] != '"') {
            String json = new String(buffer.array(), 0, buffer.size(), UTF_8);
            return json.equals("null") ? "NULL" : json;
        }
        try (JsonParser parser = JSON.createParser(buffer.array(), 0, buffer.size())) {
            return parser.nextTextValue();
        }
    }

    private void hold(List<String> line) {
        held.add(line);
        Arrays.setAll(widths, i -> Math.clamp(width(line.get(i)), widths[i], MAX_WIDTH));
    }

    private void release() throws IOException {
        if (!held.isEmpty()) {
            held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
            for (List<String> line : held) {
                print(line);
            }
            held.clear();
        }
    }

    private void print(List<String> line) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            int padding = Math.max(0, widths[i] - width(line.get(i)));
            int before = isNumber(columns.get(i).type()) ? padding : 0;
            text.repeat(' ', before).append(line.get(i)).repeat(' ', padding - before + 2);
        }
        out.write(text.toString().stripTrailing() + "\n");
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }

    private static boolean isNumber(DataType type) {
        return type.isInteger() || type.isFloating() || type instanceof DecimalType;
    }
}
