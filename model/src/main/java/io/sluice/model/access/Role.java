package io.sluice.model.access;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A role, as it is configured. Nothing is granted unless listed.
 *
 * @param tables by a table's name, by {@code SCHEMA.*}, or by {@code *}
 * @param views their names, or {@code *}
 * @param routes the names of routes over SQL, or {@code *}
 * @param history whether the tables of this role may be read in older versions
 */
public record Role(
        Map<String, TableGrant> tables,
        List<String> views,
        List<String> routes,
        boolean sql,
        boolean history,
        boolean metrics) {

    public static final String EVERY = "*";

    public Role {
        tables = Collections.unmodifiableMap(new TreeMap<>(tables));
        views = List.copyOf(views);
        routes = List.copyOf(routes);
    }

    /** Whether a key of {@link #tables} stands for many tables. */
    public static boolean isPattern(String table) {
        return table.equals(EVERY) || table.endsWith("." + EVERY);
    }

    boolean grantsNothing() {
        return tables.isEmpty() && views.isEmpty() && routes.isEmpty() && !sql && !metrics;
    }
}
