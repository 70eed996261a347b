package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.sluice.model.ErrorCode;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.testkit.DeltaFixture;
import io.sluice.testkit.IcebergFixture;
import io.sluice.testkit.ParquetFixture;
import io.sluice.testkit.naive.QueryCase;
import io.sluice.testkit.naive.RandomQueries;
import io.sluice.testkit.naive.RandomTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The index, DuckDB and the two together give what the naive evaluator does, and take over each other's cursors. For a
 * longer search, set {@code sluice.test.seeds} and {@code sluice.test.queries}.
 */
@ParameterizedClass
@MethodSource("seeds")
class AgreementTest extends EngineTestBase {
    private static final int QUERIES = Integer.getInteger("sluice.test.queries", 20);
    private static final Set<DataType> NOT_IN_DELTA = Set.of(
            Primitive.TIME, Primitive.TIME_NS, Primitive.TIMESTAMP_NS, Primitive.TIMESTAMP_NTZ_NS, Primitive.UUID);
    private static final Set<DataType> NOT_IN_ICEBERG = Set.of(
            Primitive.INT8, Primitive.INT16, Primitive.TIME_NS, Primitive.TIMESTAMP_NS, Primitive.TIMESTAMP_NTZ_NS);

    private final long seed;
    private final Random random;
    private final Map<Source, Integer> pages = new EnumMap<>(Source.class);

