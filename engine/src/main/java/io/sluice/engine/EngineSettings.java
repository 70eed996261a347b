package io.sluice.engine;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How the engine runs.
 *
 * @param tables settings by the name of a table or view; others have {@link Table#DEFAULT}
 * @param views no two names differ only in case
 * @param queryTime how long a request may wait and run before it fails
 * @param sqlMemoryBytes what users' SQL and views may hold together, hot tables included
 */
public record EngineSettings(
        Map<String, Table> tables,
        Map<String, View> views,
        String cursorSecret,
        Duration queryTime,
        long sqlMemoryBytes,
        EngineChoice choice) {
    public static final Duration DEFAULT_QUERY_TIME = Duration.ofSeconds(60);

    /**
     * How one table is served.
     *
     * @param warm columns to index at start rather than on first use
     * @param freshness a request sees every commit that is older than this; without it, the catalog's default counts
     * @param key columns whose values no two rows share; empty if none is declared
     * @param ignoreCase text columns that match regardless of case
     */
    public record Table(
            List<String> warm,
            Optional<Duration> freshness,
            List<String> key,
            List<String> ignoreCase,
            Map<String, Relation> relations) {
        public static final Table DEFAULT = new Table(List.of(), Optional.empty(), List.of(), List.of(), Map.of());

        public Table(List<String> warm, Duration freshness) {
            this(warm, Optional.of(freshness), List.of(), List.of(), Map.of());
        }
    }

    /**
     * Leads from a row to those of another table: to one if {@code on} covers that table's key, and else to many.
     *
     * @param on the other table's column for each of this one's; not empty
     * @param reverse the name under which the other table gets the opposite relation
     */
    public record Relation(String to, Map<String, String> on, Optional<String> reverse) {}

    /** A SELECT that is served like a table. */
    public record View(String sql, boolean materialize, Rights rights) {}

    /** Whose rights the SQL of a view or route runs with. */
    public enum Rights {
        CALLER,
        OWNER
    }

    public EngineSettings {
        tables = Map.copyOf(tables);
        views = Map.copyOf(views);
    }

    /** With no views, and the default memory for SQL. */
    public EngineSettings(Map<String, Table> tables, String cursorSecret, Duration queryTime, EngineChoice choice) {
        this(tables, Map.of(), cursorSecret, queryTime, 1L << 30, choice);
    }

    /** The settings of a table, given its own name. */
    public Table of(String name) {
        Table exact = tables.get(name);
        return exact != null
                ? exact
                : tables.entrySet().stream()
                        .filter(entry -> names(entry.getKey(), name))
                        .max(Comparator.comparingInt(entry -> entry.getKey().length()))
                        .map(Map.Entry::getValue)
                        .orElse(Table.DEFAULT);
    }

    /** Like requests, settings may name a table in another case, and leave out the default schema unless a view has that name. */
    public boolean names(String written, String table) {
        return written.equalsIgnoreCase(table)
                || (("dbo." + written).equalsIgnoreCase(table)
                        && views.keySet().stream().noneMatch(written::equalsIgnoreCase));
    }

    @Override
    public String toString() {
        return "EngineSettings[tables=" + tables + ", views=" + views.keySet() + ", queryTime=" + queryTime
                + ", choice=" + choice + "]";
    }
}
