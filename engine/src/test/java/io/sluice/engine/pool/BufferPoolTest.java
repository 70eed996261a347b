package io.sluice.engine.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.lake.DataFile;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Lake;
import io.sluice.lake.catalog.Origin;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Condition;
import io.sluice.model.query.QueryParser;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.storage.CacheException;
import io.sluice.storage.DiskCache;
import io.sluice.storage.remote.RemoteStore;
import io.sluice.testkit.DeltaFixture;
import io.sluice.testkit.FolderContainer;
import io.sluice.testkit.ParquetFixture;
import io.sluice.testkit.naive.RandomTable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class BufferPoolTest {
    private static final StructType SCHEMA = new StructType(List.of(
            new Field("id", Primitive.INT64), new Field("name", Primitive.STRING), new Field("x", Primitive.DOUBLE)));
    private static final long BUDGET = 1 << 30;

    @TempDir
    Path folder;

    private final List<Node> nodes = new ArrayList<>();

    /** What a process has. Another on the same folder is a restart, or a neighbour. */
    private final class Node implements AutoCloseable {
        final DiskCache cache;
        final DuckDb shared;
        final Lake lake;
        final BufferPool pool;

        Node(long budget, boolean remote) {
            cache = DiskCache.open(folder.resolve("cache"), budget);
            shared = new DuckDb(
                    new DuckDb.Settings(256 << 20, cache.scratchFolder().resolve("spill")));
            lake = remote
                    ? Lake.open(
                            Optional.of(Origin.remote(
                                    "lake",
                                    "c",
                                    false,
                                    root -> new RemoteStore(new FolderContainer(folder), root, cache))),
                            Map.of(),
                            shared,
                            cache)
                    : Lake.open(folder.resolve("lake"), shared, cache);
            pool = new BufferPool(shared, lake.scanner(), cache, 256 << 20);
            nodes.add(this);
        }

        Snapshot latest() {
            return lake.catalog().latest("t", Duration.ZERO).snapshot();
        }

        TableScan open(Snapshot snapshot) {
            return open(snapshot, snapshot.schema().fields(), Condition.ALWAYS);
        }

        TableScan open(Snapshot snapshot, List<Field> columns, Condition rows) {
            return pool.open(snapshot, columns, rows, Condition.ALWAYS, new Cancellation());
        }

        List<List<Object>> run(String sql) throws SQLException {
            List<List<Object>> rows = new ArrayList<>();
            try (Connection connection = pool.database().connect();
                    Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    List<Object> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(result.getObject(i));
                    }
                    rows.add(row);
                }
            }
            return rows;
        }

        /** Checks the rows, and says where they came from. */
        Read expect(Snapshot snapshot, List<List<Object>> rows) throws SQLException {
            try (TableScan scan = open(snapshot)) {
                assertThat(sorted(run(scan.sql()))).isEqualTo(sorted(rows));
                return Read.of(scan);
            }
        }

        void heat() throws InterruptedException {
            heat(latest().schema().fields());
        }

        void heat(List<Field> columns) throws InterruptedException {
            open(latest(), columns, Condition.ALWAYS).close();
            open(latest(), columns, Condition.ALWAYS).close();
            while (pool.building() > 0) {
                Thread.sleep(5);
            }
        }

        @Override
        public void close() {
            nodes.remove(this);
            pool.close();
            shared.close();
            cache.close();
        }
    }

    private enum Read {
        FILES,
        COPY,
        BOTH;

        static Read of(TableScan scan) {
            return !scan.sql().contains("read_parquet") ? COPY : scan.sql().contains(".main.held") ? BOTH : FILES;
        }
    }

    @AfterEach
    void close() {
        List.copyOf(nodes).forEach(Node::close);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCopyServesEveryVersionRightly(boolean remote) throws Exception {
        DeltaFixture table = table().append(rows(0, 50)).append(rows(50, 100));
        Node node = new Node(BUDGET, remote);
        Snapshot beforeDeletes = node.latest();
        List<List<Object>> all = List.copyOf(table.rows());
        assertThat(node.expect(beforeDeletes, all)).isEqualTo(Read.FILES);
        assertThat(node.pool.building()).as("after one scan").isZero();
        table.delete(row -> row.getFirst().equals(3L));
        node.heat();

        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.COPY);
        assertThat(node.expect(beforeDeletes, all)).as("a deleted row is back").isEqualTo(Read.BOTH);
        table.delete(row -> (long) row.getFirst() % 7 == 0);
        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.COPY);
        table.append(rows(100, 105));
        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.BOTH);
        table.deleteByRewrite(row -> row.getFirst().equals(60L));
        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.BOTH);
        assertThat(node.pool.building()).as("after small commits").isZero();

        table.compact();
        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.FILES);
        node.heat();
        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.COPY);
        table.renameColumn("name", "label");
        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.COPY);
        table.overwrite(List.of());
        node.expect(node.latest(), List.of());
    }

    @Test
    void aScanSaysWhetherItMasksDeletedRows() throws Exception {
        DeltaFixture table = table().append(rows(0, 10))
                .append(rows(10, 20))
                .delete(row -> row.getFirst().equals(3L));
        Node node = new Node(BUDGET, false);
        Supplier<Boolean> masks = () -> {
            try (TableScan scan = node.open(node.latest())) {
                return scan.masksDeletedRows();
            }
        };
        assertThat(masks.get()).isTrue();
        node.heat();
        assertThat(masks.get()).isFalse();
        table.deleteByRewrite(row -> row.getFirst().equals(4L));
        assertThat(masks.get()).isTrue();
    }

    @Test
    void aCopyGrowsByTheColumnsInUseAndKeepsToTheRowsAllowed() throws Exception {
        table().append(rows(0, 10));
        Node node = new Node(BUDGET, false);
        List<Field> fields = node.latest().schema().fields();
        Condition third = new Binder(node.latest().schema(), Policy.ALLOW_ALL)
                .bind(QueryParser.parse(List.of(Map.entry("id", "3"))))
                .filter();
        node.heat(List.of(fields.get(1)));
        for (Read expected : List.of(Read.FILES, Read.COPY)) {
            try (TableScan scan = node.open(node.latest(), List.of(fields.get(1)), third)) {
                assertThat(Read.of(scan)).isEqualTo(expected);
                assertThat(node.run(scan.sql()))
                        .containsExactly(List.of(rows(0, 10).get(3).get(1)));
            }
            node.heat(List.of(fields.getFirst()));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aCopyHoldsEveryTypeAsTheFilesDo(long seed) throws Exception {
        RandomTable random = RandomTable.generate(seed, 300);
        ParquetFixture.write(folder.resolve("lake/t/a.parquet"), random.schema(), random.rows());
        Node node = new Node(BUDGET, false);
        try (TableScan files = node.open(node.latest())) {
            node.heat();
            try (TableScan copy = node.open(node.latest())) {
                String text = "SELECT COLUMNS(*)::VARCHAR, typeof(COLUMNS(*)) FROM (%s)";
                assertThat(Read.of(copy)).isEqualTo(Read.COPY);
                assertThat(node.run(text.formatted(copy.sql()))).isEqualTo(node.run(text.formatted(files.sql())));
            }
        }
    }

    @Test
    void aCopyKeepsNanAndTheSignOfZero() throws Exception {
        List<List<Object>> rows = LongStream.range(0, 5000)
                .mapToObj(id -> List.<Object>of(id, "", id < 2000 ? 0.0 : id < 4000 ? -0.0 : Double.NaN))
                .toList();
        for (int count : new int[] {4000, 5000}) {
            ParquetFixture.write(folder.resolve("lake/t/a" + count + ".parquet"), SCHEMA, rows.subList(0, count));
            try (Node node = new Node(BUDGET, false)) {
                node.heat();
                assertThat(node.expect(node.latest(), rows.subList(0, count))).isEqualTo(Read.COPY);
            }
            Files.delete(folder.resolve("lake/t/a" + count + ".parquet"));
        }
    }

    @Test
    void aCopyIsSharedAndOutlivesItsMaker() throws Exception {
        DeltaFixture table = table().append(rows(0, 100));
        Node first = new Node(BUDGET, false);
        first.heat();
        Node second = new Node(BUDGET, false);
        assertThat(second.expect(second.latest(), table.rows())).isEqualTo(Read.COPY);
        try (BufferPool successor = new BufferPool(first.shared, first.lake.scanner(), first.cache, 64 << 20);
                TableScan scan = successor.open(
                        first.latest(), List.of(), Condition.ALWAYS, Condition.ALWAYS, new Cancellation())) {
            assertThat(Read.of(scan)).isEqualTo(Read.COPY);
            successor.database().execute(scan.sql());
        }

        try (TableScan held = second.open(second.latest())) {
            table.overwrite(rows(200, 210));
            first.heat();
            first.close();
            assertThat(second.run(held.sql())).hasSize(100);
        }
        second.close();
        Node restarted = new Node(BUDGET, false);
        assertThat(restarted.expect(restarted.latest(), table.rows())).isEqualTo(Read.COPY);
    }

    @Test
    void readersAreRightWhileCopiesComeAndGo() throws Exception {
        record Version(Snapshot snapshot, List<List<Object>> rows) {}
        DeltaFixture table = table().append(rows(0, 100));
        List<Node> neighbours = List.of(new Node(4 << 20, false), new Node(4 << 20, false));
        Node first = neighbours.getFirst();
        List<Version> versions = new ArrayList<>();
        for (int i = 1; i <= 4; i++) {
            table.append(rows(i * 100L, i * 100L + 50)).delete(row -> (long) row.getFirst() % 100 == table.version());
            versions.add(new Version(first.latest(), List.copyOf(table.rows())));
            table.compact();
        }
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<Integer>> readers = IntStream.range(0, 4)
                    .mapToObj(seed -> threads.submit(() -> {
                        Random random = new Random(seed);
                        for (int i = 0; i < 40; i++) {
                            Version version = versions.get(random.nextInt(versions.size()));
                            neighbours.get(seed % 2).expect(version.snapshot(), version.rows());
                            if (random.nextInt(10) == 0) {
                                evictAllUnread(first.cache);
                            }
                        }
                        return seed;
                    }))
                    .toList();
            for (Future<Integer> reader : readers) {
                reader.get();
            }
        }
    }

    @Test
    void anEvictedCopyGivesWayToTheFiles() throws Exception {
        DeltaFixture table = table().append(rows(0, 100));
        Node node = new Node(4 << 20, false);
        node.heat();
        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.COPY);
        assertThat(evictAllUnread(node.cache)).isTrue();

        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.FILES);
        assertThat(node.run("SELECT 1 FROM duckdb_databases() WHERE database_name LIKE 'copy%'"))
                .isEmpty();
    }

    @Test
    void aDamagedCopyIsDroppedAndGivesNoWrongRow() throws Exception {
        DeltaFixture table = table().append(rows(0, 20_000));
        Node node = new Node(BUDGET, false);
        node.heat();
        try (Stream<Path> entries = Files.list(node.cache.folder().resolve("entries"));
                RandomAccessFile copy = new RandomAccessFile(
                        entries.map(Path::toFile)
                                .max(Comparator.comparingLong(File::length))
                                .orElseThrow(),
                        "rw")) {
            for (long at = 20_000; at < copy.length(); at += 50_000) {
                copy.seek(at);
                copy.writeLong(at);
            }
        }
        try (TableScan scan = node.open(node.latest())) {
            DuckDbException failure = catchThrowableOfType(
                    DuckDbException.class,
                    () -> node.pool.database().execute("SELECT max(COLUMNS(*)::VARCHAR) FROM (" + scan.sql() + ")"));
            assertThat(scan.explain(failure).map(SluiceException::code))
                    .as(failure.getMessage())
                    .contains(ErrorCode.GONE);
        }
        assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.FILES);
    }

    @Test
    void remoteTablesLargerThanTheCacheAreReadSideBySide() throws Exception {
        DeltaFixture table = table();
        IntStream.range(0, 20).forEach(file -> table.append(rows(file * 2000L, (file + 1) * 2000L)));
        table.delete(row -> (long) row.getFirst() % 1000 == 0);
        Node node = new Node(600_000, true);
        assertThat(node.latest().files().stream().mapToLong(DataFile::size).sum())
                .isGreaterThan(1_200_000);

        try (TableScan held = node.open(node.latest())) {
            assertThat(node.expect(node.latest(), table.rows())).isEqualTo(Read.FILES);
            assertThat(node.run(held.sql())).hasSameSizeAs(table.rows());
        }
        assertThat(node.pool.building()).isZero();
        assertThat(node.cache.scratchFolder()).isEmptyDirectory();
    }

    @Test
    void theFirstRowsNeedOnlyTheFirstFiles() throws Exception {
        table().append(rows(0, 10))
                .append(rows(10, 20))
                .append(rows(20, 30))
                .delete(row -> (long) row.getFirst() % 2 == 0);
        Node node = new Node(BUDGET, true);
        Snapshot snapshot = node.latest();
        try (TableScan scan =
                node.pool.openFirst(snapshot, snapshot.schema().fields(), Condition.ALWAYS, 7, new Cancellation())) {
            assertThat(node.run(scan.sql())).hasSizeBetween(7, 10);
        }
    }

    /** Says whether that was all. */
    private static boolean evictAllUnread(DiskCache cache) throws IOException {
        try {
            cache.create(Fingerprint.of("other"), path -> Files.write(path, new byte[(int) cache.budgetBytes() - 100]))
                    .delete();
            return true;
        } catch (CacheException _) {
            return false;
        }
    }

    private DeltaFixture table() {
        return DeltaFixture.table(folder.resolve("lake/t"), SCHEMA)
                .withDeletionVectors()
                .columnMapping(DeltaFixture.Mapping.NAME)
                .create();
    }

    private static List<List<Object>> rows(long from, long to) {
        Random random = new Random(from);
        return LongStream.range(from, to)
                .mapToObj(
                        id -> List.<Object>of(id, new UUID(random.nextLong(), random.nextLong()).toString(), id / 4.0))
                .toList();
    }

    private static List<List<Object>> sorted(List<List<Object>> rows) {
        return rows.stream()
                .sorted(Comparator.comparing(row -> (Long) row.getFirst()))
                .toList();
    }
}
