package io.sluice.server;

import io.sluice.engine.SqlRequest;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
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
    CompletableFuture<Reply> get(Call call, Target target) {
        return switch (routes.call(target.segments(), target.parameters(), call.grants())) {
            case null -> null;
            case RouteCall.OfTable(Route route, String definition, Query query) -> {
                call.exchange().route(route.path());
                TableCall asked = new TableCall(
                        route.table().orElseThrow(),
                        query,
                        () -> Fingerprint.of(definition).with(target.segments().toArray(String[]::new))
                                + RestDoor.spelling(target.parameters()),
                        route.rename(),
                        route.envelope(),
                        definition);
                yield RouteCall.OfTable.screen(table(call, target, asked), call.grants());
            }
            case RouteCall.OfSql(Route route, SqlRequest request, Optional<String> format) -> {
                call.exchange().route(route.path());
                yield responder.select(call, request, format, route.envelope());
            }
        };
    }

    /** What the engine throws at once must be screened too. */
    private CompletableFuture<Reply> table(Call call, Target target, TableCall asked) {
        try {
            return responder.table(call, target, asked);
        } catch (SluiceException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
