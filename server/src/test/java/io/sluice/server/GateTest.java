package io.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.EngineChoice;
import io.sluice.model.ErrorCode;
import io.sluice.model.access.Grants;
import io.sluice.model.access.Role;
import io.sluice.model.access.TableGrant;
import io.sluice.server.auth.ApiKey;
import io.sluice.server.auth.Authenticator;
import io.sluice.server.auth.Caller;
import io.sluice.server.auth.SignIn;
import io.sluice.server.network.CallerLimits;
import io.sluice.server.network.Cors;
import io.sluice.server.network.TrustedProxies;
import io.sluice.server.observe.LogSettings;
import java.io.IOException;
import java.net.SocketException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sign-in, limits and CORS in front of every door. Each role has one key, which is named after it. */
class GateTest extends ServerTestBase {
    private static final int ROWS = 400_000;
    private static final String STREAM = "GET /api/t?$format=ndjson";
    private static final String APP = "https://app.example.com";

    private final Map<String, Role> roles = new HashMap<>();

    @BeforeEach
    void createTableAndRoles() throws SQLException {
        choice = EngineChoice.DUCKDB;
        FormatsTest.sql("COPY (SELECT range AS id, repeat('x', 100) AS text FROM range(" + ROWS + ")) TO '"
                + lake.resolve("t.parquet") + "'");
        roles.put("admin", new Role(Map.of("*", TableGrant.WHOLE), List.of(), List.of(), true, true, true));
        roles.put("reader", reading(TableGrant.WHOLE, false));
        roles.put("partner", reading(rows("id lt 2"), false));
        roles.put("nobody", new Role(Map.of(), List.of(), List.of(), false, false, false));
        signInByRoles();
    }

    private static Role reading(TableGrant grant, boolean sql) {
        return new Role(Map.of(TABLE, grant), List.of(), List.of(), sql, false, false);
    }

    private static TableGrant rows(String rule) {
        return new TableGrant(List.of(), List.of(), Optional.of(rule));
    }

    private void signInByRoles() {
        List<ApiKey> keys = roles.keySet().stream()
                .map(role -> new ApiKey(role, ApiKey.Secret.parse(secret(role)), Set.of(role), Map.of()))
                .toList();
        authenticator = Optional.of(
                SignIn.of(new SignIn.Ways(keys, Optional.empty(), Set.of()), Map.copyOf(roles), authenticator));
    }

    private static String secret(String role) {
        return role + "-0123456789abcdefghij";
    }

    private static String key(String role) {
        return "X-API-Key: " + secret(role);
    }

    private Response ask(String start, String... headers) {
        return Wire.exchange(port(), Wire.request(start, headers));
    }

    private Wire open(String start, String... headers) throws IOException {
        return new Wire(port()).send(Wire.request(start, headers));
    }

    @Test
    void onlyTheProbesNeedNoCredentials() {
        for (String path : List.of("/", "/api/t", "/api/none", "/catalog", "/sql", "/metrics", "/health/x", "/x")) {
            for (String method : List.of("GET ", "POST ", "OPTIONS ")) {
                Response refusal = ask(method + path).assertError(ErrorCode.UNAUTHORIZED, "X-API-Key");
                assertThat(refusal.header("WWW-Authenticate")).startsWith("Basic");
            }
            ask("GET " + path, key("nobody")).assertError(ErrorCode.FORBIDDEN, "no role");
        }
        ask("GET /health").ok();
        ask("GET /ready", key("wrong")).ok();
    }

    @Test
    void sqlAndMetricsTakeRightsOfTheirOwn() {
        Wire.exchange(port(), Wire.post("/sql", "SELECT 1", key("admin"))).ok();
        Wire.exchange(port(), Wire.post("/sql", "SELECT 1", key("reader")))
                .assertError(ErrorCode.FORBIDDEN, "sql: true");
        ask("GET /metrics", key("admin"), "X-Forwarded-For: 192.0.2.1").ok();
        ask("GET /metrics", key("reader")).assertError(ErrorCode.FORBIDDEN, "metrics: true");
    }

