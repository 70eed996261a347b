package io.sluice.server.route;

import io.sluice.engine.Engine;
import io.sluice.model.bind.Access;
import java.util.Map;

/** What a route does with a request's arguments. */
sealed interface Endpoint permits TableEndpoint, SqlEndpoint {
    /** Throws an {@link IllegalArgumentException} or a {@link SluiceException} if the route is wrong on its face. */
    static Endpoint of(Route route, Map<String, Route.Parameter> parameters) {
        return route.table().isPresent() ? new TableEndpoint(route, parameters) : new SqlEndpoint(route, parameters);
    }

    RouteCall call(Arguments arguments, Access access);

    /** Throws a {@link SluiceException} if the route does not fit the lake. Blocks. */
    void check(Engine engine);
}
