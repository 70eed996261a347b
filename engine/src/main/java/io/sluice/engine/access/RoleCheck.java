package io.sluice.engine.access;

import io.sluice.engine.Engine;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.catalog.Reading;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Role;
import io.sluice.model.access.TableGrant;
import io.sluice.model.bind.Binder;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.QueryParser;
import io.sluice.model.query.Rule;
import io.sluice.model.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Holds a role against the lake. Whatever it finds grants nothing while the server runs. */
public final class RoleCheck {
    private final Catalog catalog;
    private final Set<String> views = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> entryOfTable = new HashMap<>();
    private final List<Engine.Fault> faults = new ArrayList<>();

    private RoleCheck(Catalog catalog, Set<String> views) {
        this.catalog = catalog;
        this.views.addAll(views);
    }

    /** Blocks. A pattern is not checked: one with a rule is meant to leave out the tables that the rule does not fit. */
    public static List<Engine.Fault> of(Role role, Catalog catalog, Set<String> views) {
        RoleCheck check = new RoleCheck(catalog, views);
        role.tables().forEach((name, grant) -> {
            if (!Role.isPattern(name)) {
                check.attempt(() -> check.table(name, grant), "tables", name);
            }
        });
        role.views().stream()
                .filter(view -> !view.equals(Role.EVERY) && !check.views.contains(view))
                .forEach(view -> check.fault(
                        "There is no view " + Names.quote(view) + "." + Names.suggestion(view, check.views), "views"));
        return check.faults;
    }

    private void table(String name, TableGrant grant) {
        if (views.contains(name)) {
            fault(
                    Names.quote(name) + " is a view. List it under `views`, and give the rules to its tables.",
                    "tables",
                    name);
            return;
        }
        Catalog source = catalog.prunes(name) ? catalog.narrowedTo(Condition.NEVER) : catalog;
        Reading table = source.latest(name, catalog.defaultFreshness(name));
        if (!Names.withoutDefaultSchema(name).equalsIgnoreCase(Names.withoutDefaultSchema(table.name()))) {
            fault("Write the table's name as " + Names.quote(table.name()) + ".", "tables", name);
        }
        String other = entryOfTable.put(table.name(), name);
        if (other != null) {
            fault(Names.quote(other) + " also names " + Names.quote(table.name()) + ". Merge the two.", "tables", name);
        }
        List<Field> columns = table.snapshot().schema().fields();
        Binder binder = Binder.of(columns, Condition.ALWAYS);
        Set<Scalar> shown = new HashSet<>();
        attempt(
                () -> shown.addAll(binder.bind(
                                grant.include().isEmpty()
                                        ? QueryParser.parse(List.of())
                                        : QueryParser.select(grant.include()))
                        .terms()),
                "tables",
                name,
                "include");
        if (!grant.exclude().isEmpty()) {
            attempt(
                    () -> {
                        if (shown.removeAll(binder.bind(QueryParser.select(grant.exclude()))
                                        .terms())
                                && shown.isEmpty()) {
                            fault("This leaves no column. To hide the table, leave it out.", "tables", name, "exclude");
                        }
                    },
                    "tables",
                    name,
                    "exclude");
        }
        grant.rows()
                .ifPresent(rule -> attempt(() -> binder.where(new Rule(rule).withoutClaims()), "tables", name, "rows"));
    }

    private void attempt(Runnable test, String... path) {
        try {
            test.run();
        } catch (SluiceException e) {
            fault(e.getMessage(), path);
        }
    }

    private void fault(String cause, String... path) {
        faults.add(new Engine.Fault(List.of(path), cause));
    }
}
