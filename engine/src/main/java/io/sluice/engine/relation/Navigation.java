package io.sluice.engine.relation;

import io.sluice.model.query.Query;
import io.sluice.model.query.QueryLimits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The relations that one request follows. For one thread at a time. */
public final class Navigation {
    private final Declarations declarations;
    private final Tables tables;
    private final Instant now;
    private final boolean current;
    private final List<String> meaning = new ArrayList<>();
    private int uses;

    /**
     * Starts with no table open.
     *
     * @param now the value of {@code now()}
     * @param current false for older versions, which may lack columns that the settings name
     */
    public Navigation(Declarations declarations, Tables tables, Instant now, boolean current) {
        this.current = current;
        this.declarations = declarations;
        this.tables = tables;
        this.now = now;
    }

    /** Reads the tables that the query's filters follow relations to. */
    public ExpandedPlan bind(Tables.Table table, Query query) {
        return new ExpandedPlan(enter(table), query);
    }

    /** All that the settings have added to what was bound. It changes whenever they would change its answer. */
    public List<String> meaning() {
        return meaning;
    }

    RelatedTable enter(Tables.Table table) {
        Declarations.Declared declared = declarations.of(table.name());
        if (current) {
            SettingsCheck.requireText(table, declared.ignoreCase());
        }
        meaning.addAll(declared.ignoreCase());
        return new RelatedTable(this, table, declared);
    }

    /** Counts a use of a relation against the limit. */
    void use(Join join) {
        QueryLimits.check(++uses, QueryLimits.MAX_RELATIONS, "relations to expand or follow");
        meaning.add(join.meaning());
    }

    Tables tables() {
        return tables;
    }

    Instant now() {
        return now;
    }
}
