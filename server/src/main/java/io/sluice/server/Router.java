package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.engine.Engine;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Grants;
import io.sluice.server.network.Cors;
import io.sluice.server.network.Throttle;
import io.sluice.server.network.TrustedProxies;
import io.sluice.server.observe.Door;
import io.sluice.server.observe.Observer;
import io.sluice.server.route.Routes;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Admits a request and hands it to its door, by one configuration. */
final class Router implements Handler {
    private final Engine engine;
    private final ServerSettings settings;
    private final Probes probes;
    private final Observer observer;
    private final TrustedProxies proxies;
    private final Guard guard;
    private final Gate gate;
    private final CommonHeaders commonHeaders;
    private final RestDoor rest;
    private final SqlDoor sql;
    private final RouteDoor routes;

    /** The last three outlast a configuration. */
    Router(Engine engine, ServerSettings settings, Routes routes, Probes probes, Throttle throttle, Observer observer) {
        this.engine = engine;
        this.settings = settings;
        this.probes = probes;
        this.observer = observer;
        proxies = settings.azureFunctions() ? settings.trustedProxies().andLoopback() : settings.trustedProxies();
        guard = new Guard(settings);
        gate = new Gate(settings, throttle);
        // A function key is a sign-in too, though the host checks it.
        commonHeaders = new CommonHeaders(gate.hasSignIn() || settings.azureFunctions(), settings.cors());
        Responder responder = new Responder(engine, new Links(settings.publicUrl(), proxies));
        rest = new RestDoor(responder);
        sql = new SqlDoor(responder, guard);
        this.routes = new RouteDoor(routes, responder);
    }

    @Override
    public CompletableFuture<Reply> handle(Call call) {
        engine.holdFor(call.cancellation());
        try {
            probes.noteReadiness(engine); // before this request can start a build of its own
            call.commonHeaders(commonHeaders);
            InetAddress client = proxies.client(call.peer().address(), call.headers());
            call.exchange().client(client);
            Framing.requireWellFormed(call.http());
            guard.admit(call);
            if (Cors.isPreflight(call.http())) {
                Reply reply = Reply.of(HttpResponseStatus.NO_CONTENT, null);
                settings.cors().approve(call.headers(), reply.headers());
                return CompletableFuture.completedFuture(reply);
            }
            Target parsed = Target.parse(call.http().uri());
            Target target = settings.azureFunctions() ? parsed.withFunctionKeyApart() : parsed;
            Door door = doorOf(target.segments());
            call.exchange().door(door);
            if (door == Door.HEALTH || door == Door.READY) {
                requireGet(call);
                return CompletableFuture.completedFuture(
                        door == Door.READY ? probes.readiness(engine) : Probes.health(engine));
            }
            return gate.admit(call, client, () -> open(door, call, target));
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Fails if a call that an earlier router took may no longer have its reply. */
    CompletableFuture<?> review(Call call, Predicate<Grants> redefined) {
        try {
            guard.admit(call);
            return gate.review(call, redefined);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** By the shape of the path alone. A route may yet take one of the last two kinds. */
    private static Door doorOf(List<String> path) {
        if (path.size() != 1) {
            return path.size() > 1 && path.getFirst().equals("api") ? Door.API : Door.NONE;
        }
        return switch (path.getFirst()) {
            case "health" -> Door.HEALTH;
            case "ready" -> Door.READY;
            case "sql" -> Door.SQL;
            case "catalog" -> Door.CATALOG;
            case "metrics" -> Door.METRICS;
            default -> Door.NONE;
        };
    }

    private CompletableFuture<Reply> open(Door door, Call call, Target target) {
        if (door == Door.SQL) {
            return sql.answer(call, target);
        }
        requireGet(call);
        CompletableFuture<Reply> routed = routes.get(call, target);
        if (routed != null) {
            return routed;
        }
        return switch (door) {
            case API -> rest.get(call, target);
            case CATALOG ->
                engine.list(call.grants().access(), call.cancellation())
                        .thenApply(tables -> Reply.of(HttpResponseStatus.OK, new CatalogBody(tables)));
            case METRICS -> metrics(call);
            default ->
                throw new SluiceException(
                        ErrorCode.NOT_FOUND,
                        "Nothing is at this path. /catalog lists the tables, and /api/TABLE reads one.");
        };
    }

    private static void requireGet(Call call) {
        HttpMethod method = call.http().method();
        if (!method.equals(HttpMethod.GET) && !method.equals(HttpMethod.HEAD)) {
            throw new SluiceException(ErrorCode.METHOD_NOT_ALLOWED, "Sluice is read-only: use GET.");
        }
        Framing.requireNoBody(call.http());
    }

    private CompletableFuture<Reply> metrics(Call call) {
        if (!call.grants().metrics()) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN, "This caller may not read /metrics. That takes a role with `metrics: true`.");
        }
        if (!gate.hasSignIn() && !guard.isLocal(call)) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN,
                    "Without sign-in, /metrics is served only at localhost, and through no proxy. To read it from"
                            + " elsewhere, use a key whose role has `metrics: true`.");
        }
        return observer.metrics(engine).thenApply(text -> {
            Reply reply = Reply.of(HttpResponseStatus.OK, Body.of(out -> out.raw(text, 0, text.length)));
            reply.headers().add(HttpHeaderNames.CONTENT_TYPE, Observer.METRICS_TYPE);
            return reply;
        });
    }
}
