package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Grants;
import io.sluice.server.auth.Authenticator;
import io.sluice.server.auth.Caller;
import io.sluice.server.auth.Unauthorized;
import io.sluice.server.network.CallerLimits;
import io.sluice.server.network.Throttle;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Finds out who sent a request and holds them to their limits. Only through here does a call get its grants. */
final class Gate {
    private final Authenticator authenticator;
    private final CallerLimits limits;
    private final Throttle throttle;

    Gate(ServerSettings settings, Throttle throttle) {
        authenticator = settings.authenticator().orElse(Authenticator.NONE);
        limits = settings.callerLimits();
        this.throttle = throttle;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean hasSignIn() {
        return authenticator != Authenticator.NONE;
    }

    /** Runs {@code door} on the call's event loop once the call is admitted. May throw. */
    CompletableFuture<Reply> admit(Call call, InetAddress client, Supplier<CompletableFuture<Reply>> door) {
        CompletableFuture<Caller> caller = authenticator.identify(call.headers());
        call.identity(new Call.Identity(authenticator, caller));
        return caller.isDone()
                ? enter(call, client, caller, door)
                : caller.handle((_, _) -> true)
                        .thenComposeAsync(
                                _ -> enter(call, client, caller, door),
                                call.peer().loop());
    }

    private CompletableFuture<Reply> enter(
            Call call, InetAddress client, CompletableFuture<Caller> known, Supplier<CompletableFuture<Reply>> door) {
        if (known.state() == Future.State.FAILED) {
            // Many clients ask once with no credentials, to learn how to sign in.
            if (known.exceptionNow() instanceof Unauthorized && hasCredentials(call.headers())) {
                throttle.countFailedSignIn(client);
            }
            return CompletableFuture.failedFuture(known.exceptionNow());
        }
        Caller caller = known.resultNow();
        call.exchange().caller(caller.name(), caller.grants().access().seesAll());
        call.cancellation().check(); // if the client has left, nothing would give the permit back
        call.admit(
                caller,
                caller.signedIn() ? throttle.admit(caller.name(), client, limits) : throttle.admit(client, limits));
        if (caller.grants().isEmpty()) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN,
                    "This caller has no role that grants anything. Ask for one of the `roles` in sluice.yaml.");
        }
        return door.get();
    }

    /**
     * Fails if the sender of a call that another gate admitted has lost any right since.
     *
     * @param redefined as in {@link SluiceServer#switchTo}
     */
    CompletableFuture<?> review(Call call, Predicate<Grants> redefined) {
        Call.Identity earlier = call.identity();
        if (earlier == null) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Caller> current = earlier.authenticator().equals(authenticator)
                ? earlier.caller()
                : authenticator.identify(call.headers());
        return earlier.caller().thenAcceptBoth(current, (before, now) -> {
            if (!now.grants().covers(before.grants()) || redefined.test(before.grants())) {
                throw new SluiceException(
                        ErrorCode.FORBIDDEN, "The caller's rights changed during this request. Send it again.");
            }
        });
    }

    private static boolean hasCredentials(HttpHeaders headers) {
        return headers.contains(HttpHeaderNames.AUTHORIZATION) || headers.contains("x-api-key");
    }
}
