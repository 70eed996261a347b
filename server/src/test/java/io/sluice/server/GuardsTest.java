package io.sluice.server;

import static io.sluice.model.type.Primitive.INT32;
import static io.sluice.model.type.Primitive.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.ErrorCode;
import io.sluice.server.auth.Authenticator;
import io.sluice.server.network.Cors;
import io.sluice.server.network.TrustedProxies;
import io.sluice.server.observe.LogSettings;
import io.sluice.testkit.ParquetFixture;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whom the server answers, and how much it accepts. Other hosts are only named in headers, and never contacted. */
class GuardsTest extends ServerTestBase {
    private static final Optional<URI> PUBLIC_URL = Optional.of(URI.create("https://data.example.com/lake/"));

    @BeforeEach
    void createTable() {
        ParquetFixture.write(lake.resolve("t.parquet"), schema("id", INT32, "s", STRING), rows(3, i -> row(i, "a")));
    }

    private Response withHost(String host, String... headers) {
        return Wire.exchange(
                port(), Wire.request("GET /api/t?$first=1", headers).replace("localhost", host));
    }

    @Test
    void refusesSettingsThatExposeALakeWithoutAuth() {
        for (String host : List.of("0.0.0.0", "::", "192.0.2.1", "localhost.example.com")) {
            assertThatThrownBy(() -> new ServerSettings(host, 0, Optional.empty(), Optional.empty()))
                    .hasMessageContainingAll(host, "auth: none");
        }
        assertThatThrownBy(() -> new ServerSettings("127.0.0.1", 0, PUBLIC_URL, Optional.empty()))
                .hasMessageContainingAll("public_url", "auth: none");
    }

    @Test
    void answersOnlyToLoopbackNamesWithoutAuth() {
        for (String host : List.of("LocalHost:80", "127.0.0.1", "[::1]:7254")) {
            assertThat(withHost(host).nextLink()).startsWith("http://" + host + "/api/t?");
        }
        for (String host : List.of("example.com", "127.0.0.1.example.com", "localhost.example.com:80", "0.0.0.0")) {
            withHost(host).assertError(ErrorCode.FORBIDDEN, "Host", "auth: none");
        }
        for (String host : List.of("", "localhost@example.com", "localhost/x")) {
            withHost(host).assertError(ErrorCode.INVALID_QUERY, "Host");
        }
    }

    @Test
    void refusesProxiedRequestsWithoutAuth() {
        for (String header : List.of("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")) {
            get("/catalog", header, "192.0.2.1").assertError(ErrorCode.FORBIDDEN, header, "auth: none");
        }
    }

    @Test
    void linksLeadBackThroughAProxy() {
        authenticator = Optional.of(Authenticator.NONE);
        proxies = new TrustedProxies(List.of("127.0.0.1"));

        assertThat(withHost("a.example").nextLink()).startsWith("http://a.example/api/t?");
        assertThat(withHost("a.example", "X-Forwarded-Proto: https", "X-Forwarded-Host: b.example, c.example")
                        .nextLink())
                .startsWith("https://b.example/api/t?");
        assertThat(withHost("a.example", "Forwarded: for=x;proto=https;host=\"b.example:8443\", host=c")
                        .nextLink())
                .startsWith("https://b.example:8443/api/t?");
        assertThat(withHost("a.example", "X-Forwarded-Proto: file", "X-Forwarded-Host: b>; rel=x")
                        .nextLink())
                .startsWith("http://a.example/api/t?");
    }

    @Test
    void forwardedHeadersCountOnlyFromATrustedProxy() {
        authenticator = Optional.of(Authenticator.NONE);
        proxies = new TrustedProxies(List.of("192.0.2.0/24"));
        logSettings = new LogSettings(true, LogSettings.DEFAULT_SLOW);
        String[] headers = {"X-Forwarded-Proto: https", "X-Forwarded-Host: b.example", "X-Forwarded-For: 198.51.100.1"};
        assertThat(withHost("a.example", headers).nextLink()).startsWith("http://a.example/");

        proxies = new TrustedProxies(List.of("127.0.0.0/8"));
        reload();
        assertThat(withHost("a.example", headers).nextLink()).startsWith("https://b.example/");
        stop();
        assertThat(requestLog.toString(UTF_8)).containsOnlyOnce("198.51.100.1").containsOnlyOnce("127.0.0.1");
    }

    @Test
    void withoutSignInMetricsAreForThisMachineAlone() {
        authenticator = Optional.of(Authenticator.NONE);
        assertThat(get("/metrics").ok().header("Content-Type")).startsWith("text/plain");
        get("/metrics", "X-Forwarded-For", "127.0.0.1").assertError(ErrorCode.FORBIDDEN, "metrics: true");
        Wire.exchange(port(), Wire.request("GET /metrics").replace("localhost", "a.example"))
                .assertError(ErrorCode.FORBIDDEN, "metrics: true");
        azureFunctions = true;
        reload();
        get("/metrics").assertError(ErrorCode.FORBIDDEN, "metrics: true");
    }

    @Test
    void eachWayOfExposingALakeNeedsAuth() {
        proxies = new TrustedProxies(List.of("127.0.0.1"));
        assertThatThrownBy(this::settings).hasMessageContainingAll("trusted_proxies", "auth: none");
        proxies = TrustedProxies.NONE;
        cors = new Cors(List.of("*"));
        assertThatThrownBy(this::settings).hasMessageContainingAll("cors.origins", "auth: none");
        azureFunctions = true;
        assertThatThrownBy(this::settings).hasMessageContainingAll("Azure Function", "auth: none");
    }

