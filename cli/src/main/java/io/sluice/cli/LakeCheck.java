package io.sluice.cli;

import io.sluice.cli.config.Config;
import io.sluice.cli.config.Fault;
import io.sluice.cli.config.Places;
import io.sluice.cli.config.RoleEntry;
import io.sluice.duckdb.Sql;
import io.sluice.engine.Engine;
import io.sluice.engine.Failures;
import io.sluice.engine.SqlRequest;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.catalog.Unidentified;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Role;
import io.sluice.model.access.TableGrant;
import io.sluice.model.bind.Access;
import io.sluice.server.route.Routes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Holds a configuration against its lake, and gives each fault its line. Blocks. */
final class LakeCheck {
    private final Engine engine;
    private final Config config;
    private final Places places;
    private final List<Fault> faults = new ArrayList<>();

    private LakeCheck(Deployment deployment) {
        engine = deployment.engine();
        config = deployment.config();
        places = deployment.workspace().configFile().places();
    }

    /** Loads every table, and reads every declared key. */
    static List<Fault> of(Deployment deployment) {
        return run(deployment, true, _ -> true);
    }

    /** Spares the costly checks whose outcome the differences from {@code other} cannot have changed. */
    static List<Fault> ofEdit(Deployment deployment, Deployment other) {
        boolean moved = !deployment.sources().equals(other.sources());
        boolean all =
                moved || !deployment.config().views().equals(other.config().views());
        Map<String, Config.Table> tables = deployment.config().tables();
        return run(
                deployment,
                moved,
                name -> all
                        || !Objects.equals(
                                tables.get(name), other.config().tables().get(name)));
    }

    /** Only the entries that limit a pattern: a misspelt one would leave its table to the pattern, whole. */
    static List<Fault> ofStart(Deployment deployment) {
        LakeCheck check = new LakeCheck(deployment);
        check.config.roles().forEach((name, entry) -> {
            Map<String, TableGrant> limits = new HashMap<>(entry.toRole().tables());
            if (limits.keySet().removeIf(Role::isPattern)) {
                limits.values().removeIf(TableGrant.WHOLE::equals);
                if (!limits.isEmpty()) {
                    Role limiting = new Role(limits, List.of(), List.of(), false, false, false);
                    check.below(List.of("roles", name), () -> check.engine.check(limiting));
                }
            }
        });
        return List.copyOf(check.faults);
    }

    private static List<Fault> run(Deployment deployment, boolean sources, Predicate<String> tables) {
        LakeCheck check = new LakeCheck(deployment);
        if (!sources || check.sources(deployment.lake().catalog())) {
            check.config.views().forEach(check::view);
            check.config.tables().keySet().stream().filter(tables).forEach(check::table);
            for (int i = 0; i < check.config.routes().size(); i++) {
                check.route(i);
            }
            check.config.roles().forEach(check::role);
        }
        check.faults.sort(Comparator.comparingInt(Fault::line));
        return List.copyOf(check.faults);
    }

    /** Whether the lake can be reached; if not, everything else would fail for that one cause. */
    private boolean sources(Catalog catalog) {
        return attempt(List.of("lake"), () -> {
            for (Unidentified table : catalog.listWithin(Optional.empty()).unidentified()) {
                if (config.shortcuts().containsKey(table.name())) {
                    fault(List.of("shortcuts", table.name()), table.reason());
                }
            }
        });
    }

    private void view(String name, Config.View view) {
        attempt(
                List.of("views", name, view.selectKey()),
                () -> engine.describe(new SqlRequest("FROM " + Sql.identifier(name), Map.of(), Access.ALL)));
    }

    private void table(String name) {
        below(List.of("tables", name), () -> engine.check(name));
    }

    private void role(String name, RoleEntry role) {
        below(List.of("roles", name), () -> engine.check(role.toRole()));
    }

    private void below(List<String> path, Supplier<List<Engine.Fault>> check) {
        attempt(path, () -> {
            for (Engine.Fault fault : check.get()) {
                fault(Stream.concat(path.stream(), fault.path().stream()).toList(), fault.cause());
            }
        });
    }

    private void route(int position) {
        config.routes()
                .get(position)
                .soundRoute()
                .ifPresent(route ->
                        attempt(List.of("routes", Integer.toString(position)), () -> Routes.check(route, engine)));
    }

    private boolean attempt(List<String> path, Runnable check) {
        try {
            check.run();
            return true;
        } catch (RuntimeException e) {
            if (!(Failures.unwrap(e) instanceof SluiceException known)) {
                throw e;
            }
            fault(path, known.getMessage());
            return false;
        }
    }

    private void fault(List<String> path, String cause) {
        faults.add(places.blame(path, cause));
    }
}
