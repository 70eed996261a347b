package io.sluice.server.auth;

import io.netty.handler.codec.http.HttpHeaders;
import io.sluice.model.access.Grants;
import java.util.concurrent.CompletableFuture;

/** Tells who sent a request. */
public interface Authenticator {
    /** For {@code auth: none}: anyone may see everything. */
    Authenticator NONE = _ -> CompletableFuture.completedFuture(Caller.anonymous(Grants.ALL));

    /**
     * Neither blocks nor throws. The future is complete on return, unless a token has yet to be verified. It fails with
     * {@link Unauthorized}, or with 503 if a token cannot be verified now.
     */
    CompletableFuture<Caller> identify(HttpHeaders headers);
}
