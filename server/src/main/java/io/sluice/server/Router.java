package io.sluice.server;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.engine.Engine;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.server.route.Routes;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Admits a request and hands it to its door. */
final class Router implements Handler {
    private final Engine engine;
    private final Guard guard;
    private final RestDoor rest;
    private final SqlDoor sql;
    private final RouteDoor routes;

    /** Set for good once nothing is being built: later builds come from requests, and DuckDB answers meanwhile. */
    private volatile boolean ready;

    Router(Engine engine, ServerSettings settings, Routes routes) {
        this.engine = engine;
        guard = new Guard(settings);
        Responder responder = new Responder(engine, settings.publicUrl());
        rest = new RestDoor(responder);
        sql = new SqlDoor(responder, guard);
        this.routes = new RouteDoor(routes, responder);
    }

    /** The router for another configuration. A server that was ready stays so. */
    Router next(Engine successor, ServerSettings settings, Routes others) {
        Router next = new Router(successor, settings, others);
        next.ready = ready;
        return next;
    }

    @Override
    public CompletableFuture<Reply> handle(HttpRequest request, Cancellation cancellation) {
        engine.holdFor(cancellation);
        try {
            if (!ready) { // before this request can start a build of its own
                noteReadiness();
            }
            Framing.requireWellFormed(request);
            guard.admit(request.headers());
            Target target = Target.parse(request.uri());
            List<String> path = target.segments();
            if (path.size() == 1 && path.get(0).equals("sql")) {
                return sql.answer(request, target, cancellation);
            }
            if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
                throw new SluiceException(ErrorCode.METHOD_NOT_ALLOWED, "Sluice is read-only: use GET.");
            }
            Framing.requireNoBody(request);
            CompletableFuture<Reply> routed = routes.get(request, target, cancellation);
            if (routed != null) {
                return routed;
            }
            if (path.size() > 1 && path.get(0).equals("api")) {
                return rest.get(request, target, cancellation);
            }
            if (path.equals(List.of("health"))) {
                return status();
            }
            if (path.equals(List.of("ready"))) {
                return readiness();
            }
            if (path.equals(List.of("catalog"))) {
                return engine.list(Access.ALL, cancellation)
                        .thenApply(listing -> Reply.of(HttpResponseStatus.OK, new CatalogBody(listing)));
            }
            throw new SluiceException(
                    ErrorCode.NOT_FOUND,
                    "Nothing is at this path. /catalog lists the tables, and /api/TABLE reads one.");
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private void noteReadiness() {
        if (engine.building() == 0) {
            ready = true;
        }
    }

    private CompletableFuture<Reply> readiness() {
        if (!ready) {
            throw new SluiceException(
                    ErrorCode.NOT_READY,
                    "The columns under `warm` are still being indexed. Requests are answered meanwhile, more slowly.");
        }
        return status();
    }

    private CompletableFuture<Reply> status() {
        int building = engine.building();
        return CompletableFuture.completedFuture(Reply.of(
                HttpResponseStatus.OK,
                Body.of(out -> out.raw("{\"status\":\"ok\",\"building\":")
                        .number(building)
                        .raw('}'))));
    }
}
