package io.sluice.engine.sql;

import io.sluice.duckdb.DuckDb;
import io.sluice.lake.DataFile;
import io.sluice.lake.Snapshot;
import io.sluice.lake.TableFormat;
import io.sluice.lake.TableSource;
import io.sluice.lake.delta.DeltaTable;
import io.sluice.lake.iceberg.IcebergTable;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scanner;
import io.sluice.lake.text.Converted;
import io.sluice.lake.text.TextTables;
import io.sluice.model.Cancellation;
import io.sluice.model.batch.Page;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Plan;
import io.sluice.model.query.QueryParser;
import io.sluice.storage.DiskCache;
import io.sluice.storage.remote.RemoteStore;
import io.sluice.testkit.FolderContainer;
import io.sluice.testkit.PageRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** A process that reads a container, with a cache in a folder. Another on the same folder is a restart. */
final class RemoteLake implements AutoCloseable {
    final DiskCache cache;
    final RemoteStore store;
    final Footers footers = new Footers();
    final Scanner scanner;
    final SqlEngine engine;
    private final DuckDb database;
    private final TextTables texts;

    RemoteLake(DuckDb database, FolderContainer container, String root, Path cacheFolder, long budget) {
        this.database = database;
        cache = DiskCache.open(cacheFolder, budget);
        store = new RemoteStore(container, root, cache);
        scanner = new Scanner(database, footers);
        engine = new SqlEngine(database, scanner);
        texts = new TextTables(store, database, cache, footers);
    }

    TableSource delta(String folder) {
        return new DeltaTable(store, folder, footers);
    }

    TableSource iceberg(String folder) {
        return new IcebergTable(store, folder, footers, scanner, database);
    }

    Snapshot csv(String path) throws IOException {
        Converted table = texts.convert(List.of(store.stat(path).orElseThrow()), TableFormat.CSV);
        Converted.File file = table.files().get(0);
        DataFile data = new DataFile(
                path,
                file.identity(),
                file.info().size(),
                file.rows(),
                Map.of(),
                file.statistics(),
                new RoaringBitmap(),
                file.content());
        return new Snapshot(TableFormat.CSV, path, 0, "", table.columns(), List.of(data));
    }

    /** The first page of a query whose options are given as {@code name=value}. */
    List<List<Object>> page(Snapshot snapshot, String... options) {
        return page(engine, snapshot, new Cancellation(), options);
    }

    static Plan plan(Snapshot snapshot, String... options) {
        List<Map.Entry<String, String>> parameters = Stream.of(options)
                .map(option -> option.split("=", 2))
                .map(option -> Map.entry(option[0], option[1]))
                .toList();
        return new Binder(snapshot.schema(), Policy.ALLOW_ALL).bind(QueryParser.parse(parameters));
    }

    static List<List<Object>> page(SqlEngine engine, Snapshot snapshot, Cancellation cancellation, String... options) {
        Plan plan = plan(snapshot, options);
        Page page = engine.answer(snapshot, plan, Optional.empty(), cancellation);
        List<List<Object>> rows = new ArrayList<>(PageRows.read(
                page,
                plan.columns().stream().map(column -> column.term().type()).toList()));
        page.count().ifPresent(count -> rows.add(List.of("count", count)));
        return rows;
    }

    @Override
    public void close() {
        cache.close();
    }
}
