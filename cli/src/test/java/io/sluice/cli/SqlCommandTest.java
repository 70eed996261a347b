package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class SqlCommandTest {
    @TempDir
    Path home;

    private Run run;

    @BeforeEach
    void makeLake() throws IOException {
        run = new Run(home, Map.of());
        SmallLake.writeIn(home);
    }

    @Test
    void printsJsonForAProgram() {
        assertThat(printed("lake", "-- the first\nSELECT name FROM people WHERE id = 1"))
                .isEqualTo("{\"value\":[{\"name\":\"Ada\"}]}\n");
    }

    @Test
    void printsATableForAPerson() {
        run.onScreen = true;

        assertThat(printed("lake", """
                SELECT name, id * 500 AS n, nullif(town_id, 20) AS town, [id] AS list, '"' || chr(27) AS text
                FROM people WHERE id > 1 ORDER BY id""")).isEqualTo("""
                name      n  town  list  text
                -----  ----  ----  ----  ----
                Alan   1000    10  [2]   "?
                Grace  1500  NULL  [3]   "?
                (2 rows)
                """);
    }

    @Test
    void cutsNeitherALongTableNorALongValue() throws IOException {
        SmallLake.add(home, "many", "SELECT i, repeat('x', i) AS text FROM range(3000) AS t(i)");

        assertThat(printed("lake", "FROM many ORDER BY i", "--format", "table"))
                .hasLineCount(3003)
                .endsWith("x".repeat(2999) + "\n(3000 rows)\n");
    }

    @Test
    void bindsParametersAndReadsTheViewsOfTheDefaultFile() throws IOException {
        Files.writeString(home.resolve("sluice.yaml"), "lake: lake\nviews: {everyone: {sql: FROM people}}\n");

        assertThat(printed(
                        "SELECT name, $note AS note FROM everyone WHERE id >= $least ORDER BY id LIMIT $rows",
                        "--param=least=2",
                        "--param=rows=1",
                        "--param=note=007='; --",
                        "--format=csv"))
                .isEqualTo("name,note\nAlan,\"007='; --\"\n");
    }

    @Test
    void writesParquetThatReadsBack() throws IOException {
        printed("lake", "FROM people WHERE id > 1", "--format", "parquet");
        Files.write(home.resolve("copy.parquet"), run.bytes.toByteArray());
        run.out.getBuffer().setLength(0);

        assertThat(printed("copy.parquet", "SELECT name FROM \"copy\" ORDER BY id", "--format", "csv"))
                .isEqualTo("name\nAlan\nGrace\n");
    }

    @Test
    void stopsWhenInterrupted() throws Exception {
        SmallLake.add(home, "many", "FROM range(100000) AS t(i)");
        FutureTask<Integer> command = new FutureTask<>(() -> {
            Thread.currentThread().interrupt();
            return run.toEnd("sql", "lake", "SELECT max(hash(a.i, b.i, c.i)) FROM many a, many b, many c");
        });
        Thread.ofPlatform().start(command);

        assertThat(command.get()).isOne();
        assertThat(run.err.toString()).contains("Interrupted");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FROM people                          | 2 | sluice.yaml
            lake                                 | 2 | Give a SELECT
            lake~SELECT~1                        | 2 | in quotes
            lake~FROM people~--fromat=csv        | 2 | --fromat
            lake~FROM people~--format=xml        | 2 | ndjson
            lake~FROM people~--format=parquet    | 2 | result.parquet
            lake~SELECT $a~--param=a             | 2 | NAME=VALUE
            lake~SELECT $a~--param=a=1~--param=a=2 | 2 | twice
            lake~SELECT $least                   | 1 | least
            lake~FROM peple                      | 1 | people
            lake~DROP TABLE people               | 1 | SELECT
            """)
    void refusesWithACauseAndNoStackTrace(String arguments, int exitCode, String cause) {
        run.onScreen = true;

        assertThat(run.toEnd(("sql~" + arguments).split("~"))).isEqualTo(exitCode);

        assertThat(run.err.toString().lines().findFirst().orElseThrow()).contains(cause);
        assertThat(run.err.toString()).doesNotContain("Exception");
        assertThat(run.out.toString()).isEmpty();
    }

    private String printed(String... arguments) {
        String[] line = Stream.concat(Stream.of("sql"), Stream.of(arguments)).toArray(String[]::new);
        assertThat(run.toEnd(line)).as(run.err::toString).isZero();
        return run.out.toString();
    }
}
