package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.RowStream;
import io.sluice.model.type.DataType;
import io.sluice.testkit.PageRows;
import io.sluice.testkit.ParquetFixture;
import io.sluice.testkit.naive.QueryCase;
import io.sluice.testkit.naive.RandomQueries;
import io.sluice.testkit.naive.RandomTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(300)
class StreamsTest extends EngineTestBase {
    private static final int MANY = 1_200_000;

    @ParameterizedTest
    @EnumSource(names = {"INDEX", "DUCKDB"})
    void aPageAndItsRemainderAreTheWholeResult(EngineChoice choice) {
        RandomTable data = RandomTable.generate(5, 600, DataType::isComparable);
        ParquetFixture.write(
                table.resolve("a.parquet"), data.schema(), data.rows().subList(0, 250));
        ParquetFixture.write(
                table.resolve("b.parquet"), data.schema(), data.rows().subList(250, 600));
        Node node = start(choice, options -> options.segmentRows = 256);
        RandomQueries queries = new RandomQueries(data, 6);
        for (int i = 0; i < 120; i++) {
            QueryCase query = queries.next();
            Answer.Rows first = node.rows(Ask.of(query.parameters()).with("$first", 1 + i % 5));
            List<DataType> types =
                    first.columns().stream().map(column -> column.term().type()).toList();
            List<List<Object>> rows = new ArrayList<>(PageRows.read(first.page(), types));
            if (first.remainder().isPresent()) {
                List<Batch> rest = drain(first.remainder().get().open(new Cancellation()));
                int count = rest.stream().mapToInt(Batch::rows).sum();
                rows.addAll(PageRows.read(
                        new Page(count, Page.Batches.of(rest), OptionalLong.empty(), Optional.empty()), types));
            }
            query.verify(rows);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"INDEX", "DUCKDB"})
    void longResultsGoOnAcrossPagesAndEngines(EngineChoice choice) throws IOException {
        writeMany();
        Node node = start(choice);
        assertThat(rest(node, "$select=id")).isEqualTo(LongStream.range(1, MANY).toArray());
        assertThat(rest(node, "$select=id&$filter=odd eq 1&$skip=10&$top=550000"))
                .isEqualTo(LongStream.range(11, 550_010).map(i -> 2 * i + 1).toArray());
        assertThat(rest(node, "$select=id&$orderby=odd desc&$top=700000"))
                .isEqualTo(LongStream.range(1, 700_000)
                        .map(i -> i < MANY / 2 ? 2 * i + 1 : 2 * i - MANY)
                        .toArray());
        assertThat(rest(node, "$apply=groupby((id))&$orderby=id desc"))
                .isEqualTo(LongStream.range(1, MANY).map(i -> MANY - 1 - i).toArray());
    }

    @Test
    void keepsToTheFirstPagesVersion() {
        var trips = createTrips(10);
        Answer.Rows first = start(EngineChoice.AUTOMATIC).rows(Ask.of("$select=id&$first=8"));
        trips.overwrite(trips(100, 120));
        assertThat(firstColumn(first)).containsExactly(8, 9);
    }

    @Test
    void aCancelledScanFailsAndEndsItsThread() throws IOException {
        writeMany();
        Cancellation cancellation = new Cancellation();
        Answer.Rows first = start(EngineChoice.DUCKDB).rows(Ask.of("$first=1"));
        try (RowStream rows = first.remainder().orElseThrow().open(cancellation)) {
            assertThat(rows.next()).isNotNull();
            cancellation.cancel(new SluiceException(ErrorCode.CANCELLED, "gone"));
            assertThatThrownBy(rows::next).hasMessage("gone");
        }
        Node.await(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().contains("stream-scans")));
    }

    private void writeMany() throws IOException {
        database.execute("COPY (SELECT range AS id, range % 2 AS odd FROM range(" + MANY + ")) TO '"
                + Files.createDirectories(table).resolve("a.parquet") + "'");
    }

    private static long[] rest(Node node, String query) {
        return firstColumn(node.rows(Ask.of(query).with("$first", 1)));
    }

    private static long[] firstColumn(Answer.Rows first) {
        return drain(first.remainder().orElseThrow().open(new Cancellation())).stream()
                .flatMapToLong(batch -> LongStream.range(0, batch.rows())
                        .map(row -> batch.columns().getFirst().value((int) row).asLong()))
                .toArray();
    }

    private static List<Batch> drain(RowStream rows) {
        try (rows) {
            List<Batch> batches = new ArrayList<>();
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                batches.add(batch);
            }
            return batches;
        }
    }
}
