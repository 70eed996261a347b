package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.lake.TableFormat;
import io.sluice.lake.catalog.Unidentified;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.bind.Access;
import io.sluice.model.type.Field;
import io.sluice.testkit.DeltaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ViewTest extends ViewTestBase {
    private static List<Long> firsts(List<List<Object>> rows) {
        return rows.stream().map(row -> ((Number) row.getFirst()).longValue()).toList();
    }

    @Test
    void everyKindOfViewAnswersAsItsTableDoes() {
        createTrips(100).append(trips(100, 200)).delete(row -> (Long) row.get(0) % 13 == 0);
        view("picked", "SELECT * FROM t");
        view("computed", "SELECT id + 0 AS id, zone, name FROM t");
        view("nested", "SELECT a.*, b.name FROM (SELECT id, zone FROM Computed) a JOIN picked b USING (id)");
        view("numbered", "SELECT * FROM t QUALIFY row_number() OVER (PARTITION BY id) = 1");
        storedView("stored", "FROM nested");

        for (String query : List.of(
                "$first=70",
                "zone=3&zone=4&$select=id,name&$first=9",
                "$filter=zone ne 5 and endswith(name,'3')&$orderby=zone desc&$skip=3&$top=17&$first=5",
                "$orderby=name,zone&$first=60",
                "$apply=filter(id gt 20)/groupby((zone),aggregate(id with average as mean,$count as n))&$first=4")) {
            for (String view : views.keySet()) {
                assertThat(all(view, query)).as(view + "?" + query).isEqualTo(all("t", query));
                assertThat(get(view, query + "&$count=true").count())
                        .isEqualTo(get("t", query + "&$count=true").count());
            }
        }
    }

    @Test
    void theRestOfAResultIsStreamed() {
        createTrips(30);
        view("v", "SELECT id * 2 AS even FROM t ORDER BY even DESC");
        Answer.Rows page = answer(Ask.of("$first=2&$skip=1&$top=5").on("v"), Access.ALL);

        assertThat(Reply.of(page).ids()).containsExactly(56L, 54L);
        assertThat(json(
                        List.of(new Field(
                                "even", page.columns().getFirst().term().type())),
                        page.remainder().orElseThrow().open(new Cancellation())))
                .isEqualTo("{'even':52},{'even':50},{'even':48}");
    }

    @Test
    void aViewThatOnlyPicksIsAnsweredByItsTablesIndex() {
        choice = EngineChoice.INDEX;
        DeltaFixture trips = createTrips(40);
        view("inner", "SELECT id AS name, name AS label, zone FROM t WHERE zone <> 2 AND id BETWEEN 10 AND 29");
        view("outer", "SELECT name AS \"Trip No\", label FROM \"inner\" WHERE zone IN (1, 2, 3) OR zone IS NULL");

        assertAnswer(get("OUTER", "$orderby=\"Trip No\" desc"), Source.INDEX, List.of(23L, 21L, 13L, 11L));
        assertThat(get("outer", "Trip No=21").json()).isEqualTo("{\"value\":[{\"Trip No\":21,\"label\":\"trip 0\"}]}");
        assertRefused(() -> get("outer", "zone=1"), ErrorCode.UNKNOWN_COLUMN, "zone");

        trips.delete(row -> row.get(0).equals(13L));
        assertAnswer(get("outer", ""), Source.INDEX, List.of(11L, 21L, 23L));
    }

    @Test
    void aViewsOwnOrderIsKept() {
        createTrips(12);
        List<String> orders = List.of(
                "SELECT id, zone FROM t ORDER BY zone DESC NULLS FIRST, 1 DESC",
                "SELECT id, id % 3 FROM t ORDER BY id % 3, t.id DESC",
                "SELECT id, zone FROM t ORDER BY ALL DESC",
                "SELECT id FROM t ORDER BY name DESC, -id",
                "SELECT id, INTERVAL (id) DAY AS span FROM t ORDER BY span",
                "SELECT id FROM t UNION SELECT id + 5 FROM t ORDER BY id DESC",
                "SELECT id FROM t ORDER BY id DESC LIMIT 7");
        orders.forEach(sql -> view("v" + orders.indexOf(sql), sql));
        for (String sql : orders) {
            assertThat(firsts(all("v" + orders.indexOf(sql), "$first=5")))
                    .as(sql)
                    .hasToString(sql("SELECT list(id) AS l FROM (" + sql + ")")
                            .replaceAll("[^\\[\\]\\d,]", "")
                            .replace(",", ", "));
        }
    }

    @Test
    void filtersSkipTheFilesBelowAView() throws IOException {
        DeltaFixture trips = createTrips(10);
        List<Path> first;
        try (Stream<Path> files = Files.walk(table)) {
            first = files.filter(file -> file.toString().endsWith(".parquet")).toList();
        }
        trips.append(trips(10, 20));
        Files.delete(first.getFirst());
        view("totals", "SELECT id AS trip, count(*) AS n FROM t GROUP BY ALL");
        view("above", "SELECT *, n + 1 AS more FROM totals ORDER BY trip DESC");

        assertThat(get("above", "$filter=trip ge 18 and more eq 2").ids()).containsExactly(19L, 18L);
        assertThat(sql("SELECT more FROM above WHERE trip = 12")).isEqualTo("{'more':2}");
        assertRefused(() -> get("above", "$filter=trip ge 18 or more eq 2"), ErrorCode.TABLE_UNREADABLE, "missing");
    }

    @Test
    void aFilterSkipsNoFileThatChangesTheRowsItKeeps() {
        createTrips(10).append(trips(10, 20));
        view("ranked", "SELECT id, rank() OVER (ORDER BY id) AS place FROM t");
        view("rolled", "SELECT id, count(*) AS n FROM t GROUP BY ROLLUP (id)");
        view("swapped", "SELECT * REPLACE (19 - id AS id) FROM t");
        view("lowest", "SELECT id FROM t ORDER BY id LIMIT 3");

        assertThat(get("ranked", "id=15").rows()).hasToString("[[15, 16]]");
        assertThat(get("rolled", "$filter=id eq null&$select=n").ids()).containsExactly(20L);
        assertThat(get("swapped", "id=15").ids()).containsExactly(15L);
        assertThat(sql("FROM lowest WHERE id >= 10")).isEmpty();
    }

    @Test
    void floatingSumsAreComputedOnceForAllPages() {
        createTrips(10);
        view("inexact", "SELECT id, sum(id / 10) AS total FROM t GROUP BY 1 ORDER BY total");
        view("exact", "SELECT id, sum(id) AS total FROM t GROUP BY 1 ORDER BY total");
        for (String view : views.keySet()) {
            assertThat(all(view, "$first=3")).hasSize(10);
        }
        settle();

        assertThat(get("inexact", "$first=3").source()).isEqualTo(Source.INDEX);
        assertThat(get("exact", "$first=3").source()).isEqualTo(Source.DUCKDB);
    }

    @Test
    void aCursorEndsWhenTheSourcesChange() {
        DeltaFixture trips = createTrips(10);
        view("v", "SELECT id + 1 AS id FROM t");
        Ask ask = Ask.of("$first=4").on("v").cached();
        Reply first = get(ask);
        assertThat(get(ask).source()).isEqualTo(Source.CACHE);

        trips.delete(row -> row.get(0).equals(0L));
        assertThat(get(ask).ids()).containsExactly(2L, 3L, 4L, 5L);
        assertRefused(() -> get(ask.after(first)), ErrorCode.GONE, "View 'v' has changed");
        assertRefused(() -> get("v", "$version=0"), ErrorCode.INVALID_QUERY, "keeps no older versions");
    }

    @Test
    void theClockMovesBetweenRequestsAndStandsBetweenPages() {
        createTrips(10);
        tables.clear();
        view("timed", "SELECT id, epoch_us(now()) AS a, epoch_us(current_timestamp) AS b FROM t");
        view("drawn", "SELECT uuid()::VARCHAR AS token, id FROM t");
        view("above", "FROM timed WHERE id > 0");

        for (String view : views.keySet()) {
            Ask ask = Ask.of("").on(view).cached();
            Answer.Rows one = answer(ask, Access.ALL);
            Answer.Rows other = answer(ask, Access.ALL);
            assertThat(one.state()).as(view).isNotEqualTo(other.state());
            assertThat(Reply.of(one).json()).isNotEqualTo(Reply.of(other).json());
        }
        assertThat(all("above", "$first=2&$select=a,b").stream()
                        .flatMap(List::stream)
                        .distinct())
                .hasSize(1);
        assertThat(firsts(all("drawn", "$first=3&$select=id")))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 10).boxed().toList());
    }

    @Test
    void aBrokenViewIsNamedAndSpoilsNothingElse() {
        createTrips(3);
        view("a", "FROM b");
        view("b", "FROM t, A");
        view("garbled", "SELECT FROM WHERE");
        view("good", "SELECT id FROM t");
        view("leaning", "FROM missing");
        view("missing", "SELECT nothing FROM t");
        view("open", "FROM read_text('x')");
        view("T", "SELECT 1 AS one");
        view("failing", "SELECT name::INTEGER AS n FROM t");

        Inventory listing = engine().list(Access.ALL, new Cancellation()).join();
        assertThat(listing.tables()).extracting(Inventory.Table::name).containsExactly("failing", "good", "t");
        assertThat(listing.tables().get(1).format()).isEqualTo(TableFormat.VIEW);
        Map<String, String> causes = Map.of(
                "a", "a -> b -> a",
                "b", "b -> a -> b",
                "garbled", "syntax error",
                "leaning", "View 'missing' cannot be read",
                "missing", "\"nothing\" not found",
                "open", "'read_text' is not allowed",
                "T", "table 't' has its name");
        assertThat(listing.unidentified()).extracting(Unidentified::name).hasSameElementsAs(causes.keySet());
        for (Unidentified view : listing.unidentified()) {
            assertThat(view.reason()).contains("'" + view.name() + "'", causes.get(view.name()));
            if (!view.name().equals("T")) {
                assertRefused(() -> get(view.name(), ""), ErrorCode.TABLE_UNREADABLE, view.reason());
            }
        }
        assertRefused(() -> get("god", ""), ErrorCode.TABLE_NOT_FOUND, "Did you mean 'good'?");
        assertRefused(() -> get("failing", ""), ErrorCode.TABLE_UNREADABLE, "'trip 0'");
        assertThat(get("good", "").ids()).isEqualTo(get("t", "").ids()).hasSize(3);
        assertThat(sql("SELECT max(id) AS m FROM T")).isEqualTo("{'m':2}");
    }

    @Test
    void aViewRunsWithItsCallersRightsUnlessItHasItsOwners() {
        createTrips(20);
        for (EngineSettings.Rights rights : EngineSettings.Rights.values()) {
            views.put("picked_" + rights, new EngineSettings.View("SELECT * FROM t WHERE id < 15", false, rights));
            views.put("summed_" + rights, new EngineSettings.View("SELECT count(*) AS n FROM t", false, rights));
        }
        view("through", "FROM summed_owner");
        Access partner = role(Map.of("t", rowsWhere("zone eq 1", "name")), views.keySet());
        Access guest = role(Map.of(), Set.of("picked_OWNER", "summed_CALLER", "through"));

        assertThat(get("picked_caller", "", partner).rows()).hasToString("[[1, 1], [11, 1]]");
        assertThat(get("summed_caller", "", partner).ids()).containsExactly(2L);
        assertThat(get("summed_caller", "", Access.ALL).ids()).containsExactly(20L);
        assertThat(get("through", "", partner).ids()).containsExactly(20L);
        assertThat(get("picked_owner", "", guest).size()).isEqualTo(15);
        assertRefused(() -> get("summed_caller", "", guest), ErrorCode.TABLE_UNREADABLE, "do not grant");
        assertRefused(() -> get("through", "", guest), ErrorCode.TABLE_UNREADABLE, "do not grant");
        assertRefused(() -> get("summed_owner", "", guest), ErrorCode.TABLE_NOT_FOUND, "There is no table");
        assertRefused(() -> get("summed_owner", "$version=1", guest), ErrorCode.TABLE_NOT_FOUND, "There is no table");
        assertRefused(() -> sql("FROM summed_owner", guest), ErrorCode.TABLE_NOT_FOUND, "There is no table");
    }

    @Test
    void relationsLeadToAndFromViews() {
        createTrips(20);
        view("zones", "SELECT zone, count(*) AS trips FROM t WHERE zone < 2 AND now() IS NOT NULL GROUP BY zone");
        view("late", "SELECT id + 0 AS id, zone FROM t WHERE id > 0");
        EngineSettings.Relation toZone =
                new EngineSettings.Relation("zones", Map.of("zone", "zone"), Optional.of("rides"));
        tables.put(
                "zones", new EngineSettings.Table(List.of(), Optional.empty(), List.of("zone"), List.of(), Map.of()));
        tables.put(
                "late",
                new EngineSettings.Table(List.of(), Optional.empty(), List.of(), List.of(), Map.of("area", toZone)));

        assertThat(get("zones", "$expand=rides($orderby=id desc;$top=1;$select=id)&$select=zone")
                        .json())
                .isEqualTo("{\"value\":[{\"zone\":0,\"rides\":[{\"id\":10}]},{\"zone\":1,\"rides\":[{\"id\":11}]}]}");
        assertThat(firsts(all("late", "$filter=area/trips eq 2&$expand=area&$first=1")))
                .containsExactly(1L, 10L, 11L);
    }
}
