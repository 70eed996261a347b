package io.sluice.model;

/** Why a request failed, as callers see it. The names are part of the API. */
public enum ErrorCode {
    INVALID_QUERY(400),
    UNKNOWN_OPTION(400),
    UNKNOWN_COLUMN(400),
    INVALID_CURSOR(400),
    LIMIT_EXCEEDED(400),
    UNAUTHORIZED(401),
    FORBIDDEN(403),
    NOT_FOUND(404),
    TABLE_NOT_FOUND(404),
    VERSION_NOT_FOUND(404),
    METHOD_NOT_ALLOWED(405),
    NOT_ACCEPTABLE(406),
    REQUEST_TIMEOUT(408),
    /** The state that a cursor or a version refers to no longer exists. */
    GONE(410),
    BODY_TOO_LARGE(413),
    URL_TOO_LONG(414),
    UNSUPPORTED_MEDIA_TYPE(415),
    /** Two rows share a declared key. */
    DUPLICATE_KEY(422),
    /** The table is there, but is broken or needs a feature that Sluice lacks. */
    TABLE_UNREADABLE(422),
    TOO_MANY_REQUESTS(429),
    HEADERS_TOO_LARGE(431),
    /** The client left; nobody reads this one. */
    CANCELLED(499),
    INTERNAL(500),
    NOT_IMPLEMENTED(501),
    ISSUER_UNAVAILABLE(503),
    NOT_READY(503),
    OVERLOADED(503),
    QUERY_TIMEOUT(503),
    STORAGE_UNAVAILABLE(503);

    private final int status;

    ErrorCode(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }
}
