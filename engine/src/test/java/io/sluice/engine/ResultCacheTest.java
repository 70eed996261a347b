package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.testkit.DeltaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** With DuckDB forced, every computation shows as a scan. */
class ResultCacheTest extends EngineTestBase {
    private static final Ask NAMES = Ask.of(
                    "$apply=groupby((id,name))/groupby((name),aggregate(id with max as last))&$select=last&$top=2")
            .cached();

    @Test
    void aRepeatIsNotComputedUnlessItBypassesTheCache() {
        createTrips(10);
        Node node = start(EngineChoice.DUCKDB);

        assertAnswer(node.get(NAMES), Source.DUCKDB, List.of(7L, 8L));
        assertAnswer(node.get(NAMES), Source.CACHE, List.of(7L, 8L));
        assertAnswer(node.get(Ask.of(NAMES.parameters())), Source.DUCKDB, List.of(7L, 8L));
        assertThat(node.store.scans.take()).hasSize(2);
    }

    @Test
    void aResultBelongsToItsQueryPageVersionAndTable() {
        DeltaFixture delta = createTrips(10);
        Node node = start(EngineChoice.DUCKDB);
        node.get(NAMES);

        assertAnswer(node.get(NAMES.with("$skip", 1)), Source.DUCKDB, List.of(8L, 9L));
        Ask single = NAMES.with("$first", 1);
        assertAnswer(node.get(single.after(node.get(single))), Source.DUCKDB, List.of(8L));
        delta.append(trips(14, 15));
        assertAnswer(node.get(NAMES), Source.DUCKDB, List.of(14L, 8L));
        delta.drop();
        createTrips(3);
        assertAnswer(node.get(NAMES), Source.DUCKDB, List.of(0L, 1L));
    }

    @Test
    void aResultBelongsToItsPolicy() {
        createTrips(10);
        Node node = start(EngineChoice.DUCKDB);
        Access early = SqlTestBase.role(Map.of(Ask.TABLE, SqlTestBase.rowsWhere("id lt 5")), Set.of());
        node.get(NAMES);

        assertAnswer(node.get(NAMES.as(early)), Source.DUCKDB, List.of(0L, 1L));
        assertAnswer(node.get(NAMES), Source.CACHE, List.of(7L, 8L));
    }

    @Test
    void equalRequestsAtOneTimeAreComputedOnce() {
        Node node = withHeldScans();
        List<CompletableFuture<Reply>> replies =
                Stream.generate(() -> node.send(NAMES)).limit(20).toList();

        node.store.scans.release();

        assertThat(replies).allSatisfy(reply -> assertThat(reply.join().ids()).containsExactly(7L, 8L));
        assertThat(node.store.scans.take()).hasSize(1);
    }

    @Test
    void aClientThatLeavesFailsNoOtherAndTheRestStillShareTheWork() {
        Node node = withHeldScans();
        Cancellation leaving = new Cancellation();
        CompletableFuture<Reply> first = node.send(NAMES, leaving);
        Node.await(node.store.scans::any);
        List<CompletableFuture<Reply>> others =
                Stream.generate(() -> node.send(NAMES)).limit(20).toList();

        leaving.cancel(new SluiceException(ErrorCode.CANCELLED, "The client left."));
        node.store.scans.release();

        assertFails(first, ErrorCode.CANCELLED, "left");
        assertThat(others).allSatisfy(reply -> assertThat(reply.join().ids()).containsExactly(7L, 8L));
        assertThat(node.store.scans.take()).hasSize(2);
    }

    @Test
    void aFailureThatAnyRequestWouldMeetIsSharedButNotKept() {
        Node node = withHeldScans();
        Ask overflows = NAMES.with(
                        "$apply", "filter(id" + " mul 9000000000000000000".repeat(3) + " gt 0)/groupby((id))")
                .with("$select", "id");
        List<CompletableFuture<Reply>> replies =
                Stream.generate(() -> node.send(overflows)).limit(5).toList();

        node.store.scans.release();

        replies.forEach(reply -> assertFails(reply, ErrorCode.INVALID_QUERY, "overflowed"));
        assertThat(node.store.scans.take()).hasSize(1);
        assertFails(node.send(overflows), ErrorCode.INVALID_QUERY, "overflowed");
        assertThat(node.store.scans.take()).hasSize(1);
    }

    @Test
    void aLargePageIsGivenWholeAndNotKept() throws IOException {
        long rows = Runtime.getRuntime().maxMemory() / 200 / 1000;
        database.execute("COPY (SELECT range AS id, repeat('x', 1000) AS text FROM range(" + rows + ")) TO '"
                + Files.createDirectory(table).resolve("long.parquet") + "'");
        Node node = start(EngineChoice.DUCKDB);
        node.store.builds.hold();

        for (int i = 0; i < 2; i++) {
            assertAnswer(
                    node.get(Ask.of("$first=-1").cached()),
                    Source.DUCKDB,
                    LongStream.range(0, rows).boxed().toList());
        }
    }

    /** The table is loaded already, so a request gets as far as its scan before {@code send} returns. */
    private Node withHeldScans() {
        createTrips(10);
        Node node = start(EngineChoice.DUCKDB, options -> options.freshness = Duration.ofHours(1));
        node.get("$top=0");
        node.store.scans.hold();
        return node;
    }
}
