package io.sluice.cli.config;

import io.sluice.cli.config.Places.Place;
import io.sluice.cli.config.RecordBinder.Scalar;
import io.sluice.model.Names;
import io.sluice.model.access.Role;
import io.sluice.server.auth.ApiKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * The rules that tie {@code auth} and {@code roles} to each other and to the rest of the file. They go by what is
 * written rather than by what could be loaded, so that they hold offline too, where a key has no secret.
 */
final class AccessRules {
    private final Places places;
    private final List<Scalar> scalars;
    private final List<Fault> faults = new ArrayList<>();

    private AccessRules(Places places, List<Scalar> scalars) {
        this.places = places;
        this.scalars = scalars;
    }

    static List<Fault> faults(Config config, Places places, List<Scalar> scalars) {
        AccessRules rules = new AccessRules(places, scalars);
        rules.rolesApply(config);
        rules.rolesExist();
        rules.secretsDiffer();
        List<String> views = places.keysBelow("views");
        List<String> routes = rules.routeNames();
        config.roles().forEach((name, role) -> {
            role.tables().keySet().forEach(table -> rules.nameOrPattern(name, table));
            rules.granted(name, "view", role.views(), views, String::equalsIgnoreCase);
            rules.granted(name, "route", role.routes(), routes, String::equals);
        });
        return rules.faults;
    }

    /** Roles that nobody signs in to would make an open server look protected. */
    private void rolesApply(Config config) {
        boolean open = !places.has(List.of("auth")) || config.auth().orElse(null) == Auth.Open.NONE;
        if (open && !places.keysBelow("roles").isEmpty()) {
            faults.add(places.blame(
                    List.of("roles"),
                    "roles hide nothing unless callers sign in; put keys, oidc or anonymous under `auth`"));
        }
    }

    private void rolesExist() {
        List<String> roles = places.keysBelow("roles");
        for (Scalar scalar : scalars) {
            if (scalar.value() instanceof RoleName(String name) && !roles.contains(name)) {
                faults.add(places.blame(scalar.place(), "there is no such role under `roles`" + hint(name, roles)));
            }
        }
    }

    private void secretsDiffer() {
        Map<ApiKey.Secret, Place> seen = new HashMap<>();
        for (Scalar scalar : scalars) {
            Place first =
                    scalar.value() instanceof ApiKey.Secret secret ? seen.putIfAbsent(secret, scalar.place()) : null;
            if (first != null) {
                faults.add(places.blame(
                        scalar.place(), "the key on line " + first.line() + " has the same secret; give each its own"));
            }
        }
    }

    /** Taken for a name, {@code hr_*} would fit no table, and leave those that it was meant for to a wider pattern. */
    private void nameOrPattern(String role, String table) {
        int star = table.indexOf('*');
        if (star >= 0 && (star < table.length() - 1 || !Role.isPattern(table))) {
            faults.add(places.blame(
                    List.of("roles", role, "tables", table),
                    "the only patterns are * and SCHEMA.*; list the tables by name"));
        }
    }

    private List<String> routeNames() {
        return scalars.stream()
                .filter(scalar -> scalar.place().key().equals("routes.name"))
                .map(scalar -> scalar.value().toString())
                .toList();
    }

    private void granted(
            String role, String noun, List<String> names, List<String> known, BiPredicate<String, String> same) {
        for (String name : names) {
            if (!name.equals("*") && known.stream().noneMatch(other -> same.test(name, other))) {
                faults.add(places.blame(
                        List.of("roles", role, noun + "s"),
                        "no " + noun + " is named " + Names.quote(name) + hint(name, known)));
            }
        }
    }

    private static String hint(String name, List<String> known) {
        return Names.nearest(name, known)
                .map(found -> "; did you mean " + found + "?")
                .orElse("");
    }
}
