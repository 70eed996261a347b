package io.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.engine.EngineSettings;
import io.sluice.model.ErrorCode;
import io.sluice.server.observe.LogSettings;
import io.sluice.server.route.Route;
import io.sluice.storage.Lease;
import io.sluice.storage.LocalStore;
import io.sluice.testkit.ForwardingStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RequestLogTest extends ObservedTestBase {
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    private static final String PARENT = "00f067aa0ba902b7";
    private static final String TRACEPARENT = "00-" + TRACE + "-" + PARENT + "-01";
    private static final Duration NEVER = Duration.ofDays(1);

    @BeforeEach
    void logEveryRequest() {
        logSettings = new LogSettings(true, NEVER);
    }

    @Test
    void aLineSaysWhoReadWhat() {
        signInRestricted("billing");
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Response response = get("/api/t?id=3", "X-Request-Id", "order-17", "traceparent", TRACEPARENT);

        ObjectNode line = (ObjectNode) lineOf(response.ok());
        assertThat(Instant.parse(line.remove("time").textValue())).isBetween(before, Instant.now());
        assertThat(line.remove("duration_ms").doubleValue()).isPositive();
        assertThat(line.toString()).isEqualTo("""
                {"request_id":"order-17","trace_id":"%s","parent_id":"%s","client":"127.0.0.1","caller":"billing",\
                "method":"GET","path":"/api/t","query":"id=?","table":"t","version":3,"engine":"duckdb","status":200,\
                "bytes":%d,"aborted":false}""".formatted(TRACE, PARENT, response.bytes().length));
    }

    @Test
    void aReloadTurnsTheLogOnAndOff() throws IOException {
        try (Wire wire = new Wire(port())) {
            for (String state : List.of("off", "on", "off")) {
                logSettings = new LogSettings(state.equals("on"), NEVER);
                reload();
                wire.send(Wire.request("GET /health", "X-Request-Id: " + state)).read();
                // The one before has ended by the time that this one is answered.
                wire.send(Wire.request("GET /ready")).read();
            }
        }
        assertThat(lines())
                .extracting(line -> line.get("request_id").textValue())
                .containsOnlyOnce("on")
                .doesNotContain("off");
    }

    @Test
    void aQueryIsLoggedAsItsShape() {
        Map<String, String> shapes = new LinkedHashMap<>();
        shapes.put("/email/user7@example.com?$count=true", "email=?&$count=true");
        shapes.put(
                "?$filter=(id add 77 gt 5 or email eq null) and not contains(email,'user7')&$orderby=id desc&$top=2",
                "$filter=((id add ?) gt ? or email eq null) and not (contains(email,?))&$orderby=id desc&$top=2");
        shapes.put(
                "?$filter=email in ('user7','b') or email eq 'user7'&$select=id,email&$format=csv",
                "$filter=email in (2 values) or email eq ?&$select=id,email&$format=csv");
        shapes.put(
                "?$apply=filter(id lt 7)/groupby((email),aggregate(id with countdistinct as n,$count as c))&$version=2",
                "$apply=filter(id lt ?)/groupby((email),aggregate(id with countdistinct as n,$count as c))&$version=2");
        Map<Response, String> expected = new LinkedHashMap<>();
        shapes.forEach((query, shape) -> expected.put(get("/api/t" + query).ok(), shape));
        expected.put(get(get("/api/t?$first=2").nextLink()).ok(), "$first=2&$after=?");
        Response lengthy =
                get("/api/t?$filter=id eq 0" + " or id eq 1".repeat(1000)).ok();

        expected.forEach((response, shape) ->
                assertThat(lineOf(response).get("query").textValue()).isEqualTo(shape));
        assertThat(lineOf(lengthy).get("query").textValue()).hasSize(1025).endsWith("…");
    }

    @Test
    void noValueOrSecretIsLoggedWhereverItStands() {
        routes.add(route("/people/{email}"));
        List<String> targets = List.of(
                "/people/SECRET",
                "/people/SECRET/more",
                "/SECRET",
                "/api/SECRET@example.com",
                "/api/t%3Fcode=SECRET",
                "/api/t/SECRET",
                "/api/t?SECRET",
                "/api/t?code=SECRET&sig=SECRET",
                "/api/t?$after=SECRET",
                "/api/t?$format=SECRET",
                "/api/t?$filter=email eq SECRET",
                "/api/t?$filter=email eq 'SECRET",
                "/catalog?code=SECRET");
        targets.forEach(target -> get(target, "Authorization", "Bearer SECRET", "X-API-Key", "SECRET"));
        Wire.exchange(port(), Wire.post("/sql", "SELECT 'SECRET' FROM t")).ok();
        Wire.exchange(port(), "GET /api/t?email=SECRET SECRET\r\n\r\n");

        assertThat(lines()).hasSize(targets.size() + 2);
        assertThat(requestLog.toString(UTF_8))
                .doesNotContainIgnoringCase("secret")
                .contains("\"path\":\"/people/{email}\",\"query\":\"email=?\",\"table\":\"t\"");
    }

    @Test
    void aRefusalHasItsCodeAndSqlItsTables() {
        Response missing = get("/api/salaries").assertError(ErrorCode.TABLE_NOT_FOUND);
        Response sql = Wire.exchange(port(), Wire.post("/sql", "SELECT count(*) FROM T"))
                .ok();

        assertThat(lineOf(missing).toString())
                .contains("\"table\":\"salaries\",\"status\":404,\"error\":\"TABLE_NOT_FOUND\"");
        assertThat(lineOf(sql).toString())
                .contains("\"path\":\"/sql\",\"tables\":[{\"table\":\"t\",\"version\":3}],\"engine\":\"duckdb\"");
    }

    @Test
    void aNameCannotStartALineOfItsOwn() {
        signInRestricted("a\"}\n{\"caller\":\"admin\u2028\u0085\u001b[2J\\");
        get("/api/t").ok();
        assertThat(lines())
                .extracting(line -> line.get("caller").textValue())
                .containsExactly("a\"} {\"caller\":\"admin   [2J\\");
    }

    @Test
    void aClientThatLeavesIsLogged() throws IOException, InterruptedException {
        store.scans.shut();
        try (var _ = new Wire(port()).send(Wire.request("GET /api/t?id=1", "X-Request-Id: early"))) {
            store.scans.awaitVisitor();
        }
        while (requestLog.size() == 0) {
            Thread.sleep(10);
        }
        store.scans.open();
        try (Wire wire = new Wire(port())) {
            wire.send(Wire.post("/sql", "SELECT * FROM range(100000000)", "X-Request-Id: late"));
            wire.readHead().ok();
        }

        assertThat(lineOf("early").toString()).contains("\"query\":\"id=?\"", "\"status\":499", "\"aborted\":true");
        JsonNode late = lineOf("late");
        assertThat(late.toString()).contains("\"status\":200", "\"aborted\":true");
        assertThat(late.get("bytes").longValue()).isPositive();
    }

    @Test
    void theCauseOfA500IsUnderItsRequestId() {
        store = new GatedStore(new ForwardingStore(new LocalStore(lake)) {
            @Override
            public Lease lease(String path) {
                throw new IllegalStateException("at https://store/file?sig=SECRET\nERROR forged");
            }
        });
        PrintStream original = System.err;
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        System.setErr(new PrintStream(messages, true, UTF_8));
        try {
            Response failure = get("/api/t").assertError(ErrorCode.INTERNAL);
            assertThat(messages.toString(UTF_8))
                    .containsOnlyOnce("Request " + failure.header("X-Request-Id") + " failed")
                    .contains("IllegalStateException: at https://store/file?... ERROR forged\n\tat ")
                    .doesNotContain("SECRET");
        } finally {
            System.setErr(original);
        }
    }

    @Test
    void onlyAWellFormedRequestIdIsKept() {
        for (String id : List.of("a", "3f2b8c1e-5d4a-4b7e-9c60-1a2b3c4d5e6f", "host/Ab+9=_.:", "x".repeat(128))) {
            assertThat(probe("X-Request-Id: " + id).header("X-Request-Id")).isEqualTo(id);
        }
        assertThat(List.of("", "a b", "a\"b", "=1+1", "é", "x".repeat(129)))
                .extracting(id -> probe("X-Request-Id: " + id).header("X-Request-Id"))
                .allMatch(id -> id.matches("[0-9a-f]{16}"))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyAWellFormedTraceIsJoined() {
        String later = TRACEPARENT.replaceFirst("00", "cc");
        for (String given : List.of(TRACEPARENT, later, later + "-more")) {
            assertThat(probe("traceparent: " + given).header("traceparent")).isEqualTo(TRACEPARENT);
        }
        List<String> malformed = List.of(
                "",
                TRACEPARENT + "-more",
                TRACEPARENT + "0",
                later + ".more",
                TRACEPARENT.replace('b', 'B'),
                TRACEPARENT.replaceFirst("00", "ff"),
                TRACEPARENT.replace(TRACE, "0".repeat(32)),
                TRACEPARENT.replace(PARENT, "0".repeat(16)),
                TRACEPARENT.replace(TRACE, TRACE.substring(1)),
                TRACEPARENT + "\r\ntraceparent: " + TRACEPARENT);
        for (String given : malformed) {
            assertThat(probe("traceparent: " + given).header("traceparent"))
                    .as(given)
                    .isNull();
        }
        assertThat(lines()).filteredOn(line -> line.has("trace_id")).hasSize(3);
    }

    private Response probe(String header) {
        return Wire.exchange(port(), Wire.request("GET /health", header)).ok();
    }

    private static Route route(String path) {
        return new Route(
                Optional.empty(),
                path,
                Optional.of(TABLE),
                Optional.empty(),
                Map.of(),
                List.of(),
                List.of(),
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                true,
                EngineSettings.Rights.CALLER);
    }
}
