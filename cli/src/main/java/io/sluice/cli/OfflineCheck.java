package io.sluice.cli;

import io.sluice.cli.config.Config;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.config.Fault;
import io.sluice.cli.config.RouteEntry;
import io.sluice.duckdb.DuckDb;
import io.sluice.engine.select.Definitions;
import io.sluice.engine.select.SqlParser;
import io.sluice.model.SluiceException;
import io.sluice.server.route.Routes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Checks the SQL of views and routes as far as can be done without the lake. */
final class OfflineCheck {
    /** It only parses, so it needs no folder to spill to. */
    private static final DuckDb.Settings PARSING = new DuckDb.Settings(256 << 20, Path.of(""));

    private final ConfigFile configFile;
    private final List<Fault> faults = new ArrayList<>();

    private OfflineCheck(ConfigFile configFile) {
        this.configFile = configFile;
    }

    static List<Fault> of(ConfigFile configFile) {
        OfflineCheck check = new OfflineCheck(configFile);
        try (DuckDb database = new DuckDb(PARSING)) {
            check.run(configFile.config(), new SqlParser(database));
        }
        return List.copyOf(check.faults);
    }

    private void run(Config config, SqlParser parser) {
        Definitions views = new Definitions(parser, Settings.views(config));
        config.views()
                .forEach(
                        (name, view) -> attempt(List.of("views", name, view.selectKey()), () -> views.statement(name)));
        for (int i = 0; i < config.routes().size(); i++) {
            RouteEntry route = config.routes().get(i);
            attempt(
                    List.of("routes", Integer.toString(i)),
                    () -> route.statement()
                            .ifPresent(
                                    sql -> parameters(route, parser.parse(sql).parameters())));
        }
    }

    private static void parameters(RouteEntry entry, List<String> used) {
        entry.soundRoute().ifPresent(route -> Routes.checkSql(route, used));
    }

    private void attempt(List<String> path, Runnable check) {
        try {
            check.run();
        } catch (SluiceException e) {
            faults.add(configFile.places().blame(path, e.getMessage()));
        }
    }
}
