package io.sluice.cli;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder {@code lake}, with three {@code people} in two {@code towns}. */
final class SmallLake {
    private SmallLake() {}

    static void writeIn(Path home) throws IOException {
        add(home, "people", "FROM (VALUES (1, 'Ada', 10), (2, 'Alan', 10), (3, 'Grace', 20)) AS t(id, name, town_id)");
        add(home, "towns", "FROM (VALUES (10, 'London'), (20, 'New York')) AS t(id, name)");
    }

    static void add(Path home, String table, String select) throws IOException {
        Path file = Files.createDirectories(home.resolve("lake")).resolve(table + ".parquet");
        try (DuckDb duckDb = new DuckDb(new DuckDb.Settings(64 << 20, home))) {
            duckDb.execute("COPY (" + select + ") TO " + Sql.string(file.toString()));
        }
    }
}
