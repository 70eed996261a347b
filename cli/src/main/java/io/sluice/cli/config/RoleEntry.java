package io.sluice.cli.config;

import io.sluice.model.access.Role;
import io.sluice.model.access.TableGrant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A {@link Role} as it is written. */
public record RoleEntry(
        Map<String, Grant> tables,
        List<String> views,
        List<String> routes,
        Optional<Boolean> sql,
        Optional<Boolean> history,
        Optional<Boolean> metrics) {

    /** See {@link TableGrant}. An empty {@code include} cannot be written, as it would read as no column and mean all. */
    @Keys.NotBare("needs include, exclude or rows; for the whole table, write {}")
    public record Grant(Optional<OneOrMore<String>> include, Optional<List<String>> exclude, Optional<RowRule> rows) {
        TableGrant toGrant() {
            return new TableGrant(
                    include.map(OneOrMore::values).orElse(List.of()),
                    exclude.orElse(List.of()),
                    rows.map(RowRule::text));
        }
    }

    public Role toRole() {
        Map<String, TableGrant> grants = new LinkedHashMap<>();
        tables.forEach((name, grant) -> grants.put(name, grant.toGrant()));
        return new Role(grants, views, routes, sql.orElse(false), history.orElse(false), metrics.orElse(false));
    }
}
