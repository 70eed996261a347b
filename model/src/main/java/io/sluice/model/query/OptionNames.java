package io.sluice.model.query;

import io.sluice.model.Names;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The names of the options, and what a caller who wrote another name probably meant. */
public final class OptionNames {
    static final List<String> ALL = List.of(
            "$filter",
            "$select",
            "$expand",
            "$orderby",
            "$top",
            "$skip",
            "$count",
            "$apply",
            "$first",
            "$after",
            "$version",
            "$asof",
            "$format");

    /** Those that a relation in {@code $expand} takes. */
    static final List<String> IN_EXPAND = List.of("$select", "$filter", "$orderby", "$top", "$skip", "$expand");

    /** What SQL and other APIs call them. */
    private static final Map<String, String> SYNONYMS = Map.of(
            "$where", "$filter",
            "$fields", "$select",
            "$columns", "$select",
            "$sort", "$orderby",
            "$order", "$orderby",
            "$limit", "$top",
            "$offset", "$skip",
            "$groupby", "$apply",
            "$pagesize", "$first",
            "$cursor", "$after");

    private OptionNames() {}

    /** Advice for a parameter that is no column, if it looks like an attempt at an option. */
    public static Optional<String> adviceFor(String parameter) {
        if (parameter.isEmpty()) {
            return Optional.of("If a shell has removed an option such as $filter, put the URL in single quotes.");
        }
        if (parameter.startsWith(" ")) {
            return Optional.of("An & starts a new parameter. Join tests with 'and', and write an & in text as %26.");
        }
        if (parameter.contains("<") || parameter.contains(">") || parameter.endsWith("!") || parameter.endsWith("]")) {
            return Optional.of("COLUMN=VALUE tests only for equality; compare with $filter=COLUMN gt VALUE.");
        }
        String name = "$" + parameter.toLowerCase(Locale.ROOT).replaceAll("[\\\\$_]", "");
        return Optional.of(SYNONYMS.getOrDefault(name, name))
                .filter(ALL::contains)
                .map(option -> "Did you mean the option " + option + "?");
    }

    /** As {@link Names#suggestion}, for an unknown option in lower case. */
    static String suggestion(String option) {
        return Names.suggestion(SYNONYMS.getOrDefault(option, option), ALL);
    }
}
