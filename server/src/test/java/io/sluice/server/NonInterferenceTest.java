package io.sluice.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.EngineChoice;
import io.sluice.engine.EngineSettings;
import io.sluice.engine.EngineSettings.Rights;
import io.sluice.model.access.Role;
import io.sluice.model.access.TableGrant;
import io.sluice.server.auth.ApiKey;
import io.sluice.server.auth.SignIn;
import io.sluice.server.route.Route;
import io.sluice.storage.LocalStore;
import io.sluice.testkit.naive.RandomQueries;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@link TwinLakes} give a role the same statuses, rows and errors through every door. For a longer search, set {@code
 * sluice.test.seeds} and {@code sluice.test.queries}.
 */
class NonInterferenceTest extends ServerTestBase {
    private static final int QUERIES = Integer.getInteger("sluice.test.queries", 12);
    private static final String KEY = "the-partner's-key-0123456789";
    private static final List<String> FORMATS = List.of("ndjson", "csv", "csv-exact", "arrow", "parquet", "xlsx");
    private static final int MAX_PAGES = 4;

    /** Each entry shows the same rows, through one role for each of its rules. */
    private static final List<List<String>> RULES = List.of(
            List.of("region in @claims.regions"),
            List.of("region eq 'north'", "region eq 'south' and not (level gt 5)"),
            List.of("level mul level mul level lt @claims.limits.volume"),
            List.of("region ne 'west'"),
            List.of("level eq 0 or region in ('north', 'south')"),
            List.of("endswith(region, 'th') and now() gt 2020-01-01"));

    private static final Map<String, Object> CLAIMS =
            Map.of("regions", List.of("north", "south"), "limits", Map.of("volume", 200));

    /** The views that have the shown columns and rows of {@code t}. */
    private static final List<String> MIRRORS = List.of("picked", "computed", "stored");

    private static final String GETS = """
            /catalog
            /api/t?$count=true&$top=0
            /api/T/owner/3?$first=2
            /api/t?$filter=amount mul amount mul amount gt 1000&$select=id&$count=true
            /api/t?$filter=(amount mul amount mul amount) in (0,1,8,27,64,125,216,343)&$select=id
            /api/t?$filter=owner eq 2 or amount mul amount mul amount eq 8&$select=id
            /api/t?$orderby=amount mul amount mul amount desc&$select=id&$first=5
            /api/t?$apply=groupby((owner),aggregate(amount mul amount mul amount with sum as cubes))
            /api/t?$apply=aggregate(amount with max as most,code with countdistinct as codes)
            /api/t?$apply=groupby((code),aggregate(price with sum as total,price with average as mean))
            /api/t?$filter=amount mul 1e37 mul 10 gt 0&$count=true
            /api/t?$version=2&$count=true&$select=id,code&$first=50
            /api/t?$version=9
            /api/t?$asof=2999-01-01T00:00:00Z&$expand=person&$select=id&$top=20
            /api/t?$after=nonsense
            /api/t?secret=1
            /api/t?$select=secre
            /api/t?$orderby=region
            /api/t?$filter=level gt 1
            /api/t?$apply=groupby((secret))
            /api/t?$expand=*&$select=id&$top=30
            /api/t?$expand=person($select=secret)
            /api/t?$expand=salary
            /api/t?$expand=entry
            /api/t?$expand=keeper
            /api/t?$expand=peer
            /api/t?$filter=person/name eq 'ann'&$select=id&$count=true
            /api/t?$filter=person eq null&$select=id&$count=true
            /api/t?$filter=person/pay mul person/pay mul person/pay gt 8000&$select=id
            /api/people?$expand=items($orderby=amount mul amount mul amount,id;$top=2;$select=id)
            /api/people?$filter=items/all(i: i/code ne 'private') and items/$count gt 3
            /api/people?$apply=groupby((name),aggregate($count as n))
            /api/people?$orderby=name desc&$first=5
            /api/People
            /api/PEOPLE
            /api/peoples
            /api/salaries
            /api/salaries?$after=nonsense
            /api/salaries?$version=1
            /api/salarie
            /api/ledger
            /api/tt
            /api/hr.staff
            /api/staff
            /api/vault
            /api/secrets
            /api/secret
            /api/totals?$first=5
            /api/totals_raw
            /api/shuffled?$orderby=id&$first=50
            /api/computed?$filter=amount mul amount mul amount gt 1000&$select=id
            /api/picked?$filter=amount mul amount mul amount gt 1000&$select=id
            /api/cast?$count=true
            /api/payroll
            /api/prying
            /api/lent?$filter=pay mul pay mul pay gt 0&$count=true
            /api/lent_computed?$filter=pay mul pay mul pay gt 0&$count=true
            /api/lent_stored?$orderby=name&$first=5
            /owners/3?$first=4
            /owners/3?$format=csv
            /prying/3
            /salaries/3
            /sql/sum/3
            /sql/sum/three
            /sql/prying/3
            /sql/salaries/3
            /sql/lent/3
            /sql/failing/3
            /sql/ungranted/3
            """;

