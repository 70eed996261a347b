package io.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.EngineChoice;
import io.sluice.model.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamingTest extends ServerTestBase {
    private static final int ROWS = 400_000;
    private static final String IDS =
            IntStream.range(0, ROWS).mapToObj(id -> id + "\n").collect(Collectors.joining("", "id\n", ""));

    @BeforeEach
    void writeTable() throws IOException, SQLException {
        choice = EngineChoice.DUCKDB;
        Files.createDirectory(folder());
        for (int half = 0; half < 2; half++) {
            FormatsTest.sql("COPY (SELECT range AS id, repeat('x', 100) AS text FROM range(" + half * ROWS / 2 + ", "
                    + (half + 1) * ROWS / 2 + ")) TO '" + folder().resolve(half + ".parquet") + "'");
        }
    }

    @Test
    void streamsPlainlyOrWithGzipAndKeepsTheConnection() throws IOException {
        try (Wire wire = new Wire(port())) {
            wire.send(Wire.request("GET /api/t?$format=csv&$select=id")
                    + Wire.request("HEAD /api/t?$format=arrow")
                    + Wire.request("GET /api/t?$format=csv&$select=id", "Accept-Encoding: gzip"));
            assertThat(wire.read().ok().text()).isEqualTo(IDS);
            assertThat(wire.readHead().header("Content-Type")).isEqualTo("application/vnd.apache.arrow.stream");
            Response zipped = wire.read().ok();
            assertThat(zipped.header("Content-Encoding")).isEqualTo("gzip");
            assertThat(new GZIPInputStream(new ByteArrayInputStream(zipped.bytes())).readAllBytes())
                    .asString(UTF_8)
                    .isEqualTo(IDS);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1\r\nHost: localhost", "HTTP/1.0"})
    void aFailureMidwayResetsTheConnection(String protocol) throws IOException {
        get("/api/t?$top=1").ok();
        // The pages of the second file are damaged, and its footer is whole.
        var second = folder().resolve("1.parquet");
        byte[] bytes = Files.readAllBytes(second);
        Arrays.fill(bytes, 4, 4000, (byte) -1);
        Files.write(second, bytes);
        try (Wire wire = new Wire(port()).send("GET /api/t?$format=ndjson " + protocol + "\r\n\r\n")) {
            Response head = wire.readHead().ok();
            assertThatThrownBy(() -> wire.readBody(head)).isInstanceOf(IOException.class);
        }
    }

    @Test
    void stalledClientsAreBoundedAndFreeEverythingWhenTheyLeave() throws Exception {
        List<Wire> stalled = new ArrayList<>();
        try {
            Response head;
            do {
                assertThat(stalled).hasSizeLessThan(40);
                stalled.add(new Wire(port()).send(Wire.request("GET /api/t?$format=ndjson")));
                head = stalled.getLast().readHead();
            } while (head.status() == 200);
            stalled.getLast().readBody(head).assertError(ErrorCode.OVERLOADED, "Try again");
            get("/api/t?$format=parquet&$top=5").ok();
        } finally {
            for (Wire wire : stalled) {
                wire.close();
            }
        }
        while (isStreaming()) {
            Thread.sleep(10);
        }
        assertThat(get("/api/t?$format=csv&$select=id").ok().text()).isEqualTo(IDS);
    }

    private static boolean isStreaming() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getClassName().matches("io\\.sluice\\..*\\.(Streamer\\$Job|Handoff)"));
    }
}
