package io.sluice.lake.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the table lies in a CSV file, judged from the file's start.
 *
 * @param firstRecord the number of records, empty ones included, above the table's first row
 * @param hasHeader false when that row is data
 */
record CsvLayout(CsvDialect dialect, int firstRecord, boolean hasHeader) {
    private static final int SAMPLE_CHARS = 256 * 1024;
    private static final int SAMPLE_RECORDS = 100;
    /** Among equals the last wins: a pipe or a comma is often part of a value, a semicolon or a tab seldom. */
    private static final List<Character> SEPARATORS = List.of('|', ',', ';', '\t');

    private static final long NO_TABLE = Long.MAX_VALUE;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([^\"\r\n])\"?[,;\t]*(?:\r\n?|\n|\\z)");

    /** A way to read the sample, and how many of its rows then do not fit the first. */
    private record Trial(CsvLayout layout, long misfits) {}

    static CsvLayout of(RowReader.Source source, boolean tabsExpected) throws IOException {
        String sample = sample(source);
        Matcher declared = SEPARATOR_LINE.matcher(sample);
        if (declared.lookingAt()) {
            return attempt(sample.substring(declared.end()), declared.group(1).charAt(0), 1)
                    .layout();
        }
        Trial best = attempt(sample, tabsExpected ? '\t' : ',', 0);
        for (char separator : SEPARATORS) {
            if (sample.indexOf(separator) >= 0) {
                Trial trial = attempt(sample, separator, 0);
                if (trial.misfits() != NO_TABLE && trial.misfits() <= best.misfits()) {
                    best = trial;
                }
            }
        }
        return best.layout();
    }

    private static Trial attempt(String sample, char separator, int recordsAbove) {
        CsvDialect dialect = new CsvDialect(separator, false);
        List<List<String>> records = records(sample, dialect);
        int first = CsvHeader.find(records);
        if (first < records.size() && isPadded(records.get(first))) {
            dialect = new CsvDialect(separator, true);
            records = records(sample, dialect);
            first = CsvHeader.find(records);
        }
        List<List<String>> table = records.subList(first, records.size());
        CsvLayout layout = new CsvLayout(dialect, recordsAbove + first, table.isEmpty() || !CsvHeader.isData(table));
        int width = table.isEmpty() ? 0 : table.getFirst().size();
        if (width < 2) {
            return new Trial(layout, NO_TABLE);
        }
        // A title counts against a separator, since under another one it may be the header.
        long titles = records.subList(0, first).stream()
                .filter(row -> !row.stream().allMatch(String::isBlank))
                .count();
        return new Trial(
                layout, titles + table.stream().filter(row -> !fits(row, width)).count());
    }

    /** A short row fits. A quoted cell that was split, and so has half its quotes, shows a wrong separator. */
    private static boolean fits(List<String> row, int width) {
        return row.stream().allMatch(String::isBlank)
                || (row.size() > 1
                        && row.stream().skip(width).allMatch(String::isBlank)
                        && row.stream().allMatch(CsvLayout::hasPairedQuotes));
    }

    private static boolean isPadded(List<String> header) {
        List<String> later =
                header.stream().skip(1).filter(cell -> !cell.isBlank()).toList();
        return !later.isEmpty() && later.stream().allMatch(cell -> cell.startsWith(" "));
    }

    private static boolean hasPairedQuotes(String cell) {
        return cell.chars().filter(c -> c == '"').count() % 2 == 0;
    }

    private static List<List<String>> records(String sample, CsvDialect dialect) {
        List<List<String>> records = new ArrayList<>();
        try {
            Iterator<CsvRecord> parsed = dialect.parse(new StringReader(sample)).iterator();
            while (records.size() < SAMPLE_RECORDS && parsed.hasNext()) {
                records.add(parsed.next().getFields());
            }
        } catch (CsvParseException e) {
            // The sample ends inside a cell, the separator is wrong, or reading the rows will report the fault.
        }
        return records;
    }

    private static String sample(RowReader.Source source) throws IOException {
        try (Reader text = source.open()) {
            StringWriter sample = new StringWriter();
            char[] buffer = new char[8192];
            for (int read = text.read(buffer);
                    read >= 0 && sample.getBuffer().length() < SAMPLE_CHARS;
                    read = text.read(buffer)) {
                sample.write(buffer, 0, read);
            }
            return sample.toString();
        }
    }
}