    @Test
    void aFunctionKeyGoesIntoLinksAndNowhereElse() {
        ParquetFixture.write(lake.resolve("c.parquet"), schema("code", STRING), rows(3, i -> row("c" + i)));
        authenticator = Optional.of(Authenticator.NONE);
        azureFunctions = true;
        logSettings = new LogSettings(true, Duration.ZERO);

        Response first = get("/api/c?code=k3y%2Bone==&$first=1");
        assertThat(first.nextLink()).containsOnlyOnce("code=k3y%2Bone==&");
        assertThat(follow(first.nextLink().replace("k3y", "rotated"), "code")).containsExactly("c1", "c2");
        assertThat(get("/api/c?code=k3y").header("ETag"))
                .isEqualTo(get("/api/c").header("ETag"));
        assertThat(get("/api/c?$filter=code eq 'c1'&code=k3y").column("code")).containsExactly("c1");
        assertThat(get("/api/c?Code=k3y")
                        .assertError(ErrorCode.INVALID_QUERY, "$filter")
                        .text())
                .doesNotContain("k3y");
        Wire.exchange(port(), Wire.post("/sql?code=k3y", "SELECT 1")).ok();
        assertThat(withHost("a.example", "X-Forwarded-Proto: https").nextLink()).startsWith("https://a.example/");
        stop();
        assertThat(requestLog.toString(UTF_8)).contains("/sql").doesNotContain("k3y", "rotated");
    }

    @Test
    void thePublicUrlOutranksHeaders() {
        authenticator = Optional.of(Authenticator.NONE);
        proxies = new TrustedProxies(List.of("127.0.0.1"));
        publicUrl = PUBLIC_URL;

        assertThat(withHost("a.example", "X-Forwarded-Host: b.example").header("Link"))
                .startsWith("<https://data.example.com/lake/api/t?$first=1&$after=");
    }

    @Test
    void pagesAUrlAtTheLimitAndRefusesALongerOne() {
        String start = "/api/t?$first=1&s=a&s=";
        String longest = start + "x".repeat(Limits.URL_BYTES - start.length());

        assertThat(follow(longest, "id")).containsExactly("0", "1", "2");
        get(longest + "x").assertError(ErrorCode.URL_TOO_LONG, "32768 bytes");
    }

    @Test
    void aClientStillSendingGetsItsRefusal() {
        String huge = "x".repeat(8 << 20);

        Wire.exchange(port(), Wire.request("GET /api/t?s=" + huge)).assertError(ErrorCode.URL_TOO_LONG, "32768 bytes");
        Wire.exchange(port(), Wire.request("GET /api/t", "Cookie: " + huge))
                .assertError(ErrorCode.HEADERS_TOO_LARGE, "32768 bytes");
        Wire.exchange(port(), Wire.request("POST /api/t", "Content-Length: " + huge.length()) + huge)
                .assertError(ErrorCode.METHOD_NOT_ALLOWED, "GET");
    }

    @Test
    void refusesABodyWithoutWaitingForIt() throws IOException {
        for (String header : List.of("Content-Length: 1000000000", "Transfer-Encoding: chunked")) {
            try (Wire wire = new Wire(port()).send(Wire.request("GET /api/t", header))) {
                wire.read().assertError(ErrorCode.BODY_TOO_LARGE, "limit", "URL");
                assertThat(wire.hasEnded()).isTrue();
            }
        }
        Wire.exchange(port(), Wire.request("GET /api/t", "Content-Length: 0")).ok();
    }

    @Test
    void namesTheLimitThatAQueryIsOver() {
        assertThat(ids("$filter=" + "(".repeat(64) + "id eq 1" + ")".repeat(64)))
                .containsExactly(1);
        get("/api/t?$filter=" + "(".repeat(10_000)).assertError(ErrorCode.LIMIT_EXCEEDED, "64", "nesting");
        assertThat(ids("$filter=id in (" + "7,".repeat(1_999) + "1)")).containsExactly(1);
        get("/api/t?$filter=id in (" + "7,".repeat(2_000) + "1)").assertError(ErrorCode.LIMIT_EXCEEDED, "2000", "list");
        get("/api/t?" + "id=1&".repeat(2_001)).assertError(ErrorCode.LIMIT_EXCEEDED, "2000", "parameters");
        get("/api/t?$first=100001").assertError(ErrorCode.LIMIT_EXCEEDED, "100000");
    }

    @Test
    void endsAQueryThatOutlastsItsTime() {
        queryTime = Duration.ofMillis(200);
        store.scans.shut();

        get("/api/t").assertError(ErrorCode.QUERY_TIMEOUT, "0.2 s", "query_time");
    }

    @Test
    void refusesWhatAFullQueueCannotHold() throws Exception {
        store.listings.shut();
        List<Wire> clients = new ArrayList<>();
        try {
            for (int i = 0; i < 300; i++) {
                clients.add(new Wire(port()).send(Wire.request("GET /catalog")));
            }
            Wire refused = clients.get(0);
            for (int i = 0; !refused.hasInput(); i++) {
                Thread.sleep(1);
                refused = clients.get(clients.size() - 1 - i % clients.size());
            }
            refused.read().assertError(ErrorCode.OVERLOADED, "limit", "Try again");
            get("/health").ok();

            store.listings.open();
            refused.send(Wire.request("GET /health"));
            for (Wire client : clients) {
                assertThat(client.read().status()).isIn(200, 503);
            }
            get("/catalog").ok();
        } finally {
            for (Wire client : clients) {
                client.close();
            }
        }
    }

    @Test
    void servesHttp10WithoutAHost() {
        assertThat(Wire.exchange(port(), "GET /api/t?$first=1 HTTP/1.0\r\n\r\n").nextLink())
                .startsWith("http://127.0.0.1:" + port() + "/api/t?");
    }
}
