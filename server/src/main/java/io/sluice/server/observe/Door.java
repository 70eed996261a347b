package io.sluice.server.observe;

/** The kind of endpoint that a request came to. */
public enum Door {
    API("/api/*"),
    ROUTE("/*"),
    SQL("/sql"),
    CATALOG("/catalog"),
    HEALTH("/health"),
    READY("/ready"),
    METRICS("/metrics"),
    /** Nothing is at its path, or it was refused before that was looked at. */
    NONE("/*");

    private final String path;

    Door(String path) {
        this.path = path;
    }

    /** With a star for what is the caller's own text. */
    String path() {
        return path;
    }
}
