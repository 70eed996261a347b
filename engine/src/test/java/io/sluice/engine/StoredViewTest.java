package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.lake.Snapshot;
import io.sluice.model.ErrorCode;
import io.sluice.model.access.TableGrant;
import io.sluice.model.bind.Access;
import io.sluice.storage.Lease;
import io.sluice.testkit.DeltaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StoredViewTest extends ViewTestBase {
    private static final String TOTALS = "SELECT count(*) AS n, zone FROM t WHERE zone < 3 GROUP BY zone";

    private Snapshot served(String view, Access access) {
        return answer(Ask.of("").on(view), access).snapshot();
    }

    private Path fileOf(String view) throws IOException {
        try (Lease lease = served(view, Access.ALL).files().getFirst().content().lease()) {
            return lease.path();
        }
    }

    @Test
    void isIndexedAndFollowsItsSources() {
        choice = EngineChoice.INDEX;
        DeltaFixture trips = createTrips(20);
        storedView("totals", TOTALS);
        storedView("grand", "SELECT sum(n)::BIGINT AS n FROM totals");
        assertAnswer(get("totals", "zone=1"), Source.INDEX, List.of(2L));
        assertAnswer(get("grand", ""), Source.INDEX, List.of(6L));

        trips.append(trips(20, 22));
        assertThat(sql("FROM grand")).isEqualTo("{'n':8}");
        assertAnswer(get("totals", "$orderby=zone"), Source.INDEX, List.of(3L, 3L, 2L));
    }

    @Test
    void outlastsARestartButNotAnEditOrDamage() throws IOException {
        createTrips(20);
        storedView("totals", TOTALS);
        Ask ask = Ask.of("$first=2").on("totals");
        Reply first = get(ask);
        Path file = fileOf("totals");

        stopEngine();
        assertThat(fileOf("totals")).isEqualTo(file);
        assertThat(get(ask.after(first)).size()).isEqualTo(1);

        stopEngine();
        Files.writeString(file, "damaged");
        assertThat(get(ask).json()).isEqualTo(first.json());
        assertRefused(() -> get(ask.after(first)), ErrorCode.GONE, "first page");

        stopEngine();
        storedView("totals", TOTALS.replace("< 3", "< 1"));
        assertThat(get(ask).size()).isEqualTo(1);
    }

    @Test
    void isBuiltAgainOnceEvicted() {
        choice = EngineChoice.DUCKDB;
        cacheBytes = 1_000_000;
        for (int i = 0; i < 6; i++) {
            storedView("v" + i, "SELECT i, hash(i + " + i + ") // 2 AS noise FROM range(20000) r(i)");
            tables.put("v" + i, new EngineSettings.Table(List.of(), Duration.ofHours(1)));
        }
        Snapshot before = served("v0", Access.ALL);
        for (int round = 0; round < 2; round++) {
            views.keySet()
                    .forEach(view -> assertThat(get(view, "i=19999").ids()).containsExactly(19_999L));
        }
        assertThat(served("v0", Access.ALL).fingerprint()).isNotEqualTo(before.fingerprint());
    }

    @Test
    void isRunForEachRequestIfTheCacheCannotTakeIt() {
        cacheBytes = 100_000;
        storedView("large", "SELECT i, hash(i) // 2 AS noise FROM range(100000) r(i)");
        view("drawn", "SELECT random() FROM range(100000)");

        assertThat(get("large", "i=7").ids()).containsExactly(7L);
        assertRefused(() -> get("drawn", ""), ErrorCode.STORAGE_UNAVAILABLE, "cache.size");
    }

    @Test
    void keepsEveryType() {
        String sql = """
                SELECT * FROM (SELECT true AS a, 1::TINYINT AS b, 1.5::FLOAT AS c, 'nan'::DOUBLE AS d, 1::HUGEINT AS e,
                  1.25 AS f, DATE '2024-01-31' AS g, TIME '10:00:00.5' AS h, '10:00:00.000000001'::TIME_NS AS i,
                  TIMESTAMPTZ '2024-01-31 10:00:00' AS j, '2024-01-31 10:00:00.000000001'::TIMESTAMP_NS AS k,
                  '2024-01-31 10:00:00.000000001'::TIMESTAMPTZ_NS AS l, 'x'::BLOB AS m, NULL AS n, '{"a":1}'::JSON AS o,
                  '00000000-0000-0000-0000-000000000001'::UUID AS p, [{'x y': [to_timestamp(1)], 'c0': NULL}] AS q,
                  MAP {1: {'z': INTERVAL 1 DAY}} AS r, struct_pack() AS s, (1, 2) AS t) UNION ALL BY NAME SELECT false AS a""";
        view("live", sql);
        storedView("stored", sql);
        Reply first = get("stored", "");
        settle();

        assertThat(first.json())
                .isEqualTo(get("live", "").json())
                .isEqualTo(get("stored", "").json());
        assertThat(sql("FROM stored")).isEqualTo(sql(sql + " ORDER BY a"));
    }

    @Test
    void servesOnlyCallersWhoSeeAllThatWentIntoIt() {
        createTrips(20);
        storedView("totals", TOTALS);
        views.put("granted", new EngineSettings.View(TOTALS, true, EngineSettings.Rights.OWNER));
        TableGrant withoutNames = new TableGrant(List.of(), List.of("name"), Optional.empty());
        TableGrant withoutZones = new TableGrant(List.of(), List.of("zone"), Optional.empty());
        Access reader = role(Map.of("t", withoutNames), views.keySet());
        Access blind = role(Map.of("t", withoutZones), views.keySet());
        Access partner = role(Map.of("t", rowsWhere("id lt 2")), views.keySet());
        Access guest = role(Map.of(), views.keySet());

        assertThat(served("totals", reader).fingerprint())
                .isEqualTo(served("totals", Access.ALL).fingerprint());
        assertThat(get("totals", "", partner).ids()).containsExactly(1L, 1L);
        assertThat(sql("SELECT sum(n) AS n FROM totals", partner)).isEqualTo("{'n':2}");
        assertRefused(() -> get("totals", "", blind), ErrorCode.TABLE_UNREADABLE, "do not grant");
        assertRefused(() -> get("totals", "", guest), ErrorCode.TABLE_UNREADABLE, "do not grant");
        assertThat(get("granted", "", guest).ids()).containsExactly(2L, 2L, 2L);
    }

    @Test
    void oneThatReadsTheClockLastsAsLongAsItsFreshness() {
        createTrips(1);
        storedView("daily", "SELECT id, current_date AS day FROM t");
        storedView("always", "SELECT epoch_us(now()) AS time FROM t");
        storedView("seldom", "SELECT epoch_us(now()) AS time FROM t");
        tables.put("seldom", new EngineSettings.Table(List.of(), Duration.ofDays(10_000)));

        assertThat(served("daily", Access.ALL).version()
                        % Duration.ofDays(1).dividedBy(1000).toNanos())
                .isZero();
        assertThat(get("always", "").ids()).isNotEqualTo(get("always", "").ids());
        assertThat(get("seldom", "").ids()).isEqualTo(get("seldom", "").ids());
    }

    @Test
    void aBuildOutlastsItsRequestAndIsCounted() {
        queryTime = Duration.ofMillis(500);
        storedView("endless", "SELECT max(hash(i)) FROM range(1000000000000) r(i)");

        assertRefused(() -> get("endless", ""), ErrorCode.QUERY_TIMEOUT, "0.5 s");
        Node.await(() -> engine().building() == 1);
    }
}
