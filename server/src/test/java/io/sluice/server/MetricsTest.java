package io.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.EngineChoice;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Requests share one connection, so that each has ended before the next is read. */
class MetricsTest extends ObservedTestBase {
    private static final String ANSWERED = "{door=\"api\",engine=\"duckdb\",status=\"200\"}";

    @Test
    void countsRequestsByDoorEngineAndStatus() throws IOException {
        try (Wire wire = new Wire(port())) {
            Map<String, Double> before = scrape(wire);
            int bytes = ask(wire, "/api/t?id=1").ok().bytes().length;
            ask(wire, "/api/t?id=1").ok();
            reload();
            ask(wire, "/api/other");
            ask(wire, "/api/another");

            String hits = "sluice_cache_hits_total{cache=\"result\"}";
            assertThat(scrape(wire))
                    .containsEntry("sluice_requests_total" + ANSWERED, 1.0)
                    .containsEntry("sluice_response_bytes_total" + ANSWERED, (double) bytes)
                    .containsEntry("sluice_request_duration_seconds_count" + ANSWERED, 1.0)
                    .containsEntry(
                            "sluice_request_duration_seconds_bucket" + ANSWERED.replace("}", ",le=\"+Inf\"}"), 1.0)
                    .containsEntry("sluice_requests_total{door=\"api\",engine=\"cache\",status=\"200\"}", 1.0)
                    .containsEntry("sluice_requests_total{door=\"api\",engine=\"none\",status=\"404\"}", 2.0)
                    .containsEntry("sluice_errors_total{code=\"TABLE_NOT_FOUND\"}", 2.0)
                    .containsEntry("sluice_errors_total{code=\"OVERLOADED\"}", 0.0)
                    .containsEntry("sluice_requests_in_flight", 1.0)
                    .containsEntry("sluice_connections_open", 1.0)
                    .containsEntry(hits, before.get(hits) + 1)
                    .containsKeys("jvm_memory_used_bytes{area=\"heap\"}", "process_cpu_seconds_total");
        }
    }

    @Test
    void aCallersTextMakesNoSeries() throws IOException {
        try (Wire wire = new Wire(port())) {
            for (int i = 0; i < 20; i++) {
                ask(wire, "/x" + i);
                wire.send(Wire.request("M" + i + " /api/t" + i)).read();
            }
            assertThat(scrape(wire).keySet())
                    .filteredOn(name -> name.startsWith("sluice_requests_total"))
                    .hasSize(2);
        }
    }

    @Test
    void showsBusyWorkers() throws IOException, InterruptedException {
        store.scans.shut();
        try (Wire busy = new Wire(port()).send(Wire.request("GET /api/t"));
                Wire wire = new Wire(port())) {
            store.scans.awaitVisitor();
            assertThat(scrape(wire))
                    .containsEntry("sluice_queue_running{queue=\"small scans\"}", 1.0)
                    .containsEntry("sluice_queue_waiting{queue=\"small scans\"}", 0.0)
                    .containsEntry("sluice_requests_in_flight", 2.0);
            store.scans.open();
            busy.read().ok();
        }
    }

    @Test
    void showsTheDiskCacheFill() throws IOException {
        choice = EngineChoice.INDEX;
        try (Wire wire = new Wire(port())) {
            assertThat(scrape(wire))
                    .containsEntry("sluice_cache_disk_bytes", 0.0)
                    .containsEntry("sluice_cache_disk_limit_bytes", (double) (1 << 30));
            ask(wire, "/api/t?id=1").ok();
            assertThat(scrape(wire).get("sluice_cache_disk_bytes")).isPositive();
        }
    }

    private static Response ask(Wire wire, String path) throws IOException {
        return wire.send(Wire.request("GET " + path)).read();
    }

    private static Map<String, Double> scrape(Wire wire) throws IOException {
        Response response = ask(wire, "/metrics").ok();
        assertThat(response.header("Content-Type")).startsWith("text/plain; version=0.0.4");
        return response.text()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
    }
}
