package io.sluice.cli.config;

import io.sluice.engine.EngineSettings;
import io.sluice.model.SluiceException;
import io.sluice.server.route.ParameterType;
import io.sluice.server.route.Route;
import io.sluice.server.route.Routes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A {@link Route} as it is written. */
@Keys.OneOf({"table", "sql", "sql_file"})
public record RouteEntry(
        Optional<String> name,
        String path,
        Optional<String> table,
        Optional<String> sql,
        Optional<SqlFile> sqlFile,
        Map<String, Parameter> parameters,
        List<String> ignore,
        List<String> select,
        Map<String, String> rename,
        Optional<String> filter,
        Optional<String> orderby,
        Optional<String> expand,
        Optional<Boolean> envelope,
        Optional<EngineSettings.Rights> rights) {
    /** See {@link Route.Parameter}. */
    public record Parameter(
            Optional<ParameterType> type,
            Optional<String> column,
            @Keys.Named("default") Optional<String> fallback,
            Optional<Boolean> required) {}

    /** Its SELECT, wherever that is written. */
    public Optional<String> statement() {
        return sql.or(() -> sqlFile.map(SqlFile::text));
    }

    /** Empty if it is wrong on its face, which is among the file's own faults. */
    public Optional<Route> soundRoute() {
        try {
            Route route = toRoute();
            var _ = new Routes(List.of(route));
            return Optional.of(route);
        } catch (IllegalArgumentException | SluiceException _) {
            return Optional.empty();
        }
    }

    public Route toRoute() {
        Map<String, Route.Parameter> declared = new LinkedHashMap<>();
        parameters.forEach((key, given) -> declared.put(
                key, new Route.Parameter(given.type(), given.column(), given.fallback(), given.required())));
        return new Route(
                name,
                path,
                table,
                statement(),
                declared,
                ignore,
                select,
                rename,
                filter,
                orderby,
                expand,
                envelope.orElse(true),
                rights.orElse(EngineSettings.Rights.CALLER));
    }
}
