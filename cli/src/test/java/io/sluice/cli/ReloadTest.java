package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.config.ConfigFile;
import io.sluice.server.ServerSettings;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ReloadTest {
    private static final String KEPT = "the last good configuration stays in use";

    @TempDir
    Path home;

    private final PrintStream stderr = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private Run run;
    private Path file;

    @BeforeEach
    void makeLake() throws IOException {
        run = new Run(home, Map.of());
        file = home.resolve("sluice.yaml");
        SmallLake.writeIn(home);
        System.setErr(new PrintStream(log, true, UTF_8));
    }

    @AfterEach
    void stopServing() {
        run.close();
        System.setErr(stderr);
    }

    @Test
    void badEditsUnderLoadFailNoRequestAndAreLoggedWithTheirLines() throws Exception {
        Files.writeString(file, edition(1));
        String url = run.serve();

        underLoad(url, () -> {
            refused(edition(2) + "    materialise: true\n", "sluice.yaml:6: views.edition.materialise: unknown key");
            refused(edition(2).replace("n FROM people", "n FROM peple"), "sluice.yaml:5: views.edition.sql: ");
            refused("lake: lake\nviews: {edition: {sql: \"SELECT", "sluice.yaml:2: not valid YAML");
            refused("", "sluice.yaml:1: the file is empty");
            assertThat(get(url + "/api/edition")).contains("\"n\":1");

            Files.move(Files.writeString(home.resolve("draft"), edition(3)), file, ATOMIC_MOVE);
            return await(() -> get(url + "/api/edition").contains("\"n\":3"));
        });
    }

    @Test
    void followsTheFilesThatItRefersToThroughASwapOfLinks() throws Exception {
        for (int n = 1; n <= 2; n++) {
            Path folder = Files.createDirectory(home.resolve("..v" + n));
            Files.writeString(folder.resolve("a.sql"), "SELECT " + n + " AS n");
            Files.writeString(folder.resolve("sluice.yaml"), """
                    lake: lake
                    views: {a: {sql_file: a.sql}, b: {sql: "SELECT '${file:word}' AS word"}}
                    """);
        }
        Path data = Files.createSymbolicLink(home.resolve("..data"), Path.of("..v1"));
        Files.createSymbolicLink(file, Path.of("..data/sluice.yaml"));
        Files.createSymbolicLink(home.resolve("a.sql"), Path.of("..data/a.sql"));
        Files.writeString(home.resolve("word"), "old");
        String url = run.serve();

        Files.move(Files.createSymbolicLink(home.resolve("..new"), Path.of("..v2")), data, ATOMIC_MOVE);
        await(() -> get(url + "/api/a").contains("\"n\":2"));

        Files.writeString(home.resolve("word"), "new");
        await(() -> get(url + "/api/b").contains("new"));
    }

    @Test
    void appliesAnEditThatCameBeforeItsTableOnceThatIsThere() throws Exception {
        Files.writeString(file, edition(1));
        String url = run.serve();

        refused(edition(2).replace("n FROM people", "n FROM pets") + "cache: {size: 1GB}\n", "pets");
        SmallLake.add(home, "pets", "SELECT 'Rex' AS name");

        await(() -> get(url + "/api/edition").contains("\"n\":2"));
        await(() -> log.toString(UTF_8).contains("sluice.yaml:6: cache.size: changes only at a restart"));
    }

    @Test
    void movesToAnotherLakeAndHidesANewSecretInIt() throws Exception {
        SmallLake.add(home.resolve("other"), "people", "SELECT 7 AS id, 'Edsger' AS name");
        Files.writeString(home.resolve("other/lake/key.json"), "{\"key\": \"0123456789\"}");
        Files.writeString(file, edition(1));
        String url = run.serve();
        await(() -> engineOf(url + "/api/people").equals("index"));

        Files.writeString(file, edition(2).replace("lake: lake", "lake: other/lake"));
        await(() -> get(url + "/api/edition").contains("\"n\":2"));
        await(() -> engineOf(url + "/api/people").equals("index"));
        assertThat(get(url + "/api/people")).contains("Edsger").doesNotContain("Ada");
        assertThat(get(url + "/api/key")).contains("0123456789");

        Files.writeString(file, "lake: other/lake\ncursor_secret: ${file:other/lake/key.json}\n");
        await(() -> Http.get(url + "/api/key").statusCode() == 404);
    }

    @Test
    void keepsCursorsStreamsAndIndexesAndLeaksNoThreadOverManyReloads() throws Exception {
        SmallLake.add(home, "many", "SELECT i, md5(i::TEXT) AS text FROM range(1000000) AS t(i)");
        Environment environment = new Environment(run.variables, home);
        Sources sources = Sources.of(home.resolve("lake"));
        try (Workspace workspace = Workspace.open(environment, read(edition(0)));
                Service service = new Service(workspace, sources, ServerSettings.DEFAULT_HOST, 0)) {
            String url = service.url();
            String indexed = url + "/api/people?name=Ada";
            await(() -> engineOf(indexed).equals("index"));
            String next = get(url + "/api/people?$first=2").replaceAll(".*\"nextLink\":\"(.*)\"}", "$1");
            String nextOfView = get(url + "/api/names?$first=2").replaceAll(".*\"nextLink\":\"(.*)\"}", "$1");
            int threads = ManagementFactory.getThreadMXBean().getThreadCount();

            try (BufferedReader stream = new BufferedReader(new InputStreamReader(
                    URI.create(url + "/api/many?$format=ndjson").toURL().openStream(), UTF_8))) {
                assertThat(stream.readLine()).contains("\"i\":0");
                underLoad(url, () -> {
                    for (int n = 1; n <= 60; n++) {
                        assertThat(service.apply(read(edition(n)), sources)).isTrue();
                        assertThat(get(url + "/api/edition")).contains("\"n\":" + n);
                    }
                    return true;
                });
                assertThat(stream.lines().count()).isEqualTo(999_999);
            }

            assertThat(service.apply(read("# the same\n" + edition(60)), sources))
                    .isFalse();
            assertThat(get(next)).contains("Grace").doesNotContain("Ada");
            assertThat(get(nextOfView)).contains("Grace").doesNotContain("Ada");
            assertThat(service.apply(read(edition(61)), sources)).isTrue();
            assertThat(engineOf(indexed)).isEqualTo("index");
            await(() -> ManagementFactory.getThreadMXBean().getThreadCount() < threads + 40);
        }
    }

    private static String edition(int n) {
        return "lake: lake\nviews:\n  names: {sql: SELECT name FROM people ORDER BY id}\n  edition:\n    sql: SELECT DISTINCT "
                + n + " AS n FROM people\n";
    }

    private ConfigFile read(String yaml) throws IOException {
        return ConfigFile.read(Files.writeString(file, yaml), Map.of()).sound();
    }

    private void refused(String yaml, String message) throws Exception {
        log.reset();
        Files.writeString(file, yaml);
        await(() -> log.toString(UTF_8).contains(KEPT));
        assertThat(log.toString(UTF_8)).contains(message);
    }

    /** Fails if any request does while the edits are made. */
    private static void underLoad(String url, Callable<?> edits) throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        List<Future<?>> clients = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (String path : List.of("/api/people?id=2", "/api/towns?$format=csv", "/api/edition", "/catalog")) {
                clients.add(threads.submit(() -> {
                    do {
                        get(url + path);
                    } while (!done.get());
                    return true;
                }));
            }
            try {
                edits.call();
            } finally {
                done.set(true);
            }
        }
        for (Future<?> client : clients) {
            client.get();
        }
    }

    private static boolean await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(20);
        }
        return true;
    }

    private static String engineOf(String url) throws IOException, InterruptedException {
        return Http.get(url).headers().firstValue("server-timing").orElseThrow().replaceAll(";.*", "");
    }

    private static String get(String url) throws IOException, InterruptedException {
        HttpResponse<String> response = Http.get(url);
        assertThat(response.statusCode()).as("%s: %s", url, response.body()).isEqualTo(200);
        return response.body();
    }
}