    private static final String SELECTS = """
            FROM t ORDER BY id LIMIT 40
            SELECT count(*), min(amount), max(code), count(DISTINCT owner) FROM t
            SELECT sum(code::INTEGER) FROM t WHERE code::INTEGER IN (1, 2, 3, 4, 5, 6, 7)
            SELECT count(*) FROM t WHERE amount + 1 > 3 AND CASE WHEN code = 'private' THEN error(code) ELSE true END
            SELECT p.name, sum(t.amount + 2) FROM t JOIN people p ON p.id = t.owner AND p.pay - 1 < t.code::INTEGER GROUP BY ALL ORDER BY ALL
            SELECT id, (SELECT name FROM people WHERE people.id = t.owner) FROM t ORDER BY id LIMIT 20
            SELECT name::INTEGER FROM people
            SELECT COLUMNS('.*e.*') FROM people ORDER BY ALL
            SELECT people FROM people ORDER BY id
            SELECT #4 FROM people
            SELECT secret FROM t
            SELECT * EXCLUDE (secret) FROM t
            SELECT regio FROM people
            SELECT count(*) FROM People
            FROM salaries
            FROM salarie
            FROM ledger
            FROM vault
            FROM secrets
            FROM payroll
            FROM prying
            FROM totals ORDER BY ALL
            SELECT count(*) FROM lent WHERE pay - 1 < 50
            SELECT count(*) FROM lent_computed WHERE pay - 1 < 50
            SELECT name::INTEGER FROM lent_computed
            SELECT count(*) FROM stored WHERE code::INTEGER > 3
            """;

    static LongStream seeds() {
        int first = Integer.getInteger("sluice.test.firstSeed", 1);
        return LongStream.range(first, first + Integer.getInteger("sluice.test.seeds", 1));
    }

    static Stream<Arguments> seedsAndEngines() {
        return seeds().boxed()
                .flatMap(seed -> Stream.of(
                                EngineChoice.DUCKDB, seed % 2 == 1 ? EngineChoice.INDEX : EngineChoice.AUTOMATIC)
                        .map(engine -> Arguments.of(seed, engine)));
    }

