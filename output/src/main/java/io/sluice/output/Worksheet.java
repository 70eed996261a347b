package io.sluice.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.LongPredicate;

/** Rows as the XML of a worksheet. A value is a number or a date only if a spreadsheet holds it exactly, and else text. */
final class Worksheet {
    /** The formats of cells, in the order of {@link Style}. Text has the flag that keeps it text when it is edited. */
    static final String STYLES = """
            <styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">\
            <numFmts count="5">\
            <numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>\
            <numFmt numFmtId="165" formatCode="hh:mm:ss"/>\
            <numFmt numFmtId="166" formatCode="hh:mm:ss.000"/>\
            <numFmt numFmtId="167" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/>\
            <numFmt numFmtId="168" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss.000"/>\
            </numFmts>\
            <fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>\
            <fills count="2"><fill><patternFill patternType="none"/></fill>\
            <fill><patternFill patternType="gray125"/></fill></fills>\
            <borders count="1"><border/></borders>\
            <cellStyleXfs count="1"><xf/></cellStyleXfs>\
            <cellXfs count="8">\
            <xf numFmtId="0" xfId="0"/>\
            <xf numFmtId="0" xfId="0" quotePrefix="1"/>\
            <xf numFmtId="1" xfId="0" applyNumberFormat="1"/>\
            <xf numFmtId="164" xfId="0" applyNumberFormat="1"/>\
            <xf numFmtId="165" xfId="0" applyNumberFormat="1"/>\
            <xf numFmtId="166" xfId="0" applyNumberFormat="1"/>\
            <xf numFmtId="167" xfId="0" applyNumberFormat="1"/>\
            <xf numFmtId="168" xfId="0" applyNumberFormat="1"/>\
            </cellXfs>\
            <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>\
            </styleSheet>""";

    private enum Style {
        GENERAL(0),
        TEXT(1),
        INTEGER(2),
        DATE(3),
        TIME(4),
        TIME_MILLIS(5),
        TIMESTAMP(6),
        TIMESTAMP_MILLIS(7);

        final String cell;

        Style(int index) {
            cell = "<c s=\"" + index + "\"";
        }
    }

    private static final int MAX_COLUMNS = 1 << 14;
    private static final int MAX_CELL_CHARACTERS = Short.MAX_VALUE;
    private static final int MAX_DIGITS = 15;
    private static final long MILLIS_PER_DAY = 86_400_000;

    /** Spreadsheets count days from here, and disagree on those before March 1900. */
    private static final long DAY_ZERO = LocalDate.of(1899, 12, 30).toEpochDay();

    private static final long FIRST_DAY = LocalDate.of(1900, 3, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private Worksheet() {}

    static RowText text(List<Field> columns) {
        if (columns.size() > MAX_COLUMNS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The result is over the limit of " + MAX_COLUMNS
                            + " columns that a worksheet holds. Ask for fewer, or for csv or parquet.");
        }
        JsonBuffer start = new JsonBuffer(0)
                .raw("<worksheet xmlns=\"http://schemas.openxmlformats.org/spreadsheetml/2006/main\">")
                // Wide enough for a timestamp, which would else show as ####.
                .raw("<sheetFormatPr defaultColWidth=\"23\" defaultRowHeight=\"15\"/><sheetData><row>");
        columns.forEach(column -> text(column.name(), column, start));
        return new RowText(
                new String(start.raw("</row>").toByteArray(), UTF_8),
                vectors -> rows(columns, vectors),
                false,
                "</sheetData></worksheet>",
                32 * (columns.size() + 1));
    }

    private static JsonCells rows(List<Field> columns, List<Vector> vectors) {
        Span[] spans = vectors.stream().map(vector -> Span.of(vector, 0, 0)).toArray(Span[]::new);
        JsonCells[] cells = new JsonCells[spans.length];
        Arrays.setAll(cells, i -> cells(columns.get(i), spans[i].values()));
        return (row, out) -> {
            out.raw("<row>");
            for (int i = 0; i < cells.length; i++) {
                if (spans[i].isNull(row)) {
                    out.raw("<c/>");
                } else {
                    cells[i].write(spans[i].index(row), out);
                }
            }
            out.raw("</row>");
        };
    }