    AgreementTest(long seed) {
        this.seed = seed;
        random = new Random(seed);
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Integer.getInteger("sluice.test.seeds", 1));
    }

    @Test
    void onOneSegmentWithOrdersAndCopies() {
        RandomTable rows = RandomTable.generate(seed, 9_000);
        writeFiles(rows, 3, 0, 1, 2);

        agree(rows, QUERIES, options -> {});
    }

    /** With few columns, queries meet the orders, copies and totals that others had built. */
    @Test
    void onAFewColumnsThatManyQueriesShare() {
        Set<DataType> types = Set.of(Primitive.INT16, Primitive.FLOAT, Primitive.STRING);
        RandomTable rows = RandomTable.generate(seed + 6000, 18_000, types::contains);
        DeltaFixture delta = DeltaFixture.table(table, rows.schema())
                .withDeletionVectors()
                .create()
                .append(rows.rows())
                .delete(row -> id(row) < 9_000 && id(row) % 50 == 0);

        agree(rows.withRows(delta.rows()), 3 * QUERIES, options -> options.segmentRows = 9_000);
    }

    @Test
    void onSegmentsThatSplitFilesAndHaveDeletedRows() {
        RandomTable rows = RandomTable.generate(seed + 1000, 9_000, type -> !NOT_IN_DELTA.contains(type));
        DeltaFixture delta = DeltaFixture.table(table, rows.schema())
                .withDeletionVectors()
                .create()
                .append(rows.rows().subList(0, 8_900))
                .append(rows.rows().subList(8_900, 9_000))
                .delete(row -> id(row) % 7 == 0 || id(row) / 1000 == 2);

        agree(rows.withRows(delta.rows()), QUERIES, options -> options.segmentRows = 4_480);
    }

    @Test
    void onIcebergWithDeletes() {
        RandomTable rows = RandomTable.generate(seed + 2000, 200, type -> !NOT_IN_ICEBERG.contains(type));
        IcebergFixture iceberg = IcebergFixture.create(table, rows.schema())
                .append(rows.rows().subList(0, 150))
                .append(rows.rows().subList(150, 200))
                .delete(row -> id(row) % 5 == 0);

        agree(rows.withRows(iceberg.rows()), QUERIES, options -> {});
    }

    @Test
    void whenDuckDbFinishesTheIndexsGroupsOfEachType() {
        RandomTable rows = RandomTable.generate(seed + 6000, 200);
        writeFiles(rows, 1, 0);
        Node index = start(EngineChoice.INDEX);
        Node duckDb = start(EngineChoice.DUCKDB);
        for (Field field : rows.schema().fields()) {
            if (field.type().isComparable()) {
                String query =
                        "$count=true&$first=150&$apply=groupby((KEY),aggregate($count as n))/groupby((KEY),aggregate(n with sum as total))"
                                .replace("KEY", '"' + field.name() + '"');
                Reply finished = index.get(query);
                Reply scanned = duckDb.get(query);

                assertThat(finished.source()).as(query).isEqualTo(Source.MIXED);
                assertThat(finished.json()).as(query).isEqualTo(scanned.json());
                assertThat(finished.count()).as(query).isEqualTo(scanned.count());
            }
        }
    }

    @Test
    void whenWhatFollowsTheGroupsOverflows() {
        writeFiles(RandomTable.generate(seed, 20), 1, 0);
        Ask ask = Ask.of("$apply=aggregate($count as n)&$filter=n" + " mul 9000000000000000000".repeat(3) + " gt n");

        for (EngineChoice engine : List.of(EngineChoice.INDEX, EngineChoice.DUCKDB)) {
            assertFails(start(engine).send(ask), ErrorCode.INVALID_QUERY, "overflowed");
        }
    }

    /** Files come and go anywhere in the order of paths, so segments interleave, lose files and merge. */
    @Test
    void whileFilesComeAndGo() {
        RandomTable rows = RandomTable.generate(seed + 3000, 480);
        Node index = start(EngineChoice.INDEX);
        Node duckDb = start(EngineChoice.DUCKDB);
        int files = 12;
        List<Integer> present = new ArrayList<>();
        for (int[] added : new int[][] {{0, 4, 8, 11}, {1, 9}, {2, 6}, {3, 7, 10}, {5}}) {
            writeFiles(rows, files, added);
            Arrays.stream(added).forEach(present::add);
            if (present.size() > 6) {
                assertThat(fileOf(present.removeFirst()).toFile().delete()).isTrue();
            }
            RandomTable now = rows.withRows(rows.rows().stream()
                    .filter(row -> present.contains((int) (id(row) / 40)))
                    .toList());
            for (QueryCase query : draw(now, QUERIES / 4)) {
                verify(query, index);
                verify(query, duckDb, index.settled());
            }
        }
        assertThat(pages).containsKey(Source.INDEX);
    }

    @Test
    void whenSomeFilesAreNotIndexedYet() {
        RandomTable rows = RandomTable.generate(seed + 4000, 400);
        List<QueryCase> queries = draw(rows, QUERIES);
        writeFiles(rows, 5, 0, 2, 3);
        index(queries);
        writeFiles(rows, 5, 1, 4);

        agreeWithoutBuilding(queries);
    }

    @Test
    void whenACommitIsNotIndexedYetAndRowsAreDeleted() {
        RandomTable rows = RandomTable.generate(seed + 5000, 300, type -> !NOT_IN_DELTA.contains(type));
        List<QueryCase> queries = draw(
                rows.withRows(
                        rows.rows().stream().filter(row -> id(row) % 4 != 1).toList()),
                QUERIES);
        DeltaFixture delta = DeltaFixture.table(table, rows.schema())
                .withDeletionVectors()
                .create()
                .append(rows.rows().subList(0, 150));
        index(queries);
        delta.append(rows.rows().subList(150, 300)).delete(row -> id(row) % 4 == 1);

        agreeWithoutBuilding(queries);
    }

    /** The first pass has no orders; the second has those that the first asked for, and changes engine by page. */
    private void agree(RandomTable rows, int count, Consumer<Node.Options> changes) {
        Node duckDb = start(EngineChoice.DUCKDB);
        List<QueryCase> queries = draw(rows, count);
        for (int from = 0; from < queries.size(); from += 10) {
            // A segment holds only so many expressions in one process.
            Node index = start(EngineChoice.INDEX, changes);
            for (QueryCase query : queries.subList(from, Math.min(queries.size(), from + 10))) {
                verify(query, index);
                verify(query, index.settled(), duckDb);
                verify(query, index.settled());
            }
            stop(index);
        }
        assertThat(pages.get(Source.INDEX)).isGreaterThan(pages.get(Source.DUCKDB));
    }

    private void index(List<QueryCase> queries) {
        Node index = start(EngineChoice.INDEX);
        queries.forEach(query -> index.get(Ask.of(query.parameters())));
        stop(index.settled());
    }

    private void agreeWithoutBuilding(List<QueryCase> queries) {
        Node mixed = start(EngineChoice.AUTOMATIC, options -> options.awaitedCells = 0);
        mixed.store.builds.hold();
        for (QueryCase query : queries) {
            verify(query, mixed);
            verify(query, mixed);
        }
        assertThat(pages.get(Source.MIXED)).isGreaterThan(QUERIES / 2);
    }

    /** Reads pages of very different sizes, from the nodes in turn: all of a short result, some of a long one. */
    private void verify(QueryCase query, Node... nodes) {
        int total = query.rows().size();
        int[] sizes = {1 + random.nextInt(4), 1 + random.nextInt(Math.min(total, 1500) + 1), 1 + random.nextInt(40), 500
        };
        int turn = random.nextInt(nodes.length);
        Ask ask = Ask.of(query.parameters());
        List<String> bodies = new ArrayList<>();
        int read = 0;
        for (int size : sizes) {
            Node node = nodes[turn++ % nodes.length];
            Ask sized = ask.with("$first", size);
            Reply page = assertDoesNotThrow(() -> node.get(sized), sized::toString);
            pages.merge(page.source(), 1, Integer::sum);
            bodies.add(page.json());
            String which = page.source() + " after " + read + " rows of " + query;
            assertThat(page.size()).as(which).isEqualTo(Math.min(size, total - read));
            assertThat(page.count()).as(which).isEqualTo(query.count());
            read += page.size();
            assertThat(page.cursor().isPresent()).as(which).isEqualTo(read < total);
            if (read == total) {
                break;
            }
            ask = ask.after(page);
        }
        new QueryCase(query.parameters(), query.columns(), query.rows().subList(0, read), query.count())
                .verifyJson(bodies);
    }

    private List<QueryCase> draw(RandomTable rows, int count) {
        return Stream.generate(new RandomQueries(rows, random.nextLong())::next)
                .limit(count)
                .toList();
    }

    /** Divides the rows among so many files, and writes some of those. */
    private void writeFiles(RandomTable rows, int files, int... which) {
        int size = rows.rows().size() / files;
        for (int file : which) {
            ParquetFixture.write(fileOf(file), rows.schema(), rows.rows().subList(file * size, (file + 1) * size));
        }
    }

    private Path fileOf(int number) {
        return table.resolve("part-" + (100 + number) + ".parquet");
    }

    private static long id(List<Object> row) {
        return (Long) row.get(0);
    }
}
