package io.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.duckdb.DuckDb;
import io.sluice.engine.Answer;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineChoice;
import io.sluice.engine.EngineSettings;
import io.sluice.engine.Request;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.Threads;
import io.sluice.model.bind.Access;
import io.sluice.model.query.Query;
import io.sluice.model.type.Field;
import io.sluice.output.JsonBuffer;
import io.sluice.output.JsonNumbers;
import io.sluice.output.JsonObjects;
import io.sluice.output.JsonRows;
import io.sluice.storage.DiskCache;
import io.sluice.storage.LocalStore;
import io.sluice.testkit.ParquetFixture;
import io.sluice.testkit.naive.RandomTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An engine over a small table of every type, which has relations to itself. */
final class Table implements AutoCloseable {
    static final RandomTable ROWS = RandomTable.generate(1, 60);

    private static final Path LAKE = Inputs.folder();
    private static final DuckDb DATABASE = new DuckDb(new DuckDb.Settings(256 << 20, Inputs.folder()));
    private static final EngineSettings.Table SETTINGS = new EngineSettings.Table(
            List.of(),
            Optional.of(Duration.ofDays(1)),
            List.of("id"),
            List.of("name"),
            Map.of(
                    "one", new EngineSettings.Relation("t", Map.of("zone", "id"), Optional.of("many")),
                    "alike",
                            new EngineSettings.Relation(
                                    "t", Map.of("flag", "flag", "name", "name"), Optional.empty())));

    static {
        ParquetFixture.write(LAKE.resolve("t/rows.parquet"), ROWS.schema(), ROWS.rows());
    }

    private final DiskCache cache;
    private final Engine engine;

    Table(Path cacheFolder, EngineChoice choice) {
        cache = DiskCache.open(cacheFolder, 256 << 20);
        Footers footers = new Footers();
        Scanner scanner = new Scanner(DATABASE, footers);
        engine = new Engine(
                new Catalog(new LocalStore(LAKE), "lake", "", DATABASE, cache, footers, scanner),
                scanner,
                DATABASE,
                cache,
                new EngineSettings(Map.of("t", SETTINGS), "a secret for fuzzing", Duration.ofMinutes(1), choice));
    }

    /** The first page and its count, as text. */
    String answer(Query query) {
        Request request = new Request("t", query, () -> "", Access.ALL, true, true, _ -> false);
        Answer.Rows rows = (Answer.Rows) Threads.await(engine.answer(request, new Cancellation()));
        List<Field> fields = rows.columns().stream()
                .map(column -> new Field(column.name(), column.term().type()))
                .toList();
        JsonBuffer out = new JsonBuffer(1024);
        new JsonRows(new JsonObjects(fields, JsonNumbers.EXACT), rows.page().batches())
                .writeSome(out, Integer.MAX_VALUE);
        return new String(out.toByteArray(), UTF_8) + rows.page().count();
    }

    @Override
    public void close() {
        engine.close();
        cache.close();
    }
}
