package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ErrorCode;
import io.sluice.model.access.TableGrant;
import io.sluice.testkit.DeltaFixture;
import io.sluice.testkit.IcebergFixture;
import io.sluice.testkit.ParquetFixture;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CursorTest extends EngineTestBase {
    private static final Ask PAGED = Ask.of("$orderby=zone&$first=7");

    private record Reading(long version, List<Long> ids) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "$orderby=zone",
                "$orderby=zone desc,name&$filter=name ne 'trip 3'&$skip=4&$count=true",
                "$apply=groupby((name,zone),aggregate($count as n))&$orderby=n desc"
            })
    void pagesHoldTheFirstPagesStateWhileTheTableAndTheServerChange(String query) {
        DeltaFixture delta = createTrips(60).append(trips(60, 100)).delete(row -> (Long) row.get(0) % 11 == 0);
        Reply whole = start(EngineChoice.DUCKDB).get(query);
        Node[] node = {start(EngineChoice.AUTOMATIC)};
        node[0].store.builds.hold();
        List<Runnable> events = List.of(
                () -> delta.append(trips(100, 130)),
                () -> node[0].store.builds.release(),
                () -> node[0].settled(),
                () -> delta.delete(row -> (Long) row.get(0) % 3 == 0),
                () -> delta.append(trips(130, 131)).append(trips(131, 132)),
                () -> delta.deleteByRewrite(row -> row.get(0).equals(61L)),
                delta::compact,
                () -> {
                    stop(node[0].settled());
                    node[0] = start(EngineChoice.AUTOMATIC);
                });

        Ask ask = Ask.of(query).with("$first", 6);
        Reply page = node[0].get(ask);
        List<List<Object>> rows = new ArrayList<>(page.rows());
        Set<Source> sources = EnumSet.of(page.source());
        for (int step = 0; page.cursor().isPresent(); step++) {
            if (step < events.size()) {
                events.get(step).run();
                node[0].get(ask); // other clients read the latest version
            }
            page = node[0].get(ask.after(page));
            assertThat(page.count()).isEqualTo(whole.count());
            rows.addAll(page.rows());
            sources.add(page.source());
        }

        assertThat(rows).isEqualTo(whole.rows()).hasSizeGreaterThan(6 * events.size());
        assertThat(sources).contains(Source.DUCKDB, Source.INDEX);
    }

    @Test
    void readersSeeWholeVersionsWhileAWriterCommits() {
        DeltaFixture delta = createTrips(3000);
        Map<Long, List<Long>> versions = new HashMap<>(Map.of(delta.version(), inZone(3, delta.rows())));
        Node node = start(EngineChoice.AUTOMATIC, options -> options.freshness = Duration.ofMillis(40));
        AtomicLong newestSeen = new AtomicLong();
        AtomicBoolean writing = new AtomicBoolean(true);
        Executor ownThread = task -> new Thread(task).start();
        List<CompletableFuture<Set<Reading>>> readers = Stream.of("", "&$orderby=id")
                .map(order -> CompletableFuture.supplyAsync(
                        () -> {
                            Set<Reading> results = new HashSet<>();
                            while (writing.get()) {
                                Reading result = readAll(node, Ask.of("zone=3&$select=id&$first=110" + order));
                                results.add(result);
                                newestSeen.accumulateAndGet(result.version(), Math::max);
                            }
                            return results;
                        },
                        ownThread))
                .toList();

        try {
            for (long step = 1; step <= 24; step++) {
                long doomed = step * 10 + 3;
                if (step % 10 == 0) {
                    delta.compact();
                } else if (step % 4 == 0) {
                    delta.delete(row -> row.get(0).equals(doomed));
                } else {
                    delta.append(trips(3000 + step * 20, 3020 + step * 20));
                }
                versions.put(delta.version(), inZone(3, delta.rows()));
                Node.await(() ->
                        newestSeen.get() == delta.version() || readers.stream().anyMatch(CompletableFuture::isDone));
            }
        } finally {
            writing.set(false);
        }

        assertThat(readers.stream().flatMap(reader -> reader.join().stream()))
                .hasSizeGreaterThanOrEqualTo(24)
                .allSatisfy(result -> assertThat(result.ids()).isEqualTo(versions.get(result.version())));
    }

    @Test
    void anIcebergCursorOutlastsADeleteAndACompaction() {
        IcebergFixture iceberg =
                IcebergFixture.create(table, TRIPS).append(trips(0, 10)).append(trips(10, 20));
        Node node = start(EngineChoice.INDEX);
        Ask ask = Ask.of("$orderby=id desc&$first=18");
        Reply first = node.get(ask);

        iceberg.delete(row -> row.get(0).equals(1L)).compact();

        assertAnswer(node.get(ask.after(first)), Source.INDEX, List.of(1L, 0L));
    }

    @Test
    void aVacuumEndsACursorThoughItsRowsAreIndexedAndCached() {
        DeltaFixture delta = createTrips(30);
        Node node = start(EngineChoice.AUTOMATIC);
        Ask second = PAGED.cached().after(node.get(PAGED));
        node.settled().get(second);

        delta.compact().vacuum();

        assertFails(node.send(second), ErrorCode.GONE, "first page");
        assertFails(node.send(PAGED.with("$version", 1)), ErrorCode.GONE, "vacuum");
    }

    @Test
    void droppingTheTableEndsACursor() {
        DeltaFixture delta = createTrips(30);
        Node node = start(EngineChoice.INDEX);
        Ask second = PAGED.after(node.get(PAGED));

        delta.drop();
        assertFails(node.send(second), ErrorCode.GONE, "not there any more");

        createTrips(30);
        assertFails(node.send(second), ErrorCode.GONE, "first page");
    }

    @Test
    void aChangeToAPlainFolderEndsACursor() {
        ParquetFixture.write(table.resolve("part-1.parquet"), TRIPS, trips(0, 30));
        Node node = start(EngineChoice.INDEX);
        Ask second = PAGED.after(node.get(PAGED));

        ParquetFixture.write(table.resolve("part-0.parquet"), TRIPS, trips(30, 40));

        assertFails(node.send(second), ErrorCode.GONE, "first page");
    }

    @Test
    void aChangedCursorIsRefused() {
        createTrips(30);
        Node node = start(EngineChoice.INDEX);
        String cursor = node.get(PAGED).cursor().orElseThrow();
        List<String> changed = new ArrayList<>(List.of(cursor + "A", cursor + "=", cursor.substring(4), "!", "7"));
        for (int i = 0; i < cursor.length(); i++) {
            changed.add(cursor.substring(0, i) + (cursor.charAt(i) == 'A' ? 'B' : 'A') + cursor.substring(i + 1));
        }

        assertThat(cursor).hasSizeLessThan(300);
        changed.forEach(text -> assertFails(node.send(PAGED.with("$after", text)), ErrorCode.INVALID_CURSOR, "$after"));
    }

    @Test
    void aCursorIsBoundToItsQueryTablePolicyAndSecret() {
        createTrips(30);
        DeltaFixture.create(lake.resolve("other"), TRIPS).append(trips(0, 30));
        Node node = start(EngineChoice.INDEX);
        Ask second = PAGED.after(node.get(PAGED));

        for (Ask foreign : List.of(
                second.with("$orderby", "name"),
                second.on("other"),
                second.as(SqlTestBase.role(Map.of("*", TableGrant.WHOLE), Set.of())))) {
            assertFails(node.send(foreign), ErrorCode.INVALID_CURSOR, "$after");
        }
        assertFails(
                start(EngineChoice.INDEX, options -> options.secret = "another").send(second),
                ErrorCode.INVALID_CURSOR,
                "$after");
        assertThat(node.get(second.on("T").with("$first", 2)).ids()).containsExactly(11L, 21L);
    }

    @Test
    void aCursorLastsAnHour() {
        createTrips(30);
        Ask second = PAGED.after(start(EngineChoice.DUCKDB).get(PAGED));

        assertThat(later(Duration.ofMinutes(55)).get(second).ids()).startsWith(11L, 21L);
        assertFails(later(Duration.ofMinutes(61)).send(second), ErrorCode.GONE, "expired");
    }

    private static Reading readAll(Node node, Ask ask) {
        Reply page = node.get(ask);
        long version = page.version();
        List<Long> ids = new ArrayList<>(page.ids());
        while (page.cursor().isPresent()) {
            page = node.get(ask.after(page));
            ids.addAll(page.ids());
        }
        return new Reading(version, ids);
    }

    private Node later(Duration time) {
        return start(EngineChoice.DUCKDB, options -> options.clock = Clock.offset(Clock.systemUTC(), time));
    }
}