    @BeforeEach
    void declare() {
        tables.put("people", Declare.key("id").ignoreCase("name").build());
        tables.put("salaries", Declare.key("id").build());
        tables.put(
                TABLE,
                Declare.key("id")
                        .relation("person", "people", Map.of("owner", "id"), "items")
                        .relation("peer", "people", Map.of("secret", "secret"), null)
                        .relation("keeper", "vault", Map.of("owner", "id"), null)
                        .relation("salary", "salaries", Map.of("owner", "id"), null)
                        .relation("entry", "ledger", Map.of("owner", "id"), null)
                        .build());

        view("picked", "SELECT * FROM t WHERE id >= 0", false, Rights.CALLER);
        view("computed", "SELECT * REPLACE (id + 0 AS id) FROM t", false, Rights.CALLER);
        view("stored", "SELECT * FROM t ORDER BY id", true, Rights.CALLER);
        view("totals", "SELECT owner, sum(amount + 2) AS amount FROM t GROUP BY owner", true, Rights.CALLER);
        view("shuffled", "SELECT id FROM t WHERE random() < 2", false, Rights.CALLER);
        view("cast", "SELECT id FROM t WHERE code::INTEGER > 3", false, Rights.CALLER);
        view("payroll", "FROM salaries", false, Rights.CALLER);
        view("prying", "SELECT secret FROM t", false, Rights.CALLER);
        view("lent", "SELECT id, name, pay FROM vault WHERE level <= 5", false, Rights.OWNER);
        view("lent_computed", "SELECT id, name, pay FROM vault WHERE region || '' LIKE '%th'", false, Rights.OWNER);
        view("lent_stored", "SELECT id, name FROM vault WHERE level <= 5 ORDER BY id", true, Rights.OWNER);
        view("secrets", "SELECT secret FROM t", false, Rights.OWNER);

        tableRoute("/owners", TABLE, "id", "code");
        tableRoute("/prying", TABLE, "id", "secret");
        tableRoute("/salaries", "salaries");
        sqlRoute("sum", "SELECT sum(code::INTEGER) AS n FROM t WHERE owner = $owner", Rights.CALLER);
        sqlRoute("prying", "SELECT secret FROM t WHERE owner = $owner", Rights.CALLER);
        sqlRoute("salaries", "FROM salaries WHERE id = $owner", Rights.CALLER);
        sqlRoute("lent", "SELECT name FROM vault WHERE id = $owner AND level <= 5", Rights.OWNER);
        sqlRoute("failing", "SELECT secret::DATE FROM vault WHERE id = $owner", Rights.OWNER);
        sqlRoute("ungranted", "SELECT secret FROM vault WHERE id = $owner", Rights.OWNER);
    }

    @ParameterizedTest
    @MethodSource("seedsAndEngines")
    void whatIsHiddenChangesNoAnswer(long seed, EngineChoice engine) throws IOException {
        choice = engine;
        TwinLakes lakes = new TwinLakes(seed);
        int shift = List.of(EngineChoice.values()).indexOf(engine);
        grant(RULES.get((int) ((seed + seed / RULES.size() + shift) % RULES.size())));
        List<String> requests = Stream.of(GETS.lines(), SELECTS.lines(), randomRequests(lakes, seed))
                .flatMap(Function.identity())
                .toList();

        Map<String, String> first = answers(lakes, 0, requests);
        Map<String, String> second = answers(lakes, 1, requests);

        assertThat(differences(first, second)).isEmpty();
        assertThat(first.values())
                .filteredOn(answer -> answer.startsWith("200"))
                .hasSizeGreaterThan(requests.size() / 2);
        second.forEach((request, answer) -> {
            assertThat(answer).as(request).doesNotStartWith("5").doesNotContain("private");
            for (String name : List.of("secret", "region", "level", "salaries", "ledger", "vault")) {
                if (!request.contains(name) && !request.equals("/catalog")) {
                    assertThat(answer).as(request).doesNotContain("'" + name + "'", '"' + name + '"');
                }
            }
        });
    }

    @Test
    void aRuleThatLetsNullsThroughIsFound() throws IOException {
        TwinLakes lakes = new TwinLakes(1);
        grant(List.of("region ne 'west' or region eq null"));
        List<String> requests =
                List.of("/api/t?$count=true&$top=0", "/api/computed?$count=true&$top=0", "SELECT count(*) FROM people");

        assertThat(differences(answers(lakes, 0, requests), answers(lakes, 1, requests)))
                .hasSameSizeAs(requests);
    }

    private static List<String> differences(Map<String, String> first, Map<String, String> second) {
        return first.keySet().stream()
                .filter(request -> !first.get(request).equals(second.get(request)))
                .map(request -> {
                    int at = Math.max(
                            0,
                            Arrays.mismatch(
                                            first.get(request).toCharArray(),
                                            second.get(request).toCharArray())
                                    - 60);
                    return "%n%s%n  %.300s%n  %.300s"
                            .formatted(
                                    request,
                                    first.get(request).substring(at),
                                    second.get(request).substring(at));
                })
                .toList();
    }

