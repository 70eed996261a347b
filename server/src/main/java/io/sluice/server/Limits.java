package io.sluice.server;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.time.Duration;

/**
 * The stated limits of the HTTP server: constants for one request, and components for what clients share.
 *
 * @param idle how long a connection may neither complete a request nor take any of a response
 * @param sending how long a client may take over one request, or over a TLS handshake
 * @param streamingBytes the memory that all unfinished responses may hold together
 * @param streamingGrace how long an unfinished response keeps its memory when another needs it
 */
record Limits(int connections, Duration idle, Duration sending, long streamingBytes, Duration streamingGrace) {
    static final Limits DEFAULT = new Limits(
            10_000,
            Duration.ofSeconds(60),
            Duration.ofSeconds(20),
            Runtime.getRuntime().maxMemory() / 4,
            Duration.ofSeconds(30));

    static final int URL_BYTES = 32 * 1024;

    /** A link may be longer than the URL that it came from by this much, for its cursor. */
    static final int CURSOR_BYTES = 300;

    static final int HEADER_BYTES = 32 * 1024;

    static final int BODY_BYTES = 1 << 20;

    /** Reading stops once a request is waiting, so this bounds how many can. */
    static final int READ_BYTES = 8 * 1024;

    /** More than one read holds. Only a client that has hung up gets here, since all that it sent is read at once. */
    static final int WAITING_REQUESTS = 1024;

    /** How often a connection is held against the two time limits. */
    Duration checkPeriod() {
        return (idle.compareTo(sending) < 0 ? idle : sending).dividedBy(4);
    }

    SluiceException tooSlow() {
        return new SluiceException(
                ErrorCode.REQUEST_TIMEOUT,
                "The request took over " + sending.toSeconds() + " s to arrive. Send all of it at once.");
    }

    static SluiceException urlTooLong() {
        return new SluiceException(
                ErrorCode.URL_TOO_LONG, "The URL is over the limit of " + URL_BYTES + " bytes. Split the query up.");
    }
}
