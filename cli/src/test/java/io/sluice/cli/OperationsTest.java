package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The request log and the metrics, as {@code sluice.yaml} sets them up. */
@Timeout(120)
class OperationsTest {
    @TempDir
    Path home;

    @BeforeEach
    void makeLake() throws IOException {
        SmallLake.writeIn(home);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            log: {slow: 1h}                            | 0
            auth: none, log: {slow: 1h}                | 1
            auth: none, log: {slow: 1h, access: false} | 0
            log: {slow: 1h, access: true}              | 1
            """)
    void authTurnsTheLogOnAndStoppingFlushesIt(String keys, int lines) throws Exception {
        configure(keys);
        Run run = new Run(home, Map.of());
        try (run) {
            assertThat(Http.get(run.serve() + "/api/people").statusCode()).isEqualTo(200);
        }
        assertThat(run.out.toString().lines()).hasSize(lines).allMatch(line -> line.contains("\"table\":\"people\""));
    }

    @Test
    void aRefusedEditShowsUntilItIsMended() throws Exception {
        configure("");
        try (Run run = new Run(home, Map.of())) {
            String url = run.serve();
            configure("tabels: {}");
            assertThat(metricsWith(url, "sluice_config_stale 1.0"))
                    .contains("sluice_reloads_total{outcome=\"refused\"} 1.0");
            configure("log: {slow: 1h}");
            assertThat(metricsWith(url, "sluice_config_stale 0.0"))
                    .contains("sluice_reloads_total{outcome=\"applied\"} 1.0");
        }
    }

    private void configure(String keys) throws IOException {
        Files.writeString(home.resolve("sluice.yaml"), "{lake: lake, " + keys + "}");
    }

    private static String metricsWith(String url, String line) throws IOException, InterruptedException {
        while (!Http.get(url + "/metrics").body().contains(line)) {
            Thread.sleep(50);
        }
        return Http.get(url + "/metrics").body();
    }
}
