package io.sluice.model.access;

import io.sluice.model.bind.Access;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The roles of one configuration. Safe for concurrent use. */
public final class Roles {
    private record Known(Role role, RoleTables tables) {}

    private final Map<String, Known> byName = new HashMap<>();

    public Roles(Map<String, Role> roles) {
        roles.forEach((name, role) -> byName.put(name, new Known(role, new RoleTables(role))));
    }

    /**
     * Takes microseconds, so keep the result for as long as the claims hold.
     *
     * @param roles matched exactly; unknown ones grant nothing
     * @param claims as JSON gives them: strings, numbers, booleans, lists and maps
     */
    public Grants grants(Set<String> roles, Map<String, Object> claims) {
        List<Known> held =
                roles.stream().map(byName::get).filter(Objects::nonNull).toList();
        List<Role> own = held.stream().map(Known::role).toList();
        Claims values = new Claims(claims);
        List<RoleTables.Held> tables =
                held.stream().map(known -> known.tables().heldWith(values)).toList();
        return new Grants(
                new RoleAccess(
                        tables,
                        own.stream().flatMap(role -> role.views().stream()).toList(),
                        values.missing()),
                own.stream().flatMap(role -> role.routes().stream()).collect(Collectors.toSet()),
                own.stream().anyMatch(Role::sql),
                own.stream().anyMatch(Role::metrics),
                own.stream().allMatch(Role::grantsNothing));
    }

    /** What it takes to read one view and no table. */
    public static Access onlyView(String name) {
        return new RoleAccess(List.of(), List.of(name), List.of());
    }
}
