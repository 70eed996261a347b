package io.sluice.server.route;

import io.sluice.engine.SqlRequest;
import io.sluice.model.query.Query;
import java.util.Optional;

/** What a request to a route asks of the engine. */
public sealed interface RouteCall {
    /** {@code definition} changes whenever the route does, and is the same in every process. */
    record OfTable(Route route, String definition, Query query) implements RouteCall {}

    /** {@code format} is the value of {@code $format}. */
    record OfSql(Route route, SqlRequest request, Optional<String> format) implements RouteCall {}
}
