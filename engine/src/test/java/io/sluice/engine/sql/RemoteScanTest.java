package io.sluice.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.Rows;
import io.sluice.duckdb.Sql;
import io.sluice.lake.DataFile;
import io.sluice.lake.FileSlice;
import io.sluice.lake.Snapshot;
import io.sluice.lake.StoredField;
import io.sluice.lake.TableFormat;
import io.sluice.lake.parquet.Footer;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.RowStream;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.storage.LocalStore;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.ObjectStore;
import io.sluice.storage.Parallel;
import io.sluice.testkit.FolderContainer;
import io.sluice.testkit.ParquetFixture;
import io.sluice.testkit.naive.QueryCase;
import io.sluice.testkit.naive.RandomQueries;
import io.sluice.testkit.naive.RandomTable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** What queries on remote Parquet files fetch and keep. The same files, read from disk, give the expected rows. */
class RemoteScanTest {
    private static final int ROWS = 1_200_000;
    private static final long ROOMY = 1L << 30;
    private static final String SELECT = "$select=id,kind,zone,v1,v4";
    private static final String[] SORTED = {SELECT, "$filter=kind eq 1", "$orderby=v4 desc", "$skip=7", "$first=20"};
    private static final String[] GROUPED = {
        "$apply=groupby((kind),aggregate(v1 with sum as total,v4 with max as most,id with min as least,zone with countdistinct as zones,$count as n))"
    };
    private static final String[] SKIPPING = {SELECT, "$filter=zone eq 5", "$skip=3000", "$first=900", "$count=true"};

    @TempDir
    static Path lake;

    private static DuckDb database;
    private static SqlEngine localEngine;

    @TempDir
    Path cacheFolder;

    private final FolderContainer container = new FolderContainer(lake);

    @BeforeAll
    static void write(@TempDir Path spill) throws IOException {
        database = new DuckDb(new DuckDb.Settings(512 << 20, spill));
        localEngine = new SqlEngine(database, new Scanner(database, new Footers()));
        write("one/a.parquet", 0, ROWS);
        writeOneRowGroup();
        for (int i = 0; i < 40; i++) {
            write("many/" + (100 + i) + ".parquet", i * ROWS / 40, (i + 1) * ROWS / 40);
            write("tiny/" + (100 + i) + ".parquet", i * 100, (i + 1) * 100);
        }
    }

