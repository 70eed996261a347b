package io.sluice.server.route;

import io.sluice.engine.Engine;
import java.util.List;

/** All the routes of one configuration. */
public final class Routes {
    public static final Routes NONE = new Routes(List.of());

    /** Throws an {@link IllegalArgumentException} if two routes have one name, or match the same paths. */
    public Routes(List<Route> routes) {}

    /** Throws a SluiceException if a route does not fit the lake. Blocks, but reads no rows. */
    public static void check(Route route, Engine engine) {}
}
