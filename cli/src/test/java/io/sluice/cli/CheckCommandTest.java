package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CheckCommandTest {
    @TempDir
    Path home;

    private Run run;

    @BeforeEach
    void makeLake() throws IOException {
        run = new Run(home, Map.of());
        SmallLake.writeIn(home);
    }

    @Test
    void passesASoundFile() throws IOException {
        String yaml = """
                lake: lake
                tables:
                  towns: {key: [id], ignore_case: [name]}
                  people:
                    warm: [NAME]
                    relations:
                      town: {to: towns, on: {town_id: id}, reverse: people}
                views:
                  names: {sql: SELECT name FROM people}
                  first_name: {sql: SELECT min(name) AS name FROM names, materialize: true}
                routes:
                  - {path: "/api/person/{id}", table: people, expand: town}
                  - {path: "/api/named/{name}", sql: FROM names WHERE name = $name}
                """;

        assertThat(faults(0, yaml)).isEmpty();
        assertThat(faults(0, yaml, "--offline")).isEmpty();
    }

    @Test
    void namesEveryFaultWithItsLine() throws IOException {
        assertThat(faults(1, """
                lake: lake
                shortcuts:
                  lost: nowhere
                tables:
                  peple: {key: [id]}
                  people:
                    key: [town_id]
                    warm: [nam]
                    relations:
                      town: {to: towns, on: {town: id}}
                views:
                  broken: {sql: SELECT age FROM people}
                  hen: {sql: FROM egg}
                  egg: {sql: FROM hen}
                  sound: {sql: FROM towns}
                routes:
                  - {path: "/api/a/{id}", tabel: people}
                  - {path: "/api/b/{id", table: people}
                  - {path: "/api/c/{height}", table: people}
                  - {path: /api/d, sql: FROM cities}
                """))
                .satisfiesExactly(
                        fault -> assertThat(fault).startsWith("3: shortcuts.lost: "),
                        fault -> assertThat(fault)
                                .startsWith("5: tables.peple: ")
                                .contains("'people'"),
                        fault -> assertThat(fault).startsWith("7: tables.people.key: "),
                        fault -> assertThat(fault)
                                .startsWith("8: tables.people.warm: ")
                                .contains("'name'"),
                        fault -> assertThat(fault).startsWith("10: tables.people.relations.town"),
                        fault -> assertThat(fault)
                                .startsWith("12: views.broken.sql: ")
                                .contains("age"),
                        fault -> assertThat(fault)
                                .startsWith("13: views.hen.sql: ")
                                .contains("egg"),
                        fault -> assertThat(fault)
                                .startsWith("14: views.egg.sql: ")
                                .contains("hen"),
                        fault -> assertThat(fault)
                                .startsWith("17: routes.tabel: ")
                                .contains("table"),
                        fault -> assertThat(fault).startsWith("18: routes: "),
                        fault -> assertThat(fault).startsWith("19: routes: ").contains("height"),
                        fault -> assertThat(fault).startsWith("20: routes: ").contains("cities"));
    }

    @Test
    void needsNeitherLakeNorSecretsOffline() throws IOException {
        String yaml = """
                lake: ${env:LAKE}
                cursor_secret: ${keyvault:vault/cursors}
                shortcuts:
                  raw: {url: "s3://raw/x", access_key_id: a, secret_access_key: "${file:/run/secrets/none}"}
                views:
                  names: {sql: SELECT name FROM unknown_here}
                """;

        assertThat(faults(0, yaml, "--offline")).isEmpty();
        assertThat(run.err.toString()).contains("Not checked: ", "cursor_secret");
        assertThat(home.resolve(".cache")).doesNotExist();
    }

    @Test
    void findsBadSqlAndCyclesOffline() throws IOException {
        assertThat(faults(1, """
                lake: ${env:LAKE}
                views:
                  typo: {sql: SELEC 1}
                  itself: {sql: FROM itself}
                  files: {sql: "FROM read_csv('a.csv')"}
                  gone: {sql_file: gone.sql}
                routes:
                  - {path: /api/a, sql: DROP TABLE people}
                  - {path: /api/b, table: people, filter: id eq}
                """, "--offline"))
                .extracting(fault -> fault.substring(0, fault.indexOf(':')))
                .containsExactly("3", "4", "5", "6", "8", "9");
    }

    @Test
    void matchesTheParametersOfARouteWithThoseOfItsSql() throws IOException {
        String yaml = """
                lake: lake
                routes:
                  - {path: "/a/{name}", sql: FROM people WHERE name = $nam}
                  - {path: "/b/{version}", sql: FROM people}
                  - {path: "/c/{version}/{Name}", sql: FROM people WHERE name = $name, ignore: [version]}
                """;

        assertThat(faults(1, yaml, "--offline"))
                .satisfiesExactly(
                        fault -> assertThat(fault).startsWith("3: ").contains("$nam is not", "'name'"),
                        fault -> assertThat(fault).startsWith("4: ").contains("'version'", "`ignore`"))
                .isEqualTo(faults(1, yaml));
    }

    @Test
    void blamesAnEntryThatAnotherOfTheSameTableHides() throws IOException {
        assertThat(faults(1, """
                lake: lake
                tables:
                  towns: {key: [id]}
                  Towns: {ignore_case: [name]}
                """)).singleElement().asString().startsWith("4: ").contains("Merge the two");
    }

    @Test
    void blamesALakeThatIsNotThereOnce() throws IOException {
        assertThat(faults(1, "views: {names: {sql: FROM people}}\nlake: nowhere\n"))
                .singleElement()
                .asString()
                .startsWith("2: lake: ")
                .endsWith("does not exist");
    }

    /** Each without the file's name, which it must start with. */
    private List<String> faults(int exitCode, String yaml, String... options) throws IOException {
        String file = Files.writeString(home.resolve("sluice.yaml"), yaml) + ":";
        run.out.getBuffer().setLength(0);

        assertThat(options.length == 0 ? run.toEnd("check") : run.toEnd("check", options[0]))
                .as(() -> run.out + "" + run.err)
                .isEqualTo(exitCode);

        assertThat(run.out.toString().lines()).allMatch(line -> line.startsWith(file));
        return run.out
                .toString()
                .lines()
                .map(line -> line.substring(file.length()))
                .toList();
    }
}
