package io.sluice.server.auth;

import io.sluice.model.access.Grants;

/**
 * Who sent a request, and what they may see.
 *
 * @param name for logs and limits: a key's name, or {@code token:} and a token's subject
 * @param signedIn false if the request had no credentials, so that the name tells no two callers apart
 */
public record Caller(String name, Grants grants, boolean signedIn) {
    static Caller anonymous(Grants grants) {
        return new Caller("anonymous", grants, false);
    }
}
