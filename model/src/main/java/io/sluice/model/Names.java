package io.sluice.model;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Names as users write them, and suggestions for one that was not found. */
public final class Names {
    /** Longer names are compared by their beginnings, which bounds the cost of a suggestion. */
    private static final int COMPARED_CHARS = 64;

    private static final String DEFAULT_SCHEMA = "dbo.";

    private Names() {}

    /** A table's name as a request may shorten it. Two names can stand for one table only if these match but for case. */
    public static String withoutDefaultSchema(String table) {
        int start = 0;
        while (!table.regionMatches(true, start, DEFAULT_SCHEMA, 0, DEFAULT_SCHEMA.length())) {
            start = table.indexOf('.', start) + 1;
            if (start == 0) {
                return table;
            }
        }
        return table.substring(0, start) + table.substring(start + DEFAULT_SCHEMA.length());
    }

    /** The candidate that takes the fewest edits to reach, ignoring case; empty only when there are none. */
    public static Optional<String> nearest(String name, Collection<String> candidates) {
        String wanted = comparable(name);
        String best = null;
        int bestDistance = Integer.MAX_VALUE;
        for (String candidate : candidates) {
            int distance = distance(wanted, comparable(candidate));
            if (distance < bestDistance) {
                best = candidate;
                bestDistance = distance;
            }
        }
        return Optional.ofNullable(best);
    }

    /** A sentence to append to an error message, with its leading space; empty when there are no candidates. */
    public static String suggestion(String name, Collection<String> candidates) {
        return nearest(name, candidates)
                .map(found -> " Did you mean '" + found + "'?")
                .orElse("");
    }

    /** A caller's text in quotes, cut to a length that suits a message. */
    public static String quote(String text) {
        return text.codePointCount(0, text.length()) <= COMPARED_CHARS
                ? "'" + text + "'"
                : "'" + text.substring(0, text.offsetByCodePoints(0, COMPARED_CHARS)) + "...'";
    }

    private static String comparable(String name) {
        return name.substring(0, Math.min(name.length(), COMPARED_CHARS)).toLowerCase(Locale.ROOT);
    }

    /** Insertions and deletions only, so that a name's abbreviation is nearer to it than to an unrelated short name. */
    private static int distance(String a, String b) {
        int[] common = new int[b.length() + 1];
        for (int i = 0; i < a.length(); i++) {
            int diagonal = 0;
            for (int j = 1; j <= b.length(); j++) {
                int above = common[j];
                common[j] = a.charAt(i) == b.charAt(j - 1) ? diagonal + 1 : Math.max(above, common[j - 1]);
                diagonal = above;
            }
        }
        return a.length() + b.length() - 2 * common[b.length()];
    }
}
