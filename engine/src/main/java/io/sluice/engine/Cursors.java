package io.sluice.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Resume;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Seals cursors for clients. The construction is SIV: an HMAC of the cursor and its query is both the tag and the
 * counter of AES-CTR. It needs no random nonce, so no number of cursors under one secret weakens it.
 */
final class Cursors {
    static final Duration LIFETIME = Duration.ofHours(1);

    private static final int TAG_BYTES = 16;
    private static final int PLAIN_BYTES = 7 * Long.BYTES;

    private record Keys(Mac mac, Cipher cipher, SecretKeySpec cipherKey) {}

    private final Clock clock;
    private final ThreadLocal<Keys> keys;

    @SuppressWarnings("ThreadLocalUsage") // the keys belong to this instance's secret
    Cursors(String secret, Clock clock) {
        this.clock = clock;
        keys = ThreadLocal.withInitial(() -> derive(secret));
    }

    /** {@code scope} names the table, the query and the policy that the cursor is good for. */
    String seal(Cursor cursor, Fingerprint scope) {
        Cursor.Related related = cursor.related();
        boolean alone = related.equals(Cursor.Related.NONE);
        ByteBuffer out = ByteBuffer.allocate(
                        PLAIN_BYTES + (alone ? 0 : (2 + related.versions().size()) * Long.BYTES))
                .putLong(clock.instant().plus(LIFETIME).getEpochSecond())
                .putLong(cursor.version())
                .putLong(cursor.snapshot().high())
                .putLong(cursor.snapshot().low())
                .putLong(cursor.resume().delivered())
                .putLong(cursor.resume().position())
                .putLong(ChronoUnit.NANOS.between(Instant.EPOCH, cursor.now()));
        if (!alone) {
            out.putLong(related.state().high()).putLong(related.state().low());
            related.versions().forEach(out::putLong);
        }
        byte[] plain = out.array();
        byte[] tag = tag(plain, scope);
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(ByteBuffer.allocate(TAG_BYTES + plain.length)
                        .put(tag)
                        .put(crypt(plain, tag))
                        .array());
    }

    Cursor open(String text, Fingerprint scope) {
        byte[] sealed = decode(text);
        byte[] tag = Arrays.copyOf(sealed, TAG_BYTES);
        byte[] plain = crypt(Arrays.copyOfRange(sealed, TAG_BYTES, sealed.length), tag);
        if (!MessageDigest.isEqual(tag, tag(plain, scope))) {
            throw invalid();
        }
        ByteBuffer in = ByteBuffer.wrap(plain);
        if (clock.instant().getEpochSecond() > in.getLong()) {
            throw new SluiceException(
                    ErrorCode.GONE, "The cursor has expired: it is good for an hour. Start again from the first page.");
        }
        return new Cursor(
                in.getLong(),
                new Fingerprint(in.getLong(), in.getLong()),
                new Resume(in.getLong(), in.getLong()),
                Instant.EPOCH.plusNanos(in.getLong()),
                in.hasRemaining() ? related(in) : Cursor.Related.NONE);
    }

    /** Whether its first page was read longer ago than a cursor lives, which only a chain of cursors can bridge. */
    boolean isOverdue(Cursor cursor) {
        return clock.instant().isAfter(cursor.now().plus(LIFETIME));
    }

    private static Cursor.Related related(ByteBuffer in) {
        Fingerprint state = new Fingerprint(in.getLong(), in.getLong());
        List<Long> versions = new ArrayList<>();
        while (in.hasRemaining()) {
            versions.add(in.getLong());
        }
        return new Cursor.Related(versions, state);
    }

    private static byte[] decode(String text) {
        byte[] sealed;
        try {
            sealed = Base64.getUrlDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw invalid();
        }
        // Base64 ignores the last character's spare bits, and a changed cursor should never pass.
        if (sealed.length < TAG_BYTES + PLAIN_BYTES
                || !Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(sealed)
                        .equals(text)) {
            throw invalid();
        }
        return sealed;
    }

    private byte[] tag(byte[] plain, Fingerprint scope) {
        Mac mac = keys.get().mac();
        mac.update(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(scope.high())
                .putLong(scope.low())
                .array());
        return Arrays.copyOf(mac.doFinal(plain), TAG_BYTES);
    }

    /** CTR mode is its own inverse. */
    private byte[] crypt(byte[] input, byte[] tag) {
        Keys own = keys.get();
        try {
            own.cipher().init(Cipher.ENCRYPT_MODE, own.cipherKey(), new IvParameterSpec(tag));
            return own.cipher().doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-CTR failed", e);
        }
    }

    private static Keys derive(String secret) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
            byte[] cipherKey = mac.doFinal("sluice cursor cipher".getBytes(UTF_8));
            mac.init(new SecretKeySpec(mac.doFinal("sluice cursor tag".getBytes(UTF_8)), "HmacSHA256"));
            return new Keys(mac, Cipher.getInstance("AES/CTR/NoPadding"), new SecretKeySpec(cipherKey, "AES"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM lacks HMAC-SHA256 or AES", e);
        }
    }

    private static SluiceException invalid() {
        return new SluiceException(
                ErrorCode.INVALID_CURSOR,
                "$after is not a cursor of this query. Follow nextLink unchanged, or start again from the first page.");
    }
}
