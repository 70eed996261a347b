package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.LocalIssuer;
import io.sluice.testkit.LocalIssuer.SigningKey;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** From {@code sluice.yaml} to the rows that a caller gets. */
@Timeout(120)
class SignInTest {
    private static final SigningKey FIRST = SigningKey.rsa("first", 2048);
    private static final SigningKey SECOND = SigningKey.ellipticCurve("second");
    private static final String SECRET = "k3Jf9:zQ0pLm7Xw2Rt5YbN8c";
    private static final String CONFIG = """
            lake: lake
            log: {access: false}
            auth:
              keys:
                - {name: billing, secret: "${env:KEY}", role: local, claims: {town: 20}}
              oidc:
                issuer: ${env:ISSUER}
                audience: [api://sluice, second]
                role_mapping: {scp: {Towns.Read: visitor}}
            roles:
              local:
                tables:
                  people: {rows: town_id eq @claims.town}
              visitor:
                tables: {towns: {}}
            """;

    @TempDir
    Path home;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private LocalIssuer issuer;
    private Run run;
    private String url;

    @BeforeEach
    void makeLake() throws IOException {
        issuer = new LocalIssuer(FIRST);
        run = new Run(home, Map.of("KEY", SECRET, "ISSUER", issuer.entraV2()));
        SmallLake.writeIn(home);
    }

    @AfterEach
    void stop() {
        client.close();
        run.close();
        issuer.close();
    }

    @Test
    void aKeyGetsItsRowsInEitherHeader() throws Exception {
        serve(CONFIG);

        assertThat(get("people", "X-API-Key", SECRET).body()).contains("Grace").doesNotContain("Ada");
        assertThat(get("people", "Authorization", basic("anyone:" + SECRET)).body())
                .contains("Grace")
                .doesNotContain("Ada");
        assertThat(get("towns", "X-API-Key", SECRET).statusCode()).isEqualTo(404);
        assertThat(issuer.fetches()).isZero();
    }

    @Test
    void missingOrWrongCredentialsAreToldHowToSignIn() throws Exception {
        serve(CONFIG);
        String authorize = issuer.url() + "/" + LocalIssuer.TENANT + "/oauth2/authorize";

        for (var response : List.of(
                get("people", "Accept", "*/*"),
                get("people", "Authorization", "Bearer"),
                get("people", "X-API-Key", SECRET + "x"),
                get("people", "Authorization", basic(SECRET + ":")),
                get("people", "Authorization", basic("no colon")),
                get("people", "Authorization", "Basic " + SECRET))) {
            assertThat(response.statusCode()).isEqualTo(401);
            assertThat(response.body()).contains("X-API-Key").doesNotContain(SECRET);
            assertThat(response.headers().allValues("WWW-Authenticate"))
                    .containsExactly("Bearer authorization_uri=" + authorize, "Basic realm=\"Sluice\"");
        }
    }

    @Test
    void aTokenGetsWhatItsRolesAndClaimsGive() throws Exception {
        serve(CONFIG);

        assertThat(get("people", "Authorization", bearer(FIRST, Map.of())).body())
                .contains("Ada", "Alan")
                .doesNotContain("Grace");
        Map<String, Object> scoped = Map.of("roles", List.of(), "scp", "Towns.Read", "iss", LocalIssuer.ENTRA_V1);
        assertThat(get("towns", "Authorization", bearer(FIRST, scoped)).body()).contains("London");
        assertThat(status(bearer(FIRST, scoped))).isEqualTo(404);
        assertThat(status(bearer(FIRST, Map.of("roles", List.of("stranger"), "scp", "local"))))
                .isEqualTo(403);
    }

    @Test
    void badTokensGet401AndARolloverNeedsNoRestart() throws Exception {
        serve(CONFIG);
        String old = bearer(FIRST, Map.of());
        assertThat(status(old)).isEqualTo(200);

        for (String bad : List.of(
                bearer(FIRST, Map.of("exp", Instant.now().getEpochSecond() - 1)),
                "Bearer " + LocalIssuer.content(Map.of("alg", "none"), LocalIssuer.claims(issuer.entraV2())) + ".",
                bearer(SigningKey.rsa(FIRST.id(), 2048), Map.of()),
                bearer(FIRST, Map.of("aud", "api://other")),
                bearer(FIRST, Map.of("tid", "99999999-2222-3333-4444-555555555555")))) {
            assertThat(status(bad)).isEqualTo(401);
        }

        issuer.publish(SECOND);
        assertThat(status(bearer(SECOND, Map.of()))).isEqualTo(200);
        assertThat(status(old)).isEqualTo(401);
    }

    @Test
    void anIssuerThatIsDownStopsOnlyTokens() throws Exception {
        issuer.down(true);
        serve(CONFIG);

        assertThat(status(bearer(FIRST, Map.of()))).isEqualTo(503);
        assertThat(status(basic(":" + SECRET))).isEqualTo(200);
    }

    @Test
    void aReloadTakesAwayFromCachedTokensAndKeysWithoutAskingTheIssuer() throws Exception {
        serve(CONFIG);
        String kept = bearer(FIRST, Map.of());
        String dropped = bearer(FIRST, Map.of("aud", "second"));
        assertThat(List.of(status(kept), status(dropped), status(basic(":" + SECRET))))
                .containsOnly(200);

        write(CONFIG.replace(", second]", "]")
                .replaceFirst(" +- \\{name.*\n", "")
                .replace("{rows:", "{exclude: [name], rows:"));
        await(() -> status(dropped) == 401);

        assertThat(status(basic(":" + SECRET))).isEqualTo(401);
        assertThat(get("people", "Authorization", kept).body())
                .contains("town_id")
                .doesNotContain("Ada");
        assertThat(issuer.fetches()).isOne();
    }

    @Test
    void theAnonymousRoleIsForNoCredentialsButNotForWrongOnes() throws Exception {
        serve(CONFIG.replace("auth:\n", "auth:\n  anonymous: visitor\n"));

        assertThat(get("towns", "Accept", "*/*").body()).contains("London");
        assertThat(get("people", "Accept", "*/*").statusCode()).isEqualTo(404);
        assertThat(get("towns", "X-API-Key", "wrong").statusCode()).isEqualTo(401);
    }

    private void serve(String yaml) throws IOException, InterruptedException {
        write(yaml);
        url = run.serve();
    }

    private void write(String yaml) throws IOException {
        Files.writeString(home.resolve("sluice.yaml"), yaml);
    }

    private String bearer(SigningKey key, Map<String, Object> changes) {
        Map<String, Object> claims = LocalIssuer.claims(issuer.entraV2());
        claims.putAll(Map.of("roles", List.of("local"), "town", 10));
        claims.putAll(changes);
        return "Bearer " + key.sign(claims);
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }

    private int status(String authorization) throws IOException, InterruptedException {
        return get("people", "Authorization", authorization).statusCode();
    }

    private HttpResponse<String> get(String table, String header, String value)
            throws IOException, InterruptedException {
        return client.send(
                HttpRequest.newBuilder(URI.create(url + "/api/" + table))
                        .header(header, value)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(50);
        }
    }
}
