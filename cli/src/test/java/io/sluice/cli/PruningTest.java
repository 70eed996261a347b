package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.config.ConfigFile;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineChoice;
import io.sluice.engine.EngineSettings;
import io.sluice.lake.catalog.Lake;
import io.sluice.lake.catalog.Origin;
import io.sluice.server.ServerSettings;
import io.sluice.server.SluiceServer;
import io.sluice.server.observe.Observer;
import io.sluice.server.route.Routes;
import io.sluice.storage.remote.RemoteStore;
import io.sluice.testkit.FolderContainer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests over HTTP on ten years of date folders, in a container that counts its calls. */
@Timeout(120)
class PruningTest {
    private static final LocalDate FIRST = LocalDate.of(2015, 1, 1);
    private static final int DAYS = 3650;

    @TempDir
    static Path bucket;

    @TempDir
    Path home;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private FolderContainer container;
    private String base;

    @BeforeAll
    static void writeDays() throws IOException {
        for (int i = 0; i < DAYS; i++) {
            LocalDate day = FIRST.plusDays(i);
            write("days/%tY/%<tm/%<td/a.json".formatted(day), i);
            if (i < 400 && (day.getDayOfMonth() == 1 || (day.getMonthValue() == 6 && day.getDayOfMonth() < 6))) {
                write("hive/year=%d/month=%d/%d.json".formatted(day.getYear(), day.getMonthValue(), i), i);
            }
            if (i < 400) {
                write("flat/dt=" + day + "/a.json", i);
            }
        }
    }

    @AfterEach
    void stop() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            days/{year}/{month}/{day}/*.json | year=2020&month=3                    | days/2020/03/ | 31
            days/{year}/{month}/**           | year=2020&month=02                   | days/2020/02/ | 29
            days/{year}/{month}/{day}/*.json | $filter=year eq 2020 and month eq 3 and day gt 20 and id ge 0 | days/2020/03/ | 11
            days/{year}/{month}/*/*.json     | $apply=filter(year eq 2020 and month eq 3)/groupby((id)) | days/2020/03/ | 31
            hive/**/*.json                   | year=2015&month=6                    | hive/year=2015/month=6/ | 5
            flat/dt={day}/*.json             | $filter=day ge 2015-03-01 and day lt 2015-04-01 | flat/dt=2015-03 | 31
            flat/*/*.json                    | $filter=year(dt) eq 2015 and month(dt) eq 3     | flat/dt=2015-03 | 31
            """)
    void theFirstRequestForAMonthTouchesOnlyThatMonthAndTheTwoEnds(String pattern, String query, String month, int rows)
            throws Exception {
        serve(pattern);

        assertThat(ids(query)).hasSize(rows);

        assertThat(container.calls(FolderContainer.Kind.LIST).stream()
                        .filter(key -> !key.startsWith(month) && !month.startsWith(key))
                        .distinct())
                .hasSizeLessThanOrEqualTo(6);
        assertThat(container.calls(FolderContainer.Kind.READ).stream()
                        .filter(key -> !key.startsWith(month))
                        .distinct())
                .hasSize(2);
    }

    @Test
    void otherFiltersOnTheSameMonthCostNoCall() throws Exception {
        serve("days/{year}/{month}/{day}/*.json");
        List<Long> ids = ids("year=2016&month=1");
        container.reset();

        assertThat(ids("year=2016&month=1&id=" + ids.get(3))).containsExactly(ids.get(3));

        assertThat(container.calls()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            month eq 2 or id eq 0
            not (month gt 1)
            year add month eq 2017
            year ne 2015 or month in (3,4)
            year eq 1999
            month eq null
            """)
    void pruningLosesNoRow(String filter) throws Exception {
        serve("hive/**/*.json");
        String query = "$filter=" + filter;

        assertThat(ids(query)).isEqualTo(ids("whole", query));
    }

    @Test
    void pagesOfAMonthContinueInAnotherProcessAndEndWhenItChanges() throws Exception {
        for (int day = 1; day <= 3; day++) {
            write("paged/2024/" + day + ".json", day);
        }
        write("paged/2025/1.json", 9);
        serve("paged/{year}/*.json");
        String next = nextPage(get("/api/t?year=2024&$first=2"));
        write("paged/2025/2.json", 10);
        stop();
        serve("paged/{year}/*.json");
        assertThat(get(next).body()).isEqualTo("{\"value\":[{\"id\":3,\"year\":2024}]}");

        write("paged/2024/4.json", 4);
        stop();
        serve("paged/{year}/*.json");
        assertThat(get(next).statusCode()).isEqualTo(410);
    }

    @Test
    void everyMonthHasTheSameColumns() throws Exception {
        write("grown/1/a.json", 1);
        write("grown/2/a.json", 2);
        Files.writeString(
                Files.createDirectories(bucket.resolve("grown/3")).resolve("a.json"), "{\"id\":3,\"tag\":\"new\"}");
        serve("grown/{month}/*.json");

        assertThat(get("/api/t?month=2").body()).isEqualTo("{\"value\":[{\"id\":2,\"tag\":null,\"month\":2}]}");
        assertThat(get("/api/t?month=7&$select=tag").body()).isEqualTo("{\"value\":[]}");
        assertThat(get("/api/t?month=2&$version=0").statusCode()).isEqualTo(400);
    }

    @Test
    void aFilterOnTheClockPrunes() throws Exception {
        serve("flat/dt={day}/*.json");

        assertThat(ids("$filter=day ge date(now())")).isEmpty();

        assertThat(container.calls(FolderContainer.Kind.LIST)).hasSize(3);
    }

    private void serve(String pattern) {
        container = new FolderContainer(bucket);
        Workspace workspace = Workspace.open(new Environment(Map.of("HOME", home.toString()), home), ConfigFile.NONE);
        opened.push(workspace);
        Origin origin =
                Origin.remote(pattern, "bucket", false, root -> new RemoteStore(container, root, workspace.cache()));
        Lake lake = Lake.open(
                Optional.empty(),
                Map.of("t", origin, "whole", origin.pruning(false)),
                workspace.duckDb(),
                workspace.cache());
        Engine engine = new Engine(
                lake.catalog(),
                lake.scanner(),
                workspace.duckDb(),
                workspace.cache(),
                new EngineSettings(
                        Map.of(), "a secret for the test", EngineSettings.DEFAULT_QUERY_TIME, EngineChoice.AUTOMATIC));
        opened.push(engine);
        Observer observer = new Observer(OutputStream.nullOutputStream());
        opened.push(observer);
        ServerSettings settings =
                new ServerSettings(ServerSettings.DEFAULT_HOST, 0, Optional.empty(), Optional.empty());
        SluiceServer server = SluiceServer.start(engine, settings, Routes.NONE, observer);
        opened.push(server);
        base = "http://127.0.0.1:" + server.port();
    }

    private List<Long> ids(String query) throws IOException, InterruptedException {
        return ids("t", query);
    }

    private List<Long> ids(String table, String query) throws IOException, InterruptedException {
        HttpResponse<String> response = get("/api/" + table + "?" + query.replace(" ", "%20"));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Pattern.compile("\"id\":(\\d+)")
                .matcher(response.body())
                .results()
                .map(id -> Long.valueOf(id.group(1)))
                .toList();
    }

    private static String nextPage(HttpResponse<String> page) {
        return page.headers().firstValue("Link").orElseThrow().replaceAll(".*(/api/.*)>.*", "$1");
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return Http.get(base + path);
    }

    private static void write(String path, int id) throws IOException {
        Path file = bucket.resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "{\"id\":" + id + "}\n");
    }
}
