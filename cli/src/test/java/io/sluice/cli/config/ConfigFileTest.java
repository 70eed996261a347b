package io.sluice.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.server.route.ParameterType;
import io.sluice.server.route.Route;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    private static final Map<String, String> ENVIRONMENT =
            Map.of("HOST", "data.example.com", "EMPTY", "", "ODD", "$1${env:HOST}");

    @TempDir
    Path folder;

    @Test
    void readsEveryKey() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret.json"), "0123456789abcdefgh\n");
        ConfigFile file = read("""
                lake: data
                public_url: https://${env:HOST}/v1/
                cursor_secret: ${file:secret.json}
                auth: none
                tables:
                  sales.orders: {warm: [007, "${env:ODD}", "$${x}"], freshness: 1.5s}
                  zones:
                cache: {size: 2GiB}
                limits: {query_time: 2m, sql_memory: 1GB}
                """);

        assertThat(file.config())
                .isEqualTo(new Config(
                        Optional.of(DataSource.of(new Address.Local(folder.resolve("data"), false))),
                        Map.of(),
                        Optional.of(new PublicUrl(URI.create("https://data.example.com/v1"))),
                        Optional.of(new CursorSecret("0123456789abcdefgh")),
                        Optional.of(Auth.Open.NONE),
                        Map.of(),
                        Optional.empty(),
                        Optional.empty(),
                        List.of(),
                        Map.of(
                                "sales.orders",
                                new Config.Table(
                                        List.of("007", "$1${env:HOST}", "${x}"),
                                        Optional.of(Duration.ofMillis(1500)),
                                        List.of(),
                                        List.of(),
                                        Map.of()),
                                "zones",
                                new Config.Table(List.of(), Optional.empty(), List.of(), List.of(), Map.of())),
                        Map.of(),
                        List.of(),
                        Optional.of(new Config.Cache(Optional.of(new ByteSize(2L << 30)))),
                        Optional.of(new Config.Limits(
                                Optional.of(Duration.ofMinutes(2)),
                                Optional.of(new ByteSize(1_000_000_000)),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty())),
                        Optional.empty()));
        assertThat(file.inputs().files()).containsExactlyInAnyOrder(folder.resolve("sluice.yaml"), secret);
        assertThat(file.toString()).doesNotContain("0123456789");
    }

    @Test
    void readsRelationsViewsAndRoutes() throws IOException {
        Path sql = Files.writeString(folder.resolve("top.sql"), "\uFEFFSELECT '${env:HOST}'\r\n");
        ConfigFile file = read("""
                tables:
                  trips:
                    key: [id]
                    ignore_case: [company]
                    relations:
                      zone: {to: zones, on: {zone_id: id, on: no}, reverse: trips}
                views:
                  top: {sql_file: top.sql, materialize: true, rights: owner}
                routes:
                  - path: /api/by/{id}
                    table: trips
                    parameters:
                      n: {type: integer, column: seats, default: 007}
                    envelope: false
                """);

        Config config = file.config();
        assertThat(config.tables().get("trips").relations())
                .containsEntry(
                        "zone",
                        new Config.Relation("zones", Map.of("zone_id", "id", "on", "no"), Optional.of("trips")));
        assertThat(config.views().get("top").select()).isEqualTo("SELECT '${env:HOST}'");
        assertThat(file.inputs().files()).contains(sql);
        Route route = config.routes().get(0).toRoute();
        assertThat(route.envelope()).isFalse();
        assertThat(route.parameters().get("n"))
                .isEqualTo(new Route.Parameter(
                        Optional.of(ParameterType.INTEGER),
                        Optional.of("seats"),
                        Optional.of("007"),
                        Optional.empty()));
    }

    @Test
    void findsEveryFaultAndKeepsTheSoundEntriesWithTheirLines() throws IOException {
        ConfigFile file = ConfigFile.read(Files.writeString(folder.resolve("sluice.yaml"), """
                lak: data
                views:
                  bad: {sq: SELECT 1, materialize: maybe}
                  good: {sql: SELECT 1}
                routes:
                  - {path: /api/a, table: t, select: a}
                  - {path: /api/b, table: t}
                """), Map.of());

        assertThat(file.faults())
                .extracting(fault -> fault.line() + " " + fault.key())
                .containsExactly("1 lak", "3 views.bad.sq", "3 views.bad.materialize", "6 routes.select");
        assertThat(file.config().views()).containsOnlyKeys("good");
        assertThat(file.config().routes()).extracting(RouteEntry::path).containsExactly("/api/b");
        assertThat(file.places().blame(List.of("routes", "0", "select"), "").line())
                .isEqualTo(7);
    }

    @Test
    void readsALakeAndShortcutsWithTheirOwnCredentials() throws IOException {
        Config config = read("""
                lake: {url: "abfss://delta@acme.dfs.core.windows.net/gold", sas: "${keyvault:acme/gold}"}
                shortcuts:
                  pasted: https://acme.blob.core.windows.net/raw/zones.csv?sv=1&sig=hunter2
                  events:
                    url: s3://logs/events/{year}/*.json
                    endpoint: http://127.0.0.1:9000
                    prune: false
                    follow: [{url: "s3://archive/old", profile: archivist}]
                """).config();

        assertThat(config.lake().orElseThrow().credentials().sas()).contains("hunter2-acme-gold");
        DataSource events = config.shortcuts().get("events");
        assertThat(events.url().hasPattern()).isTrue();
        assertThat(events.prune()).contains(false);
        assertThat(events.credentials().endpoint()).contains("http://127.0.0.1:9000");
        assertThat(events.credentials().profile()).isEmpty();
        assertThat(events.follow().get(0).credentials().profile()).contains("archivist");
        assertThat(config.toString())
                .contains("raw@acme.dfs.core.windows.net/zones.csv")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing\n", "---\n", "\uFEFFtables:\r\n"})
    void anEmptyFileSetsNothing(String yaml) throws IOException {
        assertThat(read(yaml).config()).isEqualTo(Config.EMPTY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tables:~  t:~    freshnes: 1s      | 3: tables.t.freshnes: unknown key; did you mean freshness?
            lake: a~auth: none~lake: b         | 3: lake: duplicate key; it is also on line 1
            lake: a~auth:                      | 2: auth: needs keys, oidc or anonymous
            auth: hunter2                      | 1: auth: expected none
            auth: {keys: [hunter2]}            | 1: auth.keys: expected keys with values
            lake: ${env:UNSET}                 | 1: lake: the environment variable UNSET is not set
            lake: ${env:EMPTY}                 | 1: lake: the environment variable EMPTY is empty
            lake: ${file:gone}                 | 1: lake: cannot read
            lake: ${HOST}                      | 1: lake: expected ${env:NAME}, ${file:PATH} or
            lake: ftp://host/a?sig=hunter2     | 1: lake:
            lake: ${keyvault:hunter2}          | 1: lake: expected ${keyvault:VAULT/NAME}
            lake: ${keyvault:vault/blank}      | 1: lake: the Key Vault secret vault/blank is empty
            lake: {url: data, sas: hunter2}    | 1: lake: a local path takes neither credentials
            lake:~  url: s3://b1b~  sass: hunter2 | 3: lake.sass: unknown key; did you mean sas?
            shortcuts:~  a: {sas: hunter2}     | 2: shortcuts.a.url: needs a value
            shortcuts:~  a: x~  A: y           | 3: shortcuts.A: another shortcut's name differs only in case
            shortcuts:~  a/b: x                | 2: shortcuts.a/b: a name needs
            shortcuts:~  a: x/{y}{m}/*.csv     | 2: shortcuts.a: wildcards in a pattern need text between
            shortcuts:~  a: x/{a,b}.csv        | 2: shortcuts.a: braces in a pattern
            shortcuts:~  a: {url: x, prune: true} | 2: shortcuts.a: prune needs a url with a pattern
            shortcuts:~  a: {url: "s3://b1b", access_key_id: hunter2} | 2: shortcuts.a: access_key_id and
            cursor_secret: hunter2             | 1: cursor_secret: a secret needs at least 16 characters
            public_url: https://me:hunter2@a.b | 1: public_url: expected a URL
            cache:~  size: 10                  | 2: cache.size: expected a size
            cache:~  size: 99999999TB          | 2: cache.size: too large
            limits: {query_time: 0s}           | 1: limits: query_time must be more than zero
            tables: {t: {warm: a}}             | 1: tables.t.warm: expected a list
            limits: {sql_memory: 1MB}          | 1: limits: sql_memory must be at least 64MB
            tables:~  t:~    relations:~      r: {to: u} | 4: tables.t.relations.r.on: needs at least one pair
            views:~  v: {materialize: true}    | 2: views.v: needs sql or sql_file
            views:~  v:~    sql_file: gone.sql | 3: views.v.sql_file: cannot read
            views:~  v: {sql: a, rights: me}   | 2: views.v.rights: expected caller or owner
            views:~  v: {sql: a}~  V: {sql: a} | 3: views.V: another view's name differs only in case
            routes:~- {path: /a, table: t, sql: a} | 2: routes: give only one of table, sql or sql_file
            routes:~- table: t                 | 2: routes.path: needs a value
            lake: a~views: {v: {sql: SELECT a, b}} | 2: views.v: a key has no value; inside braces or brackets
            routes:~- {path: /api/{id}}        | 2: not valid YAML: while parsing a flow mapping, expected
            lake: "a~auth: none~               | 3: not valid YAML: while scanning a quoted scalar from line 1
            lake: a~~auth: \7a                 | 3: not valid YAML: it has the character U+0007
            - lake                             | 1: expected keys with values
            lake: a~cursor_secret: hunter2: x  | 2: not valid YAML
            """)
    void aFaultNamesItsLineAndNoValue(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml.replace('~', '\n')))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("sluice.yaml:" + message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void theDefaultSecretIsMadeOnceAndKeptPrivate() throws IOException {
        Path file = folder.resolve("state/cursor-secret");

        assertThat(CursorSecret.keptIn(file)).isEqualTo(CursorSecret.keptIn(file));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    private ConfigFile read(String yaml) throws IOException {
        return ConfigFile.read(
                        Files.writeString(folder.resolve("sluice.yaml"), yaml),
                        ENVIRONMENT,
                        (vault, name) -> name.equals("blank") ? "" : "hunter2-" + vault + "-" + name)
                .sound();
    }
}
