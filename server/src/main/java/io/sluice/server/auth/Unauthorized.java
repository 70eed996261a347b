package io.sluice.server.auth;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.List;

/** A request's credentials are missing or wrong. */
public final class Unauthorized extends SluiceException {
    private static final long serialVersionUID = 1;

    private final transient List<String> challenges;

    Unauthorized(String message, List<String> challenges) {
        super(ErrorCode.UNAUTHORIZED, message);
        this.challenges = challenges;
    }

    /** The ways to sign in, each the value of one {@code WWW-Authenticate} header. */
    public List<String> challenges() {
        return challenges;
    }
}
