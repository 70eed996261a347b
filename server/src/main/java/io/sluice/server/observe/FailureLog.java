package io.sluice.server.observe;

import io.sluice.model.SluiceException;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the failures whose cause a caller is not told, under the request id that it is. */
final class FailureLog {
    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
    private static final int MAX_MESSAGE_LENGTH = 1000;
    private static final int MAX_CAUSES = 8;
    private static final int MAX_FRAMES = 40;

    /** A library may quote a URL with its signature. */
    private static final Pattern URL_QUERY = Pattern.compile("\\?[\\w$-]++=\\S*");

    private FailureLog() {}

    static void aborted(String id, SluiceException cause) {
        LOG.warn("The response to request {} was aborted: {}", id, tame(cause));
    }

    /** The trace is written out here, because a logger would print the line breaks in a message that quotes a caller. */
    static void fault(String id, Throwable failure) {
        StringBuilder trace = new StringBuilder();
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            trace.append(depth == 0 ? "" : "\nCaused by: ")
                    .append(cause.getClass().getName())
                    .append(": ")
                    .append(tame(cause));
            StackTraceElement[] frames = cause.getStackTrace();
            for (int i = 0; i < Math.min(frames.length, MAX_FRAMES); i++) {
                trace.append("\n\tat ").append(frames[i]);
            }
        }
        LOG.error("Request {} failed: {}", id, trace);
    }

    private static String tame(Throwable failure) {
        return URL_QUERY
                .matcher(Text.tame(String.valueOf(failure.getMessage()), MAX_MESSAGE_LENGTH))
                .replaceAll("?...");
    }
}
