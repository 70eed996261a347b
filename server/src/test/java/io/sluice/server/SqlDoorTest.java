package io.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ErrorCode;
import io.sluice.model.type.Primitive;
import io.sluice.testkit.ParquetFixture;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The HTTP side of {@code POST /sql}. */
class SqlDoorTest extends ServerTestBase {
    private static final String SUM = "SELECT sum(id) AS n FROM t";
    private static final String ANSWER = "{\"value\":[{\"n\":45}]}";

    @BeforeEach
    void writeTable() {
        ParquetFixture.write(lake.resolve("t.parquet"), schema("id", Primitive.INT32), rows(10, SqlDoorTest::row));
    }

    private Response post(String target, String body, String... headers) {
        return Wire.exchange(port(), Wire.post(target, body, headers));
    }

    @Test
    void takesTextOrJsonWithParameters() {
        assertThat(post("/sql", SUM).text()).isEqualTo(ANSWER);
        assertThat(post("/sql?$format=csv", """
                        {"sql": "SELECT id, $s AS s FROM t WHERE id > $least", "parameters": {"least": 8.5, "s": "it's"}}""").text()).isEqualTo("id,s\n9,it's\n");
        assertThat(post(
                                "/sql",
                                "{\"parameters\": [2, true], \"sql\": \"SELECT ? AS a, ? AS b\"}",
                                "Accept: application/x-ndjson")
                        .text())
                .isEqualTo("{\"a\":2,\"b\":true}\n");
    }

    @Test
    void namesWhatIsWrongWithARequest() {
        post("/sql", "").assertError(ErrorCode.INVALID_QUERY, "no SQL");
        post("/sql", "{\"sql\": ").assertError(ErrorCode.INVALID_QUERY, "not valid JSON");
        post("/sql", "{\"query\": \"SELECT 1\"}").assertError(ErrorCode.INVALID_QUERY, "'query'");
        post("/sql", "{\"sql\": \"SELECT ?\", \"parameters\": [[1]]}")
                .assertError(ErrorCode.INVALID_QUERY, "Parameter '1'");
        post("/sql?$top=1", SUM).assertError(ErrorCode.UNKNOWN_OPTION, "'$top'");
        post("/sql", SUM, "Content-Encoding: gzip").assertError(ErrorCode.UNSUPPORTED_MEDIA_TYPE, "compression");
        assertThat(get("/sql").assertError(ErrorCode.METHOD_NOT_ALLOWED, "POST").header("Allow"))
                .isEqualTo("POST");
    }

    @Test
    void readsChunkedBodiesAndInvitesThoseThatWait() throws IOException {
        try (Wire wire = new Wire(port())) {
            wire.send(Wire.request("POST /sql", "Transfer-Encoding: chunked", "Expect: 100-continue"));
            assertThat(wire.readHead().status()).isEqualTo(100);
            wire.send("6\r\nSELECT\r\n14\r\n sum(id) AS n FROM t\r\n0\r\n\r\n"
                    + Wire.post("/sql", SUM + " ".repeat(50_000)));
            assertThat(wire.read().text()).isEqualTo(ANSWER);
            assertThat(wire.read().text()).isEqualTo(ANSWER);
        }
    }

    @Test
    void refusesALargeBodyWithoutWaitingForItsEnd() {
        int length = Limits.BODY_BYTES + 1;
        Wire.exchange(port(), Wire.request("POST /sql", "Content-Length: " + length, "Expect: 100-continue"))
                .assertError(ErrorCode.BODY_TOO_LARGE, "1048576");
        Wire.exchange(
                        port(),
                        Wire.request("POST /sql", "Transfer-Encoding: chunked") + Integer.toHexString(length) + "\r\n"
                                + " ".repeat(length))
                .assertError(ErrorCode.BODY_TOO_LARGE, "1048576");
    }

    @Test
    void refusesWebPagesOfOtherOrigins() {
        for (String header : new String[] {
            "Origin: https://example.com", "Origin: null", "Origin: http://localhost:1", "Sec-Fetch-Site: same-site"
        }) {
            post("/sql", SUM, header).assertError(ErrorCode.FORBIDDEN, "another origin");
        }
        post("/sql", SUM, "Origin: http://localhost").ok();
        post("/sql", SUM, "Sec-Fetch-Site: same-origin").ok();
    }

    @Test
    void aResultThatTurnsOutTooLongForAWorksheetIsRefused() {
        post("/sql?$format=xlsx", "SELECT NULL::INT AS n FROM t a, t b, t c, t d, t e, t f, t g")
                .assertError(ErrorCode.LIMIT_EXCEEDED, "1048575 rows");
    }
}
