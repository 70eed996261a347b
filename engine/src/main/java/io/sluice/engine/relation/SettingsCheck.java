package io.sluice.engine.relation;

import io.sluice.engine.Engine;
import io.sluice.engine.EngineSettings;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Binder;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.query.QueryParser;
import io.sluice.model.type.Primitive;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Holds what the settings say of one table against the lake. */
public final class SettingsCheck {
    private final Declarations declarations;
    private final Tables tables;
    private final Tables.Table table;
    private final List<Engine.Fault> faults = new ArrayList<>();

    private SettingsCheck(Declarations declarations, Tables tables, Tables.Table table) {
        this.declarations = declarations;
        this.tables = tables;
        this.table = table;
    }

    /** Reads the table's key, if it has one. */
    public static List<Engine.Fault> of(
            Declarations declarations, Tables tables, Tables.Table table, EngineSettings.Table settings) {
        SettingsCheck check = new SettingsCheck(declarations, tables, table);
        Binder binder = table.binder();
        settings.warm()
                .forEach(column -> check.attempt(() -> binder.bind(QueryParser.select(List.of(column))), "warm"));
        check.attempt(() -> requireText(table, settings.ignoreCase()), "ignore_case");
        if (!settings.key().isEmpty()) {
            check.attempt(() -> check.requireUnique(binder.ignoringCase(settings.ignoreCase()), settings.key()), "key");
        }
        settings.relations().keySet().forEach(name -> check.attempt(() -> check.follow(name), "relations", name));
        return check.faults;
    }

    /** A misspelt column in {@code ignore_case} would otherwise lose matches in silence. */
    static void requireText(Tables.Table table, List<String> ignoreCase) {
        for (String column : ignoreCase) {
            try {
                if (!table.binder().hides(column)
                        && table.binder().keyColumn(column).column().type() != Primitive.STRING) {
                    throw new SluiceException(ErrorCode.INVALID_QUERY, Names.quote(column) + " is not text.");
                }
            } catch (SluiceException e) {
                throw new SluiceException(
                        ErrorCode.TABLE_UNREADABLE,
                        "The `ignore_case` of " + Names.quote(table.name()) + " does not fit the table. "
                                + e.getMessage(),
                        e);
            }
        }
    }

    private void requireUnique(Binder binder, List<String> columns) {
        Key key = new Key(columns.stream().map(binder::keyColumn).toList());
        Condition complete = Conditions.and(key.terms().stream()
                .map(term -> Conditions.in(term, ValueSets.NOT_NULL))
                .toList());
        key.requireUnique(table.name(), complete, plan -> table.read(plan, Optional.empty()));
    }

    private void follow(String relation) {
        new Navigation(declarations, tables, Instant.now(), false).enter(table).use(relation);
    }

    private void attempt(Runnable test, String... path) {
        try {
            test.run();
        } catch (SluiceException e) {
            faults.add(new Engine.Fault(List.of(path), e.getMessage()));
        }
    }
}
