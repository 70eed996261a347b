package io.sluice.lake.text;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells titles, headers and data apart. Rows are passed over as titles only on evidence. Without it the first row is the
 * header, so that a wrong judgement keeps every value, or ends in an error about a row that is too long.
 */
final class CsvHeader {
    private enum Look {
        BLANK,
        TEXT,
        /** A number that is as likely to head a column as to be in one. */
        YEAR,
        NUMBER,
        OTHER_VALUE
    }

    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private CsvHeader() {}

    /** The index of the table's first record; the number of records if all are empty. */
    static int find(List<List<String>> records) {
        int first = 0;
        while (first < records.size() && filled(records.get(first)) == 0) {
            first++;
        }
        long widestAbove = 0;
        for (int at = first; at < records.size(); at++) {
            List<String> row = records.get(at);
            if (at > first
                    && filled(row) > widestAbove
                    && isHeaderUnderTitles(records.subList(first, at), records.subList(at, records.size()))) {
                return at;
            }
            widestAbove = Math.max(widestAbove, filled(row));
            if (widestAbove > 2 || (filled(row) > 0 && look(row.get(0)) != Look.TEXT)) {
                break;
            }
        }
        return first;
    }

    /** Whether the first row holds values like those below it, and nothing that looks like their name. */
    static boolean isData(List<List<String>> table) {
        List<String> first = table.getFirst();
        boolean alike = false;
        for (int column = 0; column < first.size(); column++) {
            Look top = look(first.get(column));
            Look below = lookBelow(table, column);
            if (top == Look.TEXT && isValue(below)) {
                return false;
            }
            alike |= isValue(top) && (top == below || (below == Look.BLANK && top != Look.YEAR));
        }
        // A header of 0, 1, 2 is what pandas writes for unnamed columns.
        return alike
                && !IntStream.range(0, Math.max(2, first.size()))
                        .mapToObj(Integer::toString)
                        .toList()
                        .equals(first);
    }

    private static boolean isHeaderUnderTitles(List<List<String>> above, List<List<String>> table) {
        List<String> header = table.getFirst();
        if (header.stream().map(CsvHeader::look).anyMatch(look -> isValue(look) && look != Look.YEAR)
                || isData(table)) {
            return false;
        }
        boolean setApart = filled(above.getLast()) == 0;
        boolean namesValues = IntStream.range(0, header.size())
                .anyMatch(column -> look(header.get(column)) == Look.TEXT && isValue(lookBelow(table, column)));
        if (above.stream().anyMatch(row -> filled(row) > 1)) {
            // Export details: a label and a value on each line.
            boolean labelled = above.stream().anyMatch(row -> row.get(0).strip().endsWith(":"));
            return (setApart && (namesValues || labelled)) || (namesValues && labelled);
        }
        boolean sentence = above.getFirst().getFirst().strip().contains(" ");
        boolean hasRows = table.size() > 1 && table.get(1).size() == header.size();
        return namesValues || (setApart && (hasRows || sentence)) || (sentence && hasRows && filled(header) > 2);
    }

    /** How the cells under the first row look: like the first that is not blank. */
    private static Look lookBelow(List<List<String>> table, int column) {
        for (List<String> row : table.subList(1, table.size())) {
            if (column < row.size() && !row.get(column).isBlank()) {
                return look(row.get(column));
            }
        }
        return Look.BLANK;
    }

    private static Look look(String cell) {
        String text = cell.strip();
        if (text.isEmpty()) {
            return Look.BLANK;
        }
        if (YEAR.matcher(text).matches()) {
            return Look.YEAR;
        }
        for (Spelling spelling : Spelling.ALL) {
            Object value = spelling.read(text);
            if (value != null) {
                return value instanceof Number ? Look.NUMBER : Look.OTHER_VALUE;
            }
        }
        return Look.TEXT;
    }

    private static boolean isValue(Look look) {
        return look != Look.BLANK && look != Look.TEXT;
    }

    private static long filled(List<String> row) {
        return row.stream().filter(cell -> !cell.isBlank()).count();
    }
}
