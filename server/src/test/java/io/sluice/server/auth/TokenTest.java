package io.sluice.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Role;
import io.sluice.testkit.LocalIssuer;
import io.sluice.testkit.LocalIssuer.SigningKey;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TokenTest {
    private static final SigningKey FIRST = SigningKey.rsa("first", 2048);
    private static final SigningKey SECOND = SigningKey.rsa("second", 2048);
    private static final String OTHER_TENANT = "99999999-2222-3333-4444-555555555555";
    private static final Map<String, Role> ROLES =
            Map.of("analyst", new Role(Map.of(), List.of(), List.of(), true, false, false));

    private volatile Duration ahead = Duration.ZERO;
    private LocalIssuer issuer;
    private Authenticator signIn;

    @BeforeEach
    void startIssuer() throws IOException {
        issuer = new LocalIssuer(FIRST);
        trust(issuer.entraV2());
    }

    @AfterEach
    void stopIssuer() {
        issuer.close();
    }

    @Test
    void takesBothOfEntrasVersionsAndNamesTheCallerByOid() {
        for (String name : List.of(issuer.entraV2(), LocalIssuer.ENTRA_V1)) {
            String token = FIRST.sign(claims(Map.of("iss", name, "oid", "42", "email", "ada@example.com")));
            assertThat(identify(token).join().name()).isEqualTo("token:42");
        }
    }

    @Test
    void takesAStandardIssuersTokensWithEitherKindOfKey() {
        SigningKey curve = SigningKey.ellipticCurve("curve");
        issuer.publish(FIRST, curve);
        trust(issuer.url());
        var claims = claims(Map.of("iss", issuer.url(), "aud", List.of("other", LocalIssuer.AUDIENCE), "oid", "42"));
        claims.remove("tid");

        assertThat(identify(curve.sign(claims)).join().name()).isEqualTo("token:someone");
        assertThat(status(FIRST.sign(Map.of("alg", "RS256", "typ", "at+jwt"), claims)))
                .isEqualTo(200);
        assertRefused(FIRST.sign(claims(Map.of("iss", LocalIssuer.ENTRA_V1))), "another issuer");
    }

    @Test
    void refusesWrongClaimsWithoutAskingTheIssuer() {
        long now = Instant.now().getEpochSecond();
        assertRefused(FIRST.sign(claims(Map.of("exp", now - 1))), "has expired");
        assertRefused(FIRST.sign(claims(Map.of("nbf", now + 300))), "not valid yet");
        assertRefused(FIRST.sign(claims(Map.of("aud", "api://sluice/other"))), "another audience");
        assertRefused(FIRST.sign(claims(Map.of("tid", OTHER_TENANT))), "another tenant");
        assertRefused(FIRST.sign(claims(Map.of("iss", issuer.entraV2() + "/"))), "another issuer");
        assertRefused(
                FIRST.sign(claims(Map.of("iss", "https://sts.windows.net/" + OTHER_TENANT + "/"))), "another issuer");
        for (String name : List.of("iss", "tid", "aud", "exp", "sub")) {
            var claims = claims(Map.of());
            claims.remove(name);
            assertRefused(FIRST.sign(claims), "(" + name + ")");
        }
        assertThat(issuer.fetches()).isZero();
    }

    @Test
    void refusesWhatItsIssuerDidNotSign() throws GeneralSecurityException {
        var claims = claims(Map.of());
        String good = FIRST.sign(claims);
        assertThat(status(good)).isEqualTo(200);

        assertRefused(LocalIssuer.content(Map.of("alg", "none"), claims) + ".", "not a signed JWT");
        assertRefused(good.substring(0, good.lastIndexOf('.') + 1), "not a signed JWT");
        assertRefused(new SigningKey(FIRST.id(), SECOND.pair()).sign(claims), "not signed by");
        assertRefused(SECOND.sign(Map.of("alg", "RS256", "jwk", SECOND.jwk()), claims), "not signed by");
        assertRefused(FIRST.sign(Map.of("alg", "RS256", "crit", List.of("x"), "x", 1), claims), "not signed by");
        String altered = FIRST.sign(claims(Map.of("sub", "another")));
        assertRefused(
                altered.substring(0, altered.lastIndexOf('.')) + good.substring(good.lastIndexOf('.')),
                "not signed by");

        String content = LocalIssuer.content(Map.of("alg", "HS256", "kid", FIRST.id()), claims);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(FIRST.pair().getPublic().getEncoded(), "HmacSHA256"));
        String code = Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal(content.getBytes(UTF_8)));
        assertRefused(content + "." + code, "RSA or ECDSA");
    }

    @Test
    void trustsNoShortKey() {
        SigningKey weak = SigningKey.rsa("weak", 1024);
        issuer.publish(weak);
        assertRefused(weak.sign(claims(Map.of())), "not signed by");
    }

    @Test
    void refusesDamagedTokensWithoutAnotherError() {
        String good = FIRST.sign(claims(Map.of()));
        Random random = new Random(6);
        for (int i = 0; i < 500; i++) {
            int at = random.nextInt(good.lastIndexOf('.'));
            String damaged = good.substring(0, at) + (char) random.nextInt('!', '~') + good.substring(at + i % 3);
            assertThat(status(damaged)).as(damaged).isEqualTo(damaged.equals(good) ? 200 : 401);
        }
        assertThat(status("bnVsbA.bnVsbA.bnVsbA")).isEqualTo(401);
        assertThat(status(FIRST.sign(claims(Map.of("exp", "never"))))).isEqualTo(401);
    }

    @Test
    void knowsAVerifiedTokenAtOnceUntilItExpires() {
        String token = FIRST.sign(claims(Map.of("exp", Instant.now().getEpochSecond() + 100)));
        Caller caller = identify(token).join();

        assertThat(identify(token).getNow(null)).isSameAs(caller);
        ahead = Duration.ofSeconds(101);
        assertRefused(token, "has expired");
    }

    @Test
    void followsARolloverAndDropsWhatTheWithdrawnKeySigned() {
        String old = FIRST.sign(claims(Map.of()));
        assertThat(status(old)).isEqualTo(200);

        issuer.publish(SECOND);

        assertThat(status(SECOND.sign(claims(Map.of())))).isEqualTo(200);
        assertRefused(old, "not signed by");
    }

    @Test
    void noticesAWithdrawalWithoutANewKey() throws InterruptedException {
        String old = FIRST.sign(claims(Map.of()));
        assertThat(status(old)).isEqualTo(200);
        issuer.publish(SECOND);

        ahead = IssuerKeys.RENEWAL;
        assertThat(identify(old)).as("a busy server waits for no renewal").isCompleted();
        while (status(old) == 200) {
            Thread.sleep(10);
        }
        assertRefused(old, "not signed by");
    }

    @Test
    void asksAgainBeforeItTrustsKeysAfterAnIdleTime() {
        String old = FIRST.sign(claims(Map.of()));
        assertThat(status(old)).isEqualTo(200);
        issuer.publish(SECOND);

        ahead = IssuerKeys.RENEWAL.multipliedBy(2);
        assertRefused(old, "not signed by");
    }

    @Test
    void unknownKeysNeitherHammerTheIssuerNorShutOutARollover() {
        for (int i = 0; i < 50; i++) {
            assertRefused(new SigningKey("made-up-" + i, SECOND.pair()).sign(claims(Map.of())), "not signed by");
        }
        assertThat(issuer.fetches()).isBetween(1, 2 * IssuerKeys.FETCHES);

        issuer.publish(SECOND);
        ahead = IssuerKeys.WINDOW;
        assertThat(status(SECOND.sign(claims(Map.of())))).isEqualTo(200);
    }

    @Test
    void keepsTheLastGoodKeysForADayWhileTheIssuerIsDown() {
        String token = FIRST.sign(
                claims(Map.of("exp", Instant.now().plus(Duration.ofDays(2)).getEpochSecond())));
        issuer.down(true);
        assertThat(status(token)).isEqualTo(503);
        issuer.down(false);
        assertThat(status(token)).isEqualTo(200);

        issuer.down(true);
        ahead = Duration.ofMinutes(30);
        assertThat(status(token)).isEqualTo(200);
        assertThat(status(FIRST.sign(claims(Map.of("sub", "another"))))).isEqualTo(200);
        assertThat(status(SECOND.sign(claims(Map.of())))).isEqualTo(503);

        ahead = IssuerKeys.OUTAGE;
        assertThat(status(token)).isEqualTo(503);
    }

    @ParameterizedTest
    @CsvSource({"issuer, http://127.0.0.1/other", "jwks_uri, ftp://127.0.0.1/keys"})
    void takesNoKeysFromUnfitMetadata(String member, String value) {
        issuer.overrideMetadata(Map.of(member, value));
        assertThat(status(FIRST.sign(claims(Map.of())))).isEqualTo(503);
    }

    @Test
    void boundsTheTokensThatWait() {
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        issuer.beforeAnswer(release::join);
        String good = FIRST.sign(claims(Map.of()));
        List<CompletableFuture<Caller>> waiting = new ArrayList<>();
        for (int i = 1; i < Tokens.MAX_WAITING; i++) {
            waiting.add(identify(good + i));
        }
        List<CompletableFuture<Caller>> sharing = List.of(identify(good), identify(good));
        CompletableFuture<Caller> tooMany = identify(good + 0);
        release.complete(true);

        assertThatThrownBy(tooMany::join).hasMessageContaining("Too many new tokens");
        assertThat(sharing.getFirst().join()).isSameAs(sharing.getLast().join());
        assertThat(waiting).allSatisfy(bad -> assertThatThrownBy(bad::join).hasCauseInstanceOf(Unauthorized.class));
        assertThat(status(FIRST.sign(claims(Map.of("sub", "later"))))).isEqualTo(200);
    }

    @Test
    void findsRolesInClaimsAndThroughTheMapping() {
        Oidc oidc = new Oidc(
                Issuer.parse(issuer.url()),
                Set.of(),
                List.of("roles", "realm.roles", "https://example.com/role"),
                Map.of("scp", Map.of("Data.Read", Set.of("d")), "groups", Map.of("Sales EU", Set.of("e", "f"))));

        assertThat(oidc.rolesOf(Map.of(
                        "roles", List.of("a", 7),
                        "realm", Map.of("roles", List.of("b")),
                        "https://example.com/role", "c d",
                        "scp", "admin Data.Read",
                        "groups", List.of("admin", "Sales EU"))))
                .containsExactlyInAnyOrder("a", "b", "c d", "d", "e", "f");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://login.microsoftonline.com/%s/v2.0",
                "https://login.microsoftonline.com/%s/",
                "https://sts.windows.net/%s/"
            })
    void readsEverySpellingOfATenantAlike(String spelling) {
        String tenant = "abcdef12-2222-3333-4444-555555555555";
        String base = "https://login.microsoftonline.com/" + tenant;
        Issuer entra = Issuer.parse(spelling.formatted("ABCDEF12-2222-3333-4444-555555555555"));

        assertThat(entra.discovery())
                .containsOnly(
                        Map.entry(base + "/v2.0", URI.create(base + "/v2.0/.well-known/openid-configuration")),
                        Map.entry(
                                "https://sts.windows.net/" + tenant + "/",
                                URI.create(base + "/.well-known/openid-configuration")));
        assertThat(entra.challenge()).isEqualTo("Bearer authorization_uri=" + base + "/oauth2/authorize");
    }

    private void trust(String url) {
        Oidc oidc = new Oidc(Issuer.parse(url), Set.of(LocalIssuer.AUDIENCE), List.of("roles"), Map.of());
        signIn = new SignIn(
                new SignIn.Ways(List.of(), Optional.of(oidc), Set.of()),
                ROLES,
                Optional.empty(),
                () -> Instant.now().plus(ahead));
    }

    private Map<String, Object> claims(Map<String, Object> changes) {
        Map<String, Object> claims = LocalIssuer.claims(issuer.entraV2());
        claims.put("roles", List.of("analyst"));
        claims.putAll(changes);
        return claims;
    }

    private CompletableFuture<Caller> identify(String token) {
        return signIn.identify(new DefaultHttpHeaders().add("Authorization", "Bearer " + token));
    }

    private int status(String token) {
        try {
            assertThat(identify(token).join().grants().sql()).isTrue();
            return 200;
        } catch (CompletionException e) {
            assertThat(e).hasCauseInstanceOf(SluiceException.class);
            return e.getCause() instanceof SluiceException known ? known.code().status() : 500;
        }
    }

    private void assertRefused(String token, String cause) {
        assertThatThrownBy(identify(token)::join)
                .cause()
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        Unauthorized.class,
                        refusal -> assertThat(refusal.challenges())
                                .singleElement()
                                .asString()
                                .matches("Bearer .*, error=\"invalid_token\""));
    }
}
