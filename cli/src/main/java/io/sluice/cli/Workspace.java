package io.sluice.cli;

import io.sluice.cli.config.ByteSize;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cloud.Clouds;
import io.sluice.duckdb.DuckDb;
import io.sluice.storage.DiskCache;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What every command reads a lake with: the disk cache, DuckDB, and one set of clouds, so that a person signs in once. */
record Workspace(Environment environment, ConfigFile configFile, DiskCache cache, DuckDb duckDb, Clouds clouds)
        implements AutoCloseable {
    static Workspace open(Environment environment, ConfigFile configFile) {
        DiskCache cache = DiskCache.open(
                environment.cacheFolder(),
                configFile
                        .config()
                        .cacheSize()
                        .map(ByteSize::bytes)
                        .orElseGet(() -> Machine.cacheBytes(environment.cacheFolder())));
        DuckDb duckDb = new DuckDb(new DuckDb.Settings(
                Machine.duckDbBytes(), cache.scratchFolder().resolve("duckdb"), Machine.spillBytes()));
        return new Workspace(environment, configFile, cache, duckDb, new Clouds(environment.variables()));
    }

    /** The same cache, database and sign-ins under another configuration. Only the original is to be closed. */
    Workspace with(ConfigFile edited) {
        return new Workspace(environment, edited, cache, duckDb, clouds);
    }

    /** What must not be served, should it lie inside a lake. */
    List<Path> ownFiles() {
        List<Path> hidden = new ArrayList<>(configFile.inputs().files());
        hidden.add(environment.cacheFolder().resolve(DiskCache.SUBFOLDER));
        hidden.add(environment.cursorSecretFile());
        return hidden;
    }

    @Override
    public void close() {
        try (cache) {
            duckDb.close();
        }
    }
}
