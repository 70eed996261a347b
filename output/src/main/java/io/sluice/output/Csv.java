package io.sluice.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.batch.CodedVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** RFC 4180 with a header, and lines that end in a line feed. Null is an empty field, and empty text is {@code ""}. */
enum Csv {
    EXACT,
    /** Puts an apostrophe before whatever a spreadsheet would run. */
    SAFE;

    private static final Pattern SIGNED_NUMBER = Pattern.compile("[-+](\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

    /** Some spreadsheets skip blanks, and read the full-width signs like the plain ones. */
    private static final Pattern FORMULA =
            Pattern.compile("[\t\r\n]|[\\s\\p{Z}\\p{C}]*+[-+=@\uFF0D\uFF0B\uFF1D\uFF20]");

    @SuppressWarnings("ImmutableEnumChecker") // a cache
    private final DictionaryText.Store dictionaries = new DictionaryText.Store(this::cells);

    RowText text(List<Field> columns) {
        JsonBuffer header = new JsonBuffer(256);
        for (Field column : columns) {
            int start = header.size == 0 ? 0 : header.raw(',').size;
            protect(header.raw(column.name()), start);
        }
        String start = new String(header.raw('\n').toByteArray(), UTF_8);
        return new RowText(start, vectors -> rows(columns, vectors), false, "", columns.size() + 1);
    }

    private JsonCells rows(List<Field> columns, List<Vector> vectors) {
        JsonCells[] fields = new JsonCells[columns.size()];
        Arrays.setAll(fields, i -> cells(columns.get(i).type(), vectors.get(i)));
        return (row, out) -> {
            int start = out.size;
            for (int i = 0; i < fields.length; i++) {
                fields[i].write(row, i == 0 ? out : out.raw(','));
            }
            if (out.size == start && this == SAFE) { // many readers skip a blank line
                out.raw('"').raw('"');
            }
            out.raw('\n');
        };
    }

    private JsonCells cells(DataType type, Vector vector) {
        if (vector instanceof CodedVector coded) {
            return dictionaries.cells(type, coded);
        }
        JsonCells present = present(type, vector);
        if (vector instanceof LongVector longs && longs.nulls() == null) {
            return present;
        }
        return (row, out) -> {
            if (!vector.isNull(row)) {
                present.write(row, out);
            }
        };
    }

    private JsonCells present(DataType type, Vector vector) {
        JsonCells bare = BareCells.of(type, vector);
        if (type.isInteger() || type instanceof DecimalType || (type.layout() == Layout.LONG && this == EXACT)) {
            return bare;
        }
        if (type.layout() == Layout.LONG) {
            // Only -INF and a year with a sign look like formulas.
            return (row, out) -> {
                int start = out.size;
                bare.write(row, out);
                if (out.bytes[start] < '0' && (!type.isFloating() || out.bytes[start + 1] == 'I')) {
                    protect(out, start);
                }
            };
        }
        return (row, out) -> {
            int start = out.size;
            bare.write(row, out);
            protect(out, start);
        };
    }

    /** Makes a field of the text from {@code start} on. */
    private void protect(JsonBuffer out, int start) {
        boolean formula = this == SAFE && isFormula(out.bytes, start, out.size);
        boolean quoted = start == out.size || needsQuotes(out.bytes, start, out.size);
        if (!formula && !quoted) {
            return;
        }
        byte[] text = Arrays.copyOfRange(out.bytes, start, out.size);
        out.size = start;
        out.raw(quoted ? "\"" : "").raw(formula ? "'" : "");
        for (byte next : text) {
            (next == '"' ? out.raw('"') : out).raw((char) next);
        }
        out.raw(quoted ? "\"" : "");
    }

    /** Semicolons and tabs too, which readers that guess the separator may split at. */
    private static boolean needsQuotes(byte[] text, int from, int to) {
        long special = 1L << ',' | 1L << '"' | 1L << '\n' | 1L << '\r' | 1L << ';' | 1L << '\t';
        for (int at = from; at < to; at++) {
            if ((text[at] & 0xC0) == 0 && (special >>> text[at] & 1) != 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean isFormula(byte[] text, int from, int to) {
        if (from == to || (text[from] >= '0' && text[from] <= '~' && text[from] != '=' && text[from] != '@')) {
            return false;
        }
        String value = new String(text, from, to - from, UTF_8);
        return FORMULA.matcher(value).lookingAt()
                && !SIGNED_NUMBER.matcher(value).matches();
    }
}
