package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A process of its own, since the signal and the exit code are under test. */
@Timeout(180)
@DisabledOnOs(OS.WINDOWS)
class ShutdownTest {
    private static final int ROWS = 400_000;
    private static final int STREAMS = 3;
    private static final int CLIENTS = 4;

    @TempDir
    Path home;

    private Process server;

    @AfterEach
    void kill() {
        server.destroyForcibly();
    }

    private String serve() throws Exception {
        SmallLake.add(home, "t", "SELECT range AS id, repeat('x', 100) AS text FROM range(" + ROWS + ")");
        Files.writeString(home.resolve("sluice.yaml"), "lake: lake\nlog: {access: true}\nlimits: {shutdown_grace: 2m}");
        List<String> line = new ArrayList<>();
        line.add(ProcessHandle.current().info().command().orElseThrow());
        line.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        line.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "serve", "--port=0"));
        ProcessBuilder command = new ProcessBuilder(line)
                .directory(home.toFile())
                .redirectOutput(home.resolve("requests.log").toFile());
        command.environment().clear();
        command.environment().put("HOME", home.toString());
        server = command.start();
        BufferedReader messages = server.errorReader();
        return messages.lines()
                .filter(message -> message.endsWith("/catalog"))
                .findFirst()
                .orElseThrow()
                .replaceAll(".* |/catalog", "");
    }

    @Test
    void sigtermUnderLoadCutsNoResponseAndLogsThemAll() throws Exception {
        String url = serve();
        List<InputStream> streams = new ArrayList<>();
        for (int i = 0; i < STREAMS; i++) {
            streams.add(URI.create(url + "/api/t?$format=ndjson").toURL().openStream());
        }

        int requests = STREAMS;
        try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> counts = new ArrayList<>();
            for (int i = 0; i < CLIENTS; i++) {
                counts.add(clients.submit(() -> askUntilNotReady(url)));
            }
            assertThat(Http.get(url + "/ready").statusCode()).isEqualTo(200);
            server.toHandle().destroy();
            for (Future<Integer> count : counts) {
                requests += count.get();
            }
        }
        for (InputStream stream : streams) {
            try (stream) {
                assertThat(stream).asString(UTF_8).hasLineCount(ROWS);
            }
        }

        assertThat(server.waitFor()).isZero();
        assertThat(Files.readAllLines(home.resolve("requests.log")))
                .filteredOn(line -> !line.contains("/ready"))
                .hasSize(requests);
    }

    /** Gives the number of pages that it was served, the last of them after the stop began. */
    private static int askUntilNotReady(String url) throws Exception {
        int pages = 0;
        for (boolean ready = true; ready; pages++) {
            ready = Http.get(url + "/ready").statusCode() == 200;
            assertThat(Http.get(url + "/api/t?id=7").body()).contains("\"id\":7");
        }
        return pages;
    }
}
