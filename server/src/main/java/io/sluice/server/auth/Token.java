package io.sluice.server.auth;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A JWT whose claims would do, and whose signature is yet to be checked. The claims come first, so that a token which
 * is not meant for this server costs the issuer no call.
 */
final class Token {
    /** With a symmetric algorithm, a public key would serve as the secret. */
    private static final Set<JWSAlgorithm> ALGORITHMS = Set.of(
            JWSAlgorithm.RS256,
            JWSAlgorithm.RS384,
            JWSAlgorithm.RS512,
            JWSAlgorithm.PS256,
            JWSAlgorithm.PS384,
            JWSAlgorithm.PS512,
            JWSAlgorithm.ES256,
            JWSAlgorithm.ES384,
            JWSAlgorithm.ES512);

    /** How far the issuer's clock may be ahead. A token's end gets no such grace. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    private final SignedJWT jwt;
    private final Issuer expected;
    private final String issuer;
    private final String subject;
    private final Instant expires;

    private Token(SignedJWT jwt, Oidc oidc, Instant now) throws ParseException {
        this.jwt = jwt;
        expected = oidc.issuer();
        if (!ALGORITHMS.contains(jwt.getHeader().getAlgorithm())) {
            throw refusal(expected, "is not signed with RSA or ECDSA");
        }
        JWTClaimsSet claims = jwt.getJWTClaimsSet();
        issuer = claims.getIssuer();
        if (issuer == null || !expected.discovery().containsKey(issuer)) {
            throw refusal(expected, "is from another issuer (iss)");
        }
        Optional<Issuer.Tenant> tenant = expected.tenant();
        if (tenant.isPresent() && !tenant.get().id().equals(claims.getClaim("tid"))) {
            throw refusal(expected, "is from another tenant (tid)");
        }
        if (oidc.audiences().stream().noneMatch(claims.getAudience()::contains)) {
            throw refusal(expected, "is for another audience (aud)");
        }
        if (claims.getExpirationTime() == null) {
            throw refusal(expected, "has no time of expiry (exp)");
        }
        expires = claims.getExpirationTime().toInstant();
        if (!now.isBefore(expires)) {
            throw refusal(expected, "has expired");
        }
        if (claims.getNotBeforeTime() != null
                && now.plus(CLOCK_SKEW).isBefore(claims.getNotBeforeTime().toInstant())) {
            throw refusal(expected, "is not valid yet (nbf)");
        }
        // Entra's sub differs from one application to the next; its oid is what administrators can look up.
        subject = tenant.isPresent() && claims.getClaim("oid") instanceof String oid ? oid : claims.getSubject();
        if (subject == null || subject.isEmpty()) {
            throw refusal(expected, "names no subject (sub)");
        }
    }

    /** Throws {@link Unauthorized}, whose message repeats nothing of the token. */
    static Token read(String text, Oidc oidc, InstantSource clock) {
        try {
            return new Token(SignedJWT.parse(text), oidc, clock.instant());
        } catch (Unauthorized e) {
            throw e;
        } catch (ParseException | RuntimeException _) { // Nimbus throws unchecked ones for some malformed headers
            throw refusal(oidc.issuer(), "is not a signed JWT");
        }
    }

    String issuer() {
        return issuer;
    }

    String subject() {
        return subject;
    }

    long expiresMillis() {
        return expires.toEpochMilli();
    }

    /** Whether newer keys than these could tell otherwise. A token that names no key has to be tried. */
    boolean needsOtherThan(PublishedKeys keys) {
        return jwt.getHeader().getKeyID() == null ? !keys.signed(jwt) : !keys.hasKeyFor(jwt);
    }

    /** The claims, as JSON values. */
    Map<String, Object> claimsIfSignedBy(PublishedKeys keys) {
        if (!keys.signed(jwt)) {
            throw refusal(expected, "is not signed by any of its issuer's current keys");
        }
        return jwt.getPayload().toJSONObject();
    }

    private static Unauthorized refusal(Issuer issuer, String cause) {
        return new Unauthorized(
                "The bearer token " + cause + ". Get a new access token for this API.",
                List.of(issuer.challenge() + ", error=\"invalid_token\""));
    }
}