    private static JsonCells cells(Field column, Vector vector) {
        JsonCells bare = BareCells.of(column.type(), vector);
        JsonCells text = (row, out) -> {
            int start = out.size;
            bare.write(row, out);
            String value = new String(out.bytes, start, out.size - start, UTF_8);
            out.size = start;
            text(value, column, out);
        };
        if (column.type() instanceof DecimalType || column.type().isInteger()) {
            return exactNumbers(column.type().isInteger() ? Style.INTEGER : Style.GENERAL, bare, text);
        }
        if (!(vector instanceof LongVector longs)) {
            return text;
        }
        long[] values = longs.values();
        long perMilli = column.type().countsNanoseconds() ? 1_000_000 : 1000;
        return switch ((Primitive) column.type()) {
            case BOOLEAN ->
                (row, out) -> out.raw("<c t=\"b\"><v>").number(values[row]).raw("</v></c>");
            case FLOAT, DOUBLE -> either(values, Worksheet::isOrdinary, numbers(Style.GENERAL, bare), text);
            case DATE ->
                either(
                        values,
                        Worksheet::isKnownDay,
                        numbers(Style.DATE, (row, out) -> out.number(values[row] - DAY_ZERO)),
                        text);
            case TIME, TIME_NS ->
                either(
                        values,
                        value ->
                                value % perMilli == 0 && value / perMilli < MILLIS_PER_DAY, // 24:00 would show as 00:00
                        clocks(values, perMilli, 0, Style.TIME, Style.TIME_MILLIS),
                        text);
            default ->
                either(
                        values,
                        value -> value % perMilli == 0 && isKnownDay(Math.floorDiv(value / perMilli, MILLIS_PER_DAY)),
                        clocks(values, perMilli, DAY_ZERO, Style.TIMESTAMP, Style.TIMESTAMP_MILLIS),
                        text);
        };
    }

    private static JsonCells either(long[] values, LongPredicate fits, JsonCells number, JsonCells text) {
        return (row, out) -> (fits.test(values[row]) ? number : text).write(row, out);
    }

    private static JsonCells numbers(Style style, JsonCells digits) {
        String start = style.cell + "><v>";
        return (row, out) -> {
            digits.write(row, out.raw(start));
            out.raw("</v></c>");
        };
    }

    private static JsonCells exactNumbers(Style style, JsonCells digits, JsonCells text) {
        JsonCells number = numbers(style, digits);
        return (row, out) -> {
            int start = out.size;
            digits.write(row, out);
            boolean fits = significantDigits(out.bytes, start, out.size) <= MAX_DIGITS;
            out.size = start;
            (fits ? number : text).write(row, out);
        };
    }

    /** Counts from the first digit that is not zero to the last, or to the point if that is further. */
    private static int significantDigits(byte[] number, int from, int to) {
        int digits = 0;
        int significant = 0;
        boolean fraction = false;
        for (int at = from; at < to; at++) {
            fraction |= number[at] == '.';
            if (number[at] > '0' || (number[at] == '0' && digits > 0)) {
                digits++;
                significant = number[at] == '0' && fraction ? significant : digits;
            }
        }
        return significant;
    }

    /** Times as days and their fraction. */
    private static JsonCells clocks(long[] values, long perMilli, long dayZero, Style whole, Style fractional) {
        JsonCells days = (row, out) -> {
            double value = (double) (values[row] / perMilli - dayZero * MILLIS_PER_DAY) / MILLIS_PER_DAY;
            out.size = Digits.shortest(out.reserve(Digits.MAX_BYTES), out.size, value);
        };
        return either(values, value -> value % (1000 * perMilli) == 0, numbers(whole, days), numbers(fractional, days));
    }

    private static boolean isOrdinary(long encoded) {
        double value = Math.abs(Encodings.toDouble(encoded));
        return value == 0 || (value >= Double.MIN_NORMAL && value <= Double.MAX_VALUE);
    }

    private static boolean isKnownDay(long day) {
        return day >= FIRST_DAY && day <= LAST_DAY;
    }

    private static void text(String value, Field column, JsonBuffer out) {
        if (value.length() > MAX_CELL_CHARACTERS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "Column " + Names.quote(column.name()) + " has a value over the limit of " + MAX_CELL_CHARACTERS
                            + " characters that a cell holds. Leave the column out, or ask for csv or parquet.");
        }
        StringBuilder cell =
                new StringBuilder(Style.TEXT.cell).append(" t=\"inlineStr\"><is><t xml:space=\"preserve\">");
        for (int i = 0; i < value.length(); i++) {
            char next = value.charAt(i);
            switch (next) {
                case '<' -> cell.append("&lt;");
                case '>' -> cell.append("&gt;");
                case '&' -> cell.append("&amp;");
                case '\r' -> cell.append("&#13;");
                case '\n', '\t' -> cell.append(next);
                default -> {
                    if (next < ' ' || next >= 0xFFFE || looksEscaped(value, i)) {
                        cell.append("_x")
                                .append(HexFormat.of().withUpperCase().toHexDigits(next))
                                .append('_');
                    } else {
                        cell.append(next);
                    }
                }
            }
        }
        out.raw(cell.append("</t></is></c>").toString());
    }

    /** What XML cannot hold is written as {@code _xHHHH_}, so text that starts like that needs an escape too. */
    private static boolean looksEscaped(String text, int at) {
        return text.startsWith("_x", at)
                && at + 6 < text.length()
                && text.substring(at + 2, at + 6).chars().allMatch(HexFormat::isHexDigit);
    }
}