    private static Stream<String> randomRequests(TwinLakes lakes, long seed) {
        RandomQueries queries = new RandomQueries(lakes.shown(), seed);
        Random chance = new Random(seed);
        return IntStream.range(0, QUERIES).boxed().flatMap(i -> {
            String query = queries.next().parameters().stream()
                    .map(parameter -> encode(parameter.getKey()) + "=" + encode(parameter.getValue()) + "&")
                    .collect(Collectors.joining());
            String paged = query + "$first=" + chance.nextInt(1, 60);
            return Stream.of(
                    "/api/t?" + paged,
                    "/api/t?" + query + "$format=" + FORMATS.get(i % FORMATS.size()),
                    "/api/" + MIRRORS.get(chance.nextInt(MIRRORS.size())) + "?" + paged);
        });
    }

    private Map<String, String> answers(TwinLakes lakes, int twin, List<String> requests) throws IOException {
        Path folder = Files.createDirectory(lake.resolve("twin" + twin));
        lakes.write(folder, twin);
        store = new GatedStore(new LocalStore(folder));
        Map<String, String> answers = new LinkedHashMap<>();
        for (String request : requests) {
            answers.put(request, request.startsWith("/") ? pages(request) : described(select(request)));
        }
        stop();
        return answers;
    }

    private String pages(String first) throws IOException {
        StringBuilder pages = new StringBuilder();
        String link = first;
        for (int page = 0; page < MAX_PAGES && link != null; page++) {
            Response response = get(link, "X-API-Key", KEY);
            pages.append(described(response));
            link = response.header("Link") == null ? null : response.nextLink();
        }
        return pages.toString();
    }

    private Response select(String sql) {
        return Wire.exchange(
                port(),
                Wire.request("POST /sql", "X-API-Key: " + KEY, "Content-Length: " + sql.getBytes(UTF_8).length) + sql);
    }

    /** Cursors hold a row's position, which hidden rows move. That is why they are encrypted. */
    private static String described(Response response) throws IOException {
        String body = response.header("Content-Type").contains("spreadsheet")
                ? unzipped(response.bytes())
                : new String(response.bytes(), ISO_8859_1);
        return response.status() + " " + response.header("Content-Type") + " " + response.header("Sluice-Count") + " "
                + body.replaceFirst("\"nextLink\":\"[^\"]*\"", "nextLink");
    }

    private static String unzipped(byte[] archive) throws IOException {
        StringBuilder text = new StringBuilder();
        try (ZipInputStream entries = new ZipInputStream(new ByteArrayInputStream(archive))) {
            while (entries.getNextEntry() != null) {
                text.append(new String(entries.readAllBytes(), UTF_8));
            }
        }
        return text.toString();
    }

    private void grant(List<String> rules) {
        Map<String, Role> roles = new HashMap<>();
        for (String rule : rules) {
            Optional<String> rows = Optional.of(rule);
            roles.put(
                    rule,
                    new Role(
                            Map.of(
                                    TABLE,
                                    new TableGrant(List.of(), TwinLakes.HIDDEN_COLUMNS, rows),
                                    "people",
                                    new TableGrant(List.of("id", "name", "pay"), List.of(), rows)),
                            views.keySet().stream()
                                    .filter(view -> !view.equals("secrets"))
                                    .toList(),
                            List.of("sum", "prying", "salaries", "lent", "failing"),
                            true,
                            true,
                            false));
        }
        ApiKey key = new ApiKey("partner", ApiKey.Secret.parse(KEY), roles.keySet(), CLAIMS);
        authenticator = Optional.of(
                SignIn.of(new SignIn.Ways(List.of(key), Optional.empty(), Set.of()), roles, Optional.empty()));
    }

    private void view(String name, String sql, boolean materialize, Rights rights) {
        views.put(name, new EngineSettings.View(sql, materialize, rights));
    }

    private void tableRoute(String path, String table, String... select) {
        route(Optional.empty(), path, Optional.of(table), Optional.empty(), List.of(select), Rights.CALLER);
    }

    private void sqlRoute(String name, String sql, Rights rights) {
        route(Optional.of(name), "/sql/" + name, Optional.empty(), Optional.of(sql), List.of(), rights);
    }

    private void route(
            Optional<String> name,
            String path,
            Optional<String> table,
            Optional<String> sql,
            List<String> select,
            Rights rights) {
        routes.add(new Route(
                name,
                path + "/{owner}",
                table,
                sql,
                Map.of(),
                List.of(),
                select,
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                true,
                rights));
    }
}
