package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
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

/** What {@code package azure-functions} refuses, and {@code serve} as a Function's handler. */
@Timeout(120)
class FunctionTest {
    private static final String FIT = """
            auth: none
            cursor_secret: ${env:SECRET}
            """;

    @TempDir
    Path home;

    private Run run;

    @BeforeEach
    void prepare() {
        run = new Run(home, Map.of("SECRET", "a secret of some length", "SLUICE_CACHE_DIR", "cache"));
    }

    @Test
    void needsAuthAndACursorSecret() throws IOException {
        assertThat(refusal(1, "lake: s3://lake")).contains("needs `auth`", "needs `cursor_secret`");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            lake: data                                              | lake: a relative path is not packaged
            shortcuts: {a: {url: ../data}}                          | shortcuts.a.url: a relative path
            lake: {url: "s3://lake", token_file: token}             | lake.token_file: a relative path
            lake: {url: "az://lake", sas: "${file:q.sql}"}          | lake.sas: a ${file:} is not packaged
            lake: {url: "az://lake", sign_in: cli}                  | lake.sign_in: nobody can sign in
            lake: /data;views: {v: {sql_file: "${env:NAME}"}}       | views.v.sql_file: to be packaged, the name
            lake: /data;views: {v: {sql_file: sub/../q.sql}}        | views.v.sql_file: to be packaged, the path
            lake: /data;views: {v: {sql: DROP TABLE t}}             | views.v.sql:
            lake: /data;cache: {size: 1GB}                          | cache.size: the Function has room for 300MB
            lake: /data;limits: {sql_memory: 1GB}                   | limits.sql_memory: the Function has room for 469MB
            lake: /data;tls: {certificate: /a.pem, key: /b.pem}     | tls: Azure ends TLS
            views: {}                                               | no lake is named
            """)
    void refusesWhatWouldFailInAzure(String lines, String fault) throws IOException {
        Files.createDirectory(home.resolve("sub"));
        Files.writeString(home.resolve("q.sql"), "SELECT 1");

        assertThat(refusal(1, FIT + lines.replace(';', '\n'))).contains("sluice.yaml:", fault);
        assertThat(home.resolve("azure-functions")).doesNotExist();
    }

    @Test
    void refusesAnInstanceThatIsTooSmall() throws IOException {
        assertThat(refusal(2, FIT + "lake: /data", "--memory=512MiB")).contains("at least 1.5GB");
    }

    @Test
    void leavesAFolderInUseAlone() throws IOException {
        Path own = Files.writeString(Files.createDirectory(home.resolve("app")).resolve("notes"), "mine");

        assertThat(refusal(1, FIT + "lake: /data", "--to=app")).contains("is in the way");
        assertThat(own).hasContent("mine");
    }

    @Test
    void servesNoLakeWithoutAuth() throws IOException {
        SmallLake.writeIn(home);
        run.variables.put("FUNCTIONS_CUSTOMHANDLER_PORT", "0");

        assertThat(run.toEnd("serve", "lake")).isEqualTo(1);
        assertThat(run.err.toString()).contains("needs `auth`", "needs `cursor_secret`");
    }

    @Test
    void pagesBehindAFunctionKey() throws IOException, InterruptedException {
        SmallLake.writeIn(home);
        Files.writeString(home.resolve("sluice.yaml"), FIT + "lake: lake");
        run.variables.put("FUNCTIONS_CUSTOMHANDLER_PORT", "0");

        try (Run serving = run) {
            String url = serving.start(serving.err, "serve").getFirst().replace("/catalog", "");
            String next =
                    page(url + "/api/people?$first=2&code=key").get("nextLink").textValue();

            assertThat(url).doesNotEndWith(":7254");
            assertThat(next).contains("code=key");
            assertThat(page(next).at("/value/0/name").textValue()).isEqualTo("Grace");
        }
    }

    private static JsonNode page(String url) throws IOException, InterruptedException {
        return new ObjectMapper().readTree(Http.get(url).body());
    }

    private String refusal(int exitCode, String yaml) throws IOException {
        return refusal(exitCode, yaml, "--auth-level=function");
    }

    private String refusal(int exitCode, String yaml, String option) throws IOException {
        Files.writeString(home.resolve("sluice.yaml"), yaml);
        assertThat(run.toEnd("package", "azure-functions", option))
                .as(run.err::toString)
                .isEqualTo(exitCode);
        return run.err.toString();
    }
}
