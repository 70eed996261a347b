package io.sluice.server.observe;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** The name by which a caller and an operator can speak of one request. */
final class RequestIds {
    static final AsciiString HEADER = AsciiString.cached("x-request-id");

    private static final int MAX_LENGTH = 128;

    private RequestIds() {}

    /** The caller's or its proxy's, if that is well-formed. A new one is random, as a count would tell of the load. */
    static String of(HttpHeaders request) {
        String given = request.get(HEADER);
        return given != null && isWellFormed(given)
                ? given
                : HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    private static boolean isWellFormed(String id) {
        if (id.isEmpty() || id.length() > MAX_LENGTH) {
            return false;
        }
        for (int i = 0; i < id.length(); i++) {
            char next = id.charAt(i);
            if (!(next < 0x80 && Character.isLetterOrDigit(next)) && (i == 0 || "-_.:/+=".indexOf(next) < 0)) {
                return false;
            }
        }
        return true;
    }
}