    @Test
    void aBodyIsNotAskedForBeforeItsSenderIsKnown() throws IOException {
        String[] headers = {"Content-Length: 8", "Expect: 100-continue"};
        ask("POST /sql", headers).assertError(ErrorCode.UNAUTHORIZED);

        CompletableFuture<Caller> verified = new CompletableFuture<>();
        authenticator = Optional.of(_ -> verified);
        reload();
        try (Wire wire = open("POST /sql", headers)) {
            ask("GET /health").ok();
            assertThat(wire.hasInput()).isFalse();
            verified.complete(new Caller("late", Grants.ALL, true));
            assertThat(wire.readHead().status()).isEqualTo(100);
            wire.send("SELECT 1").read().ok();
        }
    }

    @Test
    void repliesArePrivateAndTagsDoNotCrossPolicies() {
        Response all = ask("GET /api/t?$top=3", key("reader")).ok();
        String held = "If-None-Match: " + all.header("ETag");
        Response unchanged = ask("GET /api/t?$top=3", key("reader"), held);
        assertThat(unchanged.status()).isEqualTo(304);
        assertThat(ask("GET /api/t?$top=3", key("partner"), held).column("id")).containsExactly("0", "1");
        for (Response reply : List.of(all, unchanged, ask("GET /catalog", key("reader")), ask("GET /api/t"))) {
            assertThat(reply.header("Cache-Control")).isEqualTo("private, no-cache");
            assertThat(reply.header("Vary")).contains("authorization", "x-api-key");
        }
    }

    @Test
    void aReloadEndsTheStreamsOfThoseWhoLostARightAndNoOthers() throws IOException {
        roles.put("narrowed", roles.get("reader"));
        roles.put("removed", roles.get("reader"));
        signInByRoles();
        try (Wire widened = open(STREAM, key("reader"));
                Wire narrowed = open(STREAM, key("narrowed"));
                Wire removed = open(STREAM, key("removed"));
                Wire keptAlive = open("GET /catalog", key("removed"))) {
            Response head = widened.readHead().ok();
            narrowed.readHead().ok();
            removed.readHead().ok();
            keptAlive.read().ok();

            roles.put("reader", reading(TableGrant.WHOLE, true));
            roles.put("narrowed", roles.get("partner"));
            roles.remove("removed");
            signInByRoles();
            reload();

            assertThatThrownBy(() -> narrowed.readBody(head)).isInstanceOf(SocketException.class);
            assertThatThrownBy(() -> removed.readBody(head)).isInstanceOf(SocketException.class);
            keptAlive.send(Wire.request("GET /catalog", key("removed"))).read().assertError(ErrorCode.UNAUTHORIZED);
            assertThat(widened.readBody(head).text()).hasLineCount(ROWS);
        }
    }

    @Test
    void aReloadRefusesRequestsThatHaveNotBeenAnsweredYet() throws Exception {
        store.scans.shut();
        try (Wire working = open("GET /api/t", key("reader"));
                Wire sending = open("POST /sql", key("admin"), "Content-Length: 8", "Expect: 100-continue")) {
            store.scans.awaitVisitor();
            assertThat(sending.readHead().status()).isEqualTo(100);

            roles.put("reader", roles.get("partner"));
            roles.remove("admin");
            signInByRoles();
            reload();
            store.scans.open();

            working.read().assertError(ErrorCode.FORBIDDEN, "rights changed");
            sending.send("SELECT 1").read().assertError(ErrorCode.UNAUTHORIZED);
        }
    }

    @Test
    void aTokenThatWasBeingVerifiedDuringAReloadIsHeldToTheNewRights() throws Exception {
        Optional<Authenticator> strict = authenticator;
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Caller> verified = new CompletableFuture<>();
        authenticator = Optional.of(_ -> {
            asked.complete(null);
            return verified;
        });
        try (Wire wire = open("GET /api/t")) {
            asked.get();
            authenticator = strict;
            reload();
            verified.complete(new Caller("late", Grants.ALL, true));
            wire.read().assertError(ErrorCode.UNAUTHORIZED);
        }
    }

