package io.sluice.server.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/**
 * A secret that stands for one caller.
 *
 * @param claims what row rules read as {@code @claims}
 */
public record ApiKey(String name, Secret secret, Set<String> roles, Map<String, Object> claims) {
    /**
     * Holds only the secret's SHA-256 digest, and compares that in constant time. A hash table's timing can then tell
     * something of a digest, but nothing of the text.
     */
    public static final class Secret {
        private static final int MIN_LENGTH = 20;
        private static final int MIN_DISTINCT = 8;
        private static final String HINT = "; make one with `openssl rand -base64 32`";

        private final byte[] digest;

        /** Any text that a caller presents. */
        Secret(String text) {
            try {
                digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(ISO_8859_1));
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
        }

        /** Refuses text that is plainly easy to guess, or that a header cannot carry, without repeating it. */
        public static Secret parse(String text) {
            if (!text.chars().allMatch(next -> next > ' ' && next <= '~')) {
                throw new IllegalArgumentException("a key takes only printable ASCII, with no spaces" + HINT);
            }
            if (text.length() < MIN_LENGTH) {
                throw new IllegalArgumentException("a key needs at least " + MIN_LENGTH + " characters" + HINT);
            }
            boolean repeats = (text + text).indexOf(text, 1) < text.length();
            if (repeats || text.chars().distinct().count() < MIN_DISTINCT) {
                throw new IllegalArgumentException("this key is too repetitive to be hard to guess" + HINT);
            }
            return new Secret(text);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Secret secret && MessageDigest.isEqual(digest, secret.digest);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(digest);
        }

        @Override
        public String toString() {
            return "(secret)";
        }
    }
}
