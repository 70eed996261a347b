package io.sluice.server.route;

import io.sluice.engine.Engine;
import io.sluice.engine.SqlRequest;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.QueryParser;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A route over SQL, whose parameters are bound. */
record SqlEndpoint(Route route, Map<String, Route.Parameter> parameters) implements Endpoint {
    SqlEndpoint {
        if (!route.select().isEmpty()
                || !route.rename().isEmpty()
                || Stream.of(route.filter(), route.orderby(), route.expand()).anyMatch(Optional::isPresent)
                || parameters.values().stream()
                        .anyMatch(parameter -> parameter.column().isPresent())) {
            throw new IllegalArgumentException(
                    "`select`, `rename`, `filter`, `orderby`, `expand` and `column` are for a route over a table. Say it in the SQL.");
        }
    }

    @Override
    public RouteCall call(Arguments arguments, Access access) {
        for (Map.Entry<String, String> other : arguments.others()) {
            if (!other.getKey().equalsIgnoreCase("$format")) {
                throw new SluiceException(
                        ErrorCode.UNKNOWN_OPTION,
                        "This route has no parameter " + Names.quote(other.getKey()) + ", and no option but $format."
                                + Names.suggestion(other.getKey(), parameters.keySet()));
            }
        }
        return new RouteCall.OfSql(
                route,
                request(arguments, access),
                QueryParser.parse(arguments.others()).format());
    }

    @Override
    public void check(Engine engine) {
        engine.describe(request(Arguments.examples(parameters), Access.ALL));
    }

    static void requireSame(Collection<String> declared, Collection<String> used) {
        for (String name : used) {
            if (declared.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        "$" + name + " is not in the route's path or `parameters`." + Names.suggestion(name, declared));
            }
        }
        for (String name : declared) {
            if (used.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        "The SQL does not use " + Names.quote(name) + ". Write it there as $" + name
                                + ", or list it under `ignore`.");
            }
        }
    }

    private SqlRequest request(Arguments arguments, Access access) {
        Map<String, Scalar.Constant> values = new HashMap<>();
        parameters.forEach(
                (name, parameter) -> values.put(name, parameter.readAs().constant(arguments.only(name, parameter))));
        return new SqlRequest(route.sql().orElseThrow(), values, access, Optional.of(route.rights()));
    }
}