    @Test
    void eachCallerHasItsOwnLimitAndAReloadKeepsTheCount() throws IOException {
        callerLimits = new CallerLimits(Optional.empty(), Optional.of(1));
        logSettings = new LogSettings(true, LogSettings.DEFAULT_SLOW);
        try (Wire stream = open(STREAM, key("reader"))) {
            Response head = stream.readHead().ok();
            reload();
            ask("GET /catalog", key("reader")).assertError(ErrorCode.TOO_MANY_REQUESTS, "concurrent_requests");
            ask("GET /catalog", key("partner")).ok();
            stream.readBody(head);
        }
        for (int i = 0; i < 200; i++) {
            ask("GET /nothing", key("reader")).assertError(ErrorCode.NOT_FOUND);
        }
        stop();
        assertThat(requestLog.toString(UTF_8).lines())
                .hasSize(203)
                .filteredOn(line -> line.contains("TOO_MANY_REQUESTS"))
                .singleElement()
                .asString()
                .contains("reader");
    }

    @Test
    void withoutSignInEachClientHasItsOwnRate() {
        authenticator = Optional.of(Authenticator.NONE);
        proxies = new TrustedProxies(List.of("127.0.0.1"));
        callerLimits = new CallerLimits(Optional.of(1), Optional.empty());
        firstBut(404, "X-Forwarded-For: 192.0.2.1").assertError(ErrorCode.TOO_MANY_REQUESTS, "requests_per_second");
        ask("GET /catalog", "X-Forwarded-For: 192.0.2.2").ok();
        ask("GET /health", "X-Forwarded-For: 192.0.2.1").ok();
    }

    @Test
    void failedSignInsAreLimitedAndLockOutNobodyWhoWasIn() {
        ask("GET /catalog", key("reader")).ok();
        firstBut(401, key("wrong")).assertError(ErrorCode.TOO_MANY_REQUESTS, "sign-ins");
        ask("GET /catalog", key("reader")).ok();
        ask("GET /catalog").assertError(ErrorCode.UNAUTHORIZED);
    }

    private Response firstBut(int status, String header) {
        return Stream.generate(() -> ask("GET /nothing", header))
                .limit(2000)
                .filter(reply -> reply.status() != status)
                .findFirst()
                .orElseThrow();
    }

    @Test
    void byDefaultOneCallerCannotTakeEveryStream() throws IOException {
        List<Wire> stalled = new ArrayList<>();
        try {
            Response head;
            do {
                assertThat(stalled).hasSizeLessThan(40);
                stalled.add(open(STREAM, key("reader")));
                head = stalled.getLast().readHead();
            } while (head.status() == 200);
            stalled.getLast().readBody(head).assertError(ErrorCode.TOO_MANY_REQUESTS, "one caller");
            assertThat(ask(STREAM, key("admin")).ok().text()).hasLineCount(ROWS);
        } finally {
            for (Wire wire : stalled) {
                wire.close();
            }
        }
    }

    @Test
    void corsIsClosedUntilAnOriginIsListed() {
        String[] preflight = {
            "Origin: " + APP, "Access-Control-Request-Method: POST", "Access-Control-Request-Headers: x-api-key"
        };
        String post = Wire.post("/sql", "SELECT 1", key("admin"), "Origin: " + APP, "Sec-Fetch-Site: cross-site");
        ask("OPTIONS /sql", preflight).assertError(ErrorCode.FORBIDDEN, "cors.origins");
        Wire.exchange(port(), post).assertError(ErrorCode.FORBIDDEN, "cors.origins");

        cors = new Cors(List.of("https://App.example.com:443/"));
        reload();
        Response approval = ask("OPTIONS /sql", preflight);
        assertThat(approval.status()).isEqualTo(204);
        assertThat(approval.header("Access-Control-Allow-Headers")).isEqualTo("x-api-key");
        for (Response reply : List.of(approval, Wire.exchange(port(), post).ok(), ask("GET /api/t", preflight[0]))) {
            assertThat(reply.header("Access-Control-Allow-Origin")).isEqualTo(APP);
            assertThat(reply.header("Access-Control-Expose-Headers")).contains("etag", "link", "retry-after");
            assertThat(reply.header("Access-Control-Allow-Credentials")).isNull();
            assertThat(reply.header("Vary")).endsWith("origin");
        }
        for (String other : List.of(APP + ".example.org", "http://app.example.com", "null")) {
            assertThat(ask("GET /catalog", key("admin"), "Origin: " + other).header("Access-Control-Allow-Origin"))
                    .isNull();
        }
    }
}