    @AfterAll
    static void close() {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "many"})
    void fetchesTheNeededColumnsOnceForAllRequestsAndRestarts(String table) throws Exception {
        container.delay(Duration.ofMillis(5));
        try (RemoteLake remote = open(ROOMY)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, table);
            together(() -> agree(remote, snapshot, headline(3)), () -> agree(remote, snapshot, headline(4)), () -> {
                List<FileSlice> all = Slices.all(snapshot);
                remote.scanner
                        .open(snapshot, snapshot.schema().fields().subList(0, 4), all, true)
                        .close();
            });
            assertThat(container.bytesRead()).isBetween(neededBytes(table), neededBytes(table) * 12 / 10);
            assertThat(container.mostAtOnce()).isBetween(4, 64);

            container.reset();
            agree(remote, snapshot, headline(5));
            agree(remote, snapshot, GROUPED);
            assertThat(container.calls()).isEmpty();
        }
        try (RemoteLake restarted = open(ROOMY)) {
            agree(restarted, snapshot(restarted.store, restarted.footers, table), headline(6));
            assertThat(container.calls(FolderContainer.Kind.READ)).isEmpty();
        }
    }

    @Test
    void anotherColumnCostsOnlyItself() throws IOException {
        try (RemoteLake remote = open(ROOMY)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, "one");
            agree(remote, snapshot, SORTED);
            container.reset();
            agree(remote, snapshot, "$select=v2,v4", "$orderby=v2", "$first=5");
            agree(remote, snapshot, SORTED);
            assertThat(container.bytesRead()).isEqualTo(compressedBytes("one", "'v2'"));
        }
    }

    @Test
    void aPageThatFillsEarlyOrThatStatisticsLocateFetchesLittle() throws IOException {
        try (RemoteLake remote = open(ROOMY)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, "one");
            agree(remote, snapshot, SELECT, "$filter=zone eq 3", "$first=10");
            agree(remote, snapshot, SELECT, "$filter=id eq 777777", "$count=true");
            agree(remote, snapshot, SELECT, "$skip=500000", "$first=3");
            assertThat(container.bytesRead()).isLessThan(neededBytes("one") / 5);
        }
    }

    @Test
    void theFirstRowsOfAHugeRowGroupAreFetchedAlone() throws IOException {
        try (RemoteLake remote = open(ROOMY)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, "huge");
            agree(remote, snapshot, SELECT, "$first=100");
            agree(remote, snapshot, SELECT, "$filter=zone eq 3", "$first=10");
            assertThat(container.bytesRead()).isLessThan(neededBytes("huge") / 4);
            agree(remote, snapshot, headline(3));
        }
    }

    @Test
    void aSmallFileTakesOneCall() throws IOException {
        try (RemoteLake remote = open(ROOMY)) {
            agree(remote, snapshot(remote.store, remote.footers, "tiny"), SORTED);
            assertThat(container.calls(FolderContainer.Kind.READ)).hasSize(40);
            assertThat(container.calls(FolderContainer.Kind.STAT)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "many", "huge"})
    void fourRequestsKeepWithinAQuarterOfTheirColumns(String table) throws Exception {
        long budget = neededBytes(table) / 4;
        LongAccumulator most = new LongAccumulator(Math::max, 0);
        container.before(call -> most.accumulate(bytesOnDisk()));
        try (RemoteLake remote = open(budget)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, table);
            together(
                    () -> agree(remote, snapshot, headline(3)),
                    () -> agree(remote, snapshot, SORTED),
                    () -> agree(remote, snapshot, GROUPED),
                    () -> agree(remote, snapshot, SKIPPING));
        }
        assertThat(most.get()).isBetween(budget / 2, budget);
    }

    @Test
    void aCacheTooSmallForOnePageIsNamed() throws IOException {
        try (RemoteLake remote = open(100_000)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, "one");
            assertFails(() -> remote.page(snapshot, SORTED), ErrorCode.STORAGE_UNAVAILABLE, "raise cache.size");
        }
    }

    @Test
    void givesTheRightRowsWhileATenthOfCallsFail() throws IOException {
        container.failing(0.1).shortReads(50_000);
        try (RemoteLake remote = open(neededBytes("many") / 2)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, "many");
            for (int i = 0; i < 20; i++) {
                agree(remote, snapshot, "$filter=id eq " + i * 59_999);
            }
        }
    }

    @Test
    void anOutageMidwayIsNamedAndLeavesNothingPartial() throws IOException {
        try (RemoteLake remote = open(ROOMY)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, "one");
            AtomicInteger calls = new AtomicInteger();
            container.shortReads(30_000).before(call -> container.failing(calls.incrementAndGet() > 100 ? 1 : 0));
            assertFails(() -> remote.page(snapshot, SORTED), ErrorCode.STORAGE_UNAVAILABLE, "test://lake");
            container.before(call -> {}).failing(0);
            agree(remote, snapshot, SORTED);
        }
    }

    @Test
    void aFileThatIsReplacedOrRemovedMidwayIsGone() throws IOException {
        write("moving/a.parquet", 0, 60_000);
        write("next/a.parquet", 60_000, 120_000);
        try (RemoteLake remote = open(ROOMY)) {
            Snapshot before = snapshot(remote.store, remote.footers, "moving");
            remote.page(before, "$select=id", "$first=1");
            Files.move(
                    lake.resolve("next/a.parquet"),
                    lake.resolve("moving/a.parquet"),
                    StandardCopyOption.REPLACE_EXISTING);
            assertFails(() -> remote.page(before, SORTED), ErrorCode.GONE, "moving/a.parquet");

            Snapshot after = snapshot(remote.store, remote.footers, "moving");
            agree(remote, after, SORTED);
            Files.delete(lake.resolve("moving/a.parquet"));
            assertFails(() -> remote.page(after, "$select=v2"), ErrorCode.GONE, "moving/a.parquet");
        }
    }

    @Test
    void cancellingStopsTheDownloads() throws IOException {
        try (RemoteLake remote = open(ROOMY)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, "one");
            Cancellation cancellation = new Cancellation();
            container
                    .shortReads(1000)
                    .before(call -> cancellation.cancel(new SluiceException(ErrorCode.CANCELLED, "Left.")));
            assertFails(
                    () -> RemoteLake.page(remote.engine, snapshot, cancellation, SORTED), ErrorCode.CANCELLED, "Left");
            assertThat(container.bytesRead()).isLessThan(neededBytes("one") / 20);
            container.shortReads(Integer.MAX_VALUE);
            agree(remote, snapshot, SORTED);
        }
    }

    @Test
    void uncachedLookupsHoldOnToNothing() throws IOException {
        long budget = 60_000;
        try (RemoteLake remote = open(budget)) {
            Snapshot snapshot = snapshot(remote.store, remote.footers, "tiny");
            for (int i = 0; i < 200; i++) {
                int id = i * 700 % 4000;
                assertThat(remote.page(snapshot, "$select=id", "$filter=id eq " + id))
                        .containsExactly(List.of((long) id));
            }
            assertThat(container.calls(FolderContainer.Kind.READ)).hasSizeGreaterThan(120);
            assertThat(bytesOnDisk()).isLessThanOrEqualTo(budget);
            // Neither would succeed if a single lease, reservation or share of the allowance were left.
            remote.cache.create(Fingerprint.of("all the room"), file -> Files.write(file, new byte[(int) budget]));
            Cancellation impatient = new Cancellation();
            impatient.cancel(new SluiceException(ErrorCode.CANCELLED, "The allowance is not free."));
            remote.cache.allowance().take(budget, impatient).run();
        }
    }

    /** A column that the table lacks makes the row groups large, and the cache then holds few of them at once. */
    @Test
    void windowsAgreeWithTheNaiveEvaluator() throws IOException {
        RandomTable table = RandomTable.generate(4, 240);
        List<Field> padded = new ArrayList<>(table.schema().fields());
        padded.add(1, new Field("padding", Primitive.STRING));
        Random random = new Random(1);
        List<List<Object>> rows = new ArrayList<>();
        for (List<Object> row : table.rows()) {
            byte[] noise = new byte[15_000];
            random.nextBytes(noise);
            rows.add(new ArrayList<>(row));
            rows.get(rows.size() - 1).add(1, Base64.getEncoder().encodeToString(noise));
        }
        ParquetFixture.write(lake.resolve("random/a.parquet"), new StructType(padded), rows, 40, false);
        RoaringBitmap deleted = new RoaringBitmap();
        IntStream.range(0, rows.size()).filter(row -> row % 7 < 2).forEach(deleted::add);
        RandomTable live = table.withRows(IntStream.range(0, rows.size())
                .filter(row -> !deleted.contains(row))
                .mapToObj(table.rows()::get)
                .toList());
        try (RemoteLake remote = open(18_000)) {
            ObjectInfo info = remote.store.stat("random/a.parquet").orElseThrow();
            DataFile file = new DataFile(
                    info.path(),
                    Fingerprint.of("random"),
                    info.size(),
                    rows.size(),
                    Map.of(),
                    DataFile.Statistics.NONE,
                    deleted,
                    DataFile.Content.of(remote.store, info.path(), info.size() - 5));
            Snapshot snapshot = new Snapshot(
                    TableFormat.DELTA,
                    "random",
                    0,
                    "",
                    table.schema().fields().stream().map(StoredField::byName).toList(),
                    List.of(file));
            RandomQueries queries = new RandomQueries(live, 4);
            for (int i = 0; i < Integer.getInteger("sluice.test.queries", 40); i++) {
                QueryCase query = queries.next();
                List<Map.Entry<String, String>> parameters = new ArrayList<>(query.parameters());
                parameters.add(Map.entry("$first", Integer.toString(query.rows().size() / 2 + 1)));
                query.verify(SqlEngineTest.allPages(remote.engine, snapshot, parameters, query.count()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "many"})
    void streamsThroughASmallCacheWhatALocalTableGives(String table) throws Exception {
        try (RemoteLake remote = open(neededBytes(table) / 4)) {
            Snapshot far = snapshot(remote.store, remote.footers, table);
            Snapshot near = snapshot(new LocalStore(lake), new Footers(), table);
            for (String option : List.of("$skip=5", "$filter=kind ne 1", "$orderby=v4 desc")) {
                assertThat(streamedIds(remote.engine, far, option))
                        .isNotEmpty()
                        .isEqualTo(streamedIds(localEngine, near, option));
            }
        }
    }

    private static long[] streamedIds(SqlEngine engine, Snapshot snapshot, String option) {
        LongStream.Builder ids = LongStream.builder();
        try (RowStream rows = engine.stream(
                snapshot, RemoteLake.plan(snapshot, SELECT, option), Optional.empty(), new Cancellation())) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                Arrays.stream(((LongVector) batch.columns().getFirst()).values(), 0, batch.rows())
                        .forEach(ids);
            }
        }
        return ids.build().toArray();
    }

    private RemoteLake open(long budget) {
        return new RemoteLake(database, container, "", cacheFolder, budget);
    }

    private static String[] headline(int zone) {
        return new String[] {SELECT, "$filter=kind eq 1 and zone eq " + zone, "$first=100000"};
    }

    private static void agree(RemoteLake remote, Snapshot snapshot, String... options) throws IOException {
        Snapshot local = snapshot(new LocalStore(lake), new Footers(), snapshot.tableId());
        assertThat(remote.page(snapshot, options))
                .isNotEmpty()
                .isEqualTo(RemoteLake.page(localEngine, local, new Cancellation(), options));
    }

    private static void assertFails(ThrowingCallable call, ErrorCode code, String words) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(words);
    }

    private static void together(Executable... tasks) {
        Parallel.REMOTE.forEach(List.of(tasks), Assertions::assertDoesNotThrow);
    }

    private static Snapshot snapshot(ObjectStore store, Footers footers, String table) throws IOException {
        List<DataFile> files = new ArrayList<>();
        StructType schema = null;
        for (ObjectInfo info : store.list(table).files()) {
            Fingerprint identity = Fingerprint.of(info.path(), info.version());
            DataFile.Content content = DataFile.Content.of(store, info);
            Footer footer = footers.read(info.path(), identity, content);
            schema = footer.schema();
            files.add(new DataFile(
                    info.path(),
                    identity,
                    info.size(),
                    footer.rows(),
                    Map.of(),
                    footer.statistics(),
                    new RoaringBitmap(),
                    content));
        }
        return new Snapshot(
                TableFormat.PARQUET,
                table,
                0,
                "",
                schema.fields().stream().map(StoredField::byName).toList(),
                files);
    }

    private static void write(String path, int from, int to) throws IOException {
        Files.createDirectories(lake.resolve(path).getParent());
        String values = IntStream.rangeClosed(1, 6)
                .mapToObj(n -> "(hash(i, " + n + ") % 1000000000)::INTEGER AS v" + n)
                .collect(Collectors.joining(", "));
        database.execute("COPY (SELECT i AS id, (hash(i) % 3)::INTEGER AS kind, (hash(-i) % 200)::INTEGER AS zone, "
                + values + " FROM range(" + from + ", " + to + ") AS t(i)) TO "
                + Sql.string(lake.resolve(path).toString()) + " (ROW_GROUP_SIZE 20480)");
    }

    /** Its columns break their pages at different rows, and have or lack dictionaries and nulls. */
    private static void writeOneRowGroup() {
        Random random = new Random(1);
        List<List<Object>> rows = new ArrayList<>();
        for (long id = 0; id < ROWS / 3; id++) {
            String text = id % 9 == 0
                    ? null
                    : Long.toHexString(random.nextLong()).repeat(1 + random.nextInt(id % 50_000 < 9_000 ? 12 : 1));
            rows.add(Arrays.asList(id, random.nextInt(3), random.nextInt(200), random.nextInt(), text));
        }
        ParquetFixture.write(
                lake.resolve("huge/a.parquet"),
                "message m { required int64 id; optional int32 kind; required int32 zone; optional int32 v1; optional binary v4 (STRING); }",
                rows);
    }

    private static long neededBytes(String table) {
        return compressedBytes(table, "'id', 'kind', 'zone', 'v1', 'v4'");
    }

    private static long compressedBytes(String table, String columns) {
        String sql = "SELECT sum(total_compressed_size)::BIGINT FROM parquet_metadata("
                + Sql.string(lake.resolve(table) + "/*") + ") WHERE path_in_schema IN (" + columns + ")";
        try (Rows rows = database.query(sql, List.of(Primitive.INT64), new Cancellation())) {
            return rows.next().columns().get(0).value(0).asLong();
        }
    }

    /** Temporary files too. They are named first and measured afterwards, so that a victim and its heir never both count. */
    private long bytesOnDisk() {
        List<File> files = new ArrayList<>(List.of(cacheFolder.toFile()));
        for (int i = 0; i < files.size(); i++) {
            File[] children = files.get(i).listFiles();
            files.addAll(children == null ? List.of() : List.of(children));
        }
        Map<File, Long> sizes =
                files.stream().filter(File::isFile).collect(Collectors.toMap(file -> file, File::length));
        return sizes.keySet().stream()
                .filter(File::exists)
                .mapToLong(sizes::get)
                .sum();
    }
}
