package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class CommandsTest {
    @TempDir
    Path home;

    private Run run;

    @BeforeEach
    void makeLake() throws IOException {
        run = new Run(home, Map.of());
        Path file = Files.createDirectory(home.resolve("lake")).resolve("people.parquet");
        try (DuckDb duckDb = new DuckDb(new DuckDb.Settings(64 << 20, home))) {
            duckDb.execute("COPY (VALUES (1, 'Ada'), (2, 'Alan')) TO " + Sql.string(file.toString()));
        }
    }

    @AfterEach
    void stopServing() {
        run.close();
    }

    @Test
    void everyUrlThatTheDemoPrintsGivesRows() throws Exception {
        List<String> urls = run.start(run.out, "demo", "--port", "0");

        assertThat(urls).hasSize(DemoLake.EXAMPLES.size() + DemoLake.CONFIGURED_EXAMPLES.size());
        for (String url : urls) {
            assertThat(get(url)).as(url).containsPattern("\"(value|tables)\":\\[\\{|\nQueens,");
        }
    }

    @Test
    void servesTheLakeThatTheDefaultFileNames() throws Exception {
        Files.writeString(
                home.resolve("sluice.yaml"), "lake: lake\nauth: none\npublic_url: https://data.example.com\n");

        String catalog = run.start(run.err, "serve", "--port", "0").get(0);

        assertThat(get(catalog.replace("/catalog", "/api/people?$first=1")))
                .contains("Ada", "https://data.example.com/api/people");
        assertThat(home.resolve(".local/state/sluice/cursor-secret")).exists();
    }

    @Test
    void servesParquetThoughNeitherCacheNorStateCanBeWritten() throws Exception {
        run.variables.put("HOME", Files.createFile(home.resolve("not-a-folder")).toString());

        for (String url : run.start(run.out, "demo", "--port", "0")) {
            assertThat(get(url)).containsAnyOf(":[{", "\nQueens,");
        }
    }

    @Test
    void listsTablesButNeverItsOwnFiles() throws IOException {
        Files.writeString(home.resolve("lake/key.json"), "{\"key\": \"0123456789\"}");
        Files.writeString(
                home.resolve("lake/settings.json"), "{\"lake\": \".\", \"cursor_secret\": \"${file:key.json}\"}");
        Files.writeString(home.resolve("lake/broken.parquet"), "not Parquet");
        run.variables.put("SLUICE_CACHE_DIR", "lake/cache");

        assertThat(run.toEnd("tables", "--config", "lake/settings.json")).isZero();

        assertThat(run.out.toString())
                .containsPattern("people +parquet +- +2 +2")
                .contains("Unidentified:\n  broken: ")
                .doesNotContain("key", "settings", "cache");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serve                         | 2 | sluice.yaml
            serv                          | 2 | serve
            serve lake --port 70000       | 2 | 0 to 65535
            serve nowhere                 | 1 | nowhere does not exist
            tables --config none.yaml     | 1 | none.yaml: there is no such file
            serve lake --host 0.0.0.0     | 1 | auth: none
            serve --config public.yaml    | 1 | auth: none
            """)
    void refusesWithACauseAndNoStackTrace(String arguments, int exitCode, String cause) throws IOException {
        Files.writeString(home.resolve("public.yaml"), "lake: lake\npublic_url: https://data.example.com\n");

        assertThat(run.toEnd(arguments.split(" "))).isEqualTo(exitCode);

        assertThat(run.err.toString()).contains(cause).doesNotContain("Exception");
        assertThat(run.out.toString()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "tables acme.blob.core.windows.net/raw?sv=1&sig=hunter2",
        "tables ftp://acme/raw?sv=1&sig=hunter2",
        "tables lake https://acme.blob.core.windows.net/raw?sv=1&sig=hunter2",
        "tables --config https://acme.blob.core.windows.net/raw?sv=1&sig=hunter2",
        "https://acme.blob.core.windows.net/raw?sv=1&sig=hunter2"
    })
    void neverRepeatsASasThatIsInTheWrongPlace(String arguments) {
        assertThat(run.toEnd(arguments.split(" "))).isPositive();

        assertThat(run.err.toString()).isNotEmpty().doesNotContain("hunter2");
    }

    @Test
    void listsShortcutsWithoutALake() throws IOException {
        Files.writeString(Files.createDirectories(home.resolve("logs/2024")).resolve("a.csv"), "id,name\n1,Ada\n");
        Files.writeString(home.resolve("sluice.yaml"), """
                shortcuts:
                  file: lake/people.parquet
                  logs: logs/{year}/*.csv
                  lost: nowhere
                """);

        assertThat(run.toEnd("tables")).as(run.err::toString).isZero();

        assertThat(run.out.toString())
                .containsPattern("file +parquet +- +2 +2")
                .containsPattern("logs +csv +- +1 +3")
                .contains("lost: No table or data file");
    }

    @Test
    void listsViewsAndNamesABrokenOne() throws IOException {
        Files.writeString(home.resolve("sluice.yaml"), """
                lake: lake
                views:
                  names: {sql: SELECT col1 FROM people}
                  ages: {sql: SELECT age FROM people}
                """);

        assertThat(run.toEnd("tables")).as(run.err::toString).isZero();

        assertThat(run.out.toString()).containsPattern("names +view +- +- +1").contains("Unidentified:\n  ages: ");
    }

    @Test
    void namesAPortThatIsInUse() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = Integer.toString(taken.getLocalPort());

            assertThat(run.toEnd("serve", "lake", "--port", port)).isOne();

            assertThat(run.err.toString()).contains(port, "in use").doesNotContain("Exception");
        }
    }

    private static String get(String url) throws IOException, InterruptedException {
        HttpResponse<String> response = Http.get(url);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }
}
