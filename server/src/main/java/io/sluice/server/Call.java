package io.sluice.server;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.sluice.model.Cancellation;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Grants;
import io.sluice.server.auth.Authenticator;
import io.sluice.server.auth.Caller;
import io.sluice.server.network.Throttle;
import io.sluice.server.observe.Exchange;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One request, from its head until its reply has ended. Only its event loop changes it. */
final class Call {
    /** The other end of a connection, which may be a proxy. */
    record Peer(InetAddress address, boolean encrypted, Executor loop) {}

    /** Whom an authenticator takes the sender for, once it knows. */
    record Identity(Authenticator authenticator, CompletableFuture<Caller> caller) {}

    private final HttpRequest http;
    private final @Nullable Upload upload;
    private final Peer peer;
    private final Exchange exchange;
    private CommonHeaders commonHeaders = CommonHeaders.OPEN;
    private @Nullable Identity identity;
    private @Nullable Caller caller;
    private Throttle.Permit permit = Throttle.Permit.FREE;
    private @Nullable SluiceException revocation;

    /** {@code upload} is null if the request has no body. */
    Call(HttpRequest http, @Nullable Upload upload, Peer peer, Exchange exchange) {
        this.http = http;
        this.upload = upload;
        this.peer = peer;
        this.exchange = exchange;
    }

    HttpRequest http() {
        return http;
    }

    HttpHeaders headers() {
        return http.headers();
    }

    Peer peer() {
        return peer;
    }

    Exchange exchange() {
        return exchange;
    }

    Cancellation cancellation() {
        return exchange.cancellation();
    }

    /** Reads the body, which waits in the socket until a door asks for it. */
    CompletableFuture<ByteBuffer> body() {
        return upload == null ? CompletableFuture.completedFuture(ByteBuffer.allocate(0)) : upload.read();
    }

    /** Whether the request has been read to its end, so that what follows is the next one. */
    boolean isRead() {
        return http.decoderResult().isSuccess() && (upload == null || upload.isComplete());
    }

    CommonHeaders commonHeaders() {
        return commonHeaders;
    }

    void commonHeaders(CommonHeaders headers) {
        commonHeaders = headers;
    }

    /** Null for a request that needs no sign-in. */
    @Nullable
    Identity identity() {
        return identity;
    }

    void identity(Identity asked) {
        identity = asked;
    }

    void admit(Caller admitted, Throttle.Permit place) {
        caller = admitted;
        permit = place;
    }

    /** Throws unless the {@link Gate} has admitted the call. */
    Grants grants() {
        return requireNonNull(caller).grants();
    }

    /** The signed-in caller whose part of a budget the reply counts against. */
    @Nullable
    String owner() {
        return caller != null && caller.signedIn() ? caller.name() : null;
    }

    /** Stops the work, and keeps whatever it has come to from being sent. */
    void revoke(SluiceException reason) {
        revocation = reason;
        cancel(reason);
    }

    @Nullable
    SluiceException revocation() {
        return revocation;
    }

    void cancel(SluiceException reason) {
        releasePermit();
        if (upload != null) {
            upload.fail(reason);
        }
        cancellation().cancel(reason);
    }

    /** Comes before the reply's last byte, since the client may send its next request as soon as it has that. */
    void releasePermit() {
        permit.close();
        permit = Throttle.Permit.FREE;
    }
}
