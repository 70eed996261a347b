package io.sluice.server;

import io.netty.handler.codec.http.HttpRequest;
import io.sluice.engine.SqlRequest;
import io.sluice.model.Cancellation;
import io.sluice.model.Fingerprint;
import io.sluice.model.access.Grants;
import io.sluice.model.query.Query;
import io.sluice.server.route.Route;
import io.sluice.server.route.RouteCall;
import io.sluice.server.route.Routes;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The URLs that {@code routes} declares. */
final class RouteDoor {
    private final Routes routes;
    private final Responder responder;

    RouteDoor(Routes routes, Responder responder) {
        this.routes = routes;
        this.responder = responder;
    }

    /** Null if no route has the path. */
    @Nullable
    CompletableFuture<Reply> get(HttpRequest http, Target target, Cancellation cancellation) {
        return switch (routes.call(target.segments(), target.parameters(), Grants.ALL)) {
            case null -> null;
            case RouteCall.OfTable(Route route, String definition, Query query) ->
                responder.table(
                        http,
                        target,
                        new TableCall(
                                route.table().orElseThrow(),
                                query,
                                () -> Fingerprint.of(definition)
                                                .with(target.segments().toArray(String[]::new))
                                        + RestDoor.spelling(target.parameters()),
                                route.rename(),
                                route.envelope(),
                                definition),
                        cancellation);
            case RouteCall.OfSql(Route route, SqlRequest request, Optional<String> format) ->
                responder.select(http, request, format, route.envelope(), cancellation);
        };
    }
}
