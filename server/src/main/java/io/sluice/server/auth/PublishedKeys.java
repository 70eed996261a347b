package io.sluice.server.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jose.jwk.AsymmetricJWK;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.text.ParseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An issuer's public keys at one moment. No key is ever taken from a token, or from a URL that a token names. */
record PublishedKeys(Set<JWK> keys) {
    private static final int MIN_RSA_BITS = 2048;
    private static final int DOCUMENT_BYTES = 1 << 20;
    private static final int DOCUMENT_SECONDS = 5;

    /** Reads the issuer's metadata and the keys that it leads to, following no redirect. Blocks. */
    static PublishedKeys fetch(String issuer, URI discovery) throws IOException, InterruptedException, ParseException {
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        try {
            Map<String, Object> metadata = read(client, discovery);
            if (!issuer.equals(metadata.get("issuer"))) {
                throw new IOException("its metadata spells the issuer " + metadata.get("issuer"));
            }
            URI url = Optional.ofNullable(JSONObjectUtils.getString(metadata, "jwks_uri"))
                    .flatMap(Issuer::safeUrl)
                    .filter(given -> given.getScheme().equals("https")
                            || discovery.getScheme().equals("http"))
                    .orElseThrow(() -> new IOException("its metadata has no https jwks_uri"));
            return new PublishedKeys(JWKSet.parse(read(client, url)).getKeys().stream()
                    .filter(key -> !(key instanceof RSAKey) || key.size() >= MIN_RSA_BITS)
                    .collect(Collectors.toUnmodifiableSet()));
        } finally {
            client.shutdownNow();
        }
    }

    private static Map<String, Object> read(HttpClient client, URI url)
            throws IOException, InterruptedException, ParseException {
        try {
            HttpResponse<String> response = client.sendAsync(
                            HttpRequest.newBuilder(url).build(),
                            BodyHandlers.limiting(BodyHandlers.ofString(), DOCUMENT_BYTES))
                    .get(DOCUMENT_SECONDS, TimeUnit.SECONDS);
            if (response.statusCode() != 200) {
                throw new IOException(url + " answers with status " + response.statusCode());
            }
            return JSONObjectUtils.parse(response.body());
        } catch (ExecutionException e) {
            throw new IOException(url + " fails with " + e.getCause(), e);
        } catch (TimeoutException e) {
            throw new IOException(url + " gives no answer in " + DOCUMENT_SECONDS + " s", e);
        }
    }

    boolean hasKeyFor(SignedJWT jwt) {
        return candidates(jwt).findAny().isPresent();
    }

    boolean signed(SignedJWT jwt) {
        return candidates(jwt).anyMatch(key -> signed(jwt, key));
    }

    /** Those with the token's {@code kid} whose type, use and algorithm fit. */
    private Stream<JWK> candidates(SignedJWT jwt) {
        return keys.stream().filter(JWKMatcher.forJWSHeader(jwt.getHeader())::matches);
    }

    private static boolean signed(SignedJWT jwt, JWK key) {
        try {
            return key instanceof AsymmetricJWK pair
                    && jwt.verify(
                            new DefaultJWSVerifierFactory().createJWSVerifier(jwt.getHeader(), pair.toPublicKey()));
        } catch (JOSEException _) { // such as a key on another curve than the token's algorithm takes
            return false;
        }
    }
}
