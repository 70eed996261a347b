package io.sluice.cli;

import io.sluice.cli.config.Config;
import io.sluice.cli.config.CursorSecret;
import io.sluice.cli.config.PublicUrl;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineSettings;
import io.sluice.lake.catalog.Lake;
import io.sluice.server.ServerSettings;
import io.sluice.server.SluiceServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A lake being served: the engine, and the HTTP server in front of it. */
record Service(Engine engine, SluiceServer server, String url) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    static Service start(Workspace workspace, Sources sources, String host, int port) {
        Config config = workspace.configFile().config();
        Lake lake = sources.open(workspace);
        SluiceServer.loadLibrary();
        ServerSettings settings = new ServerSettings(
                host,
                port,
                config.publicUrl().map(PublicUrl::uri),
                config.auth().isPresent());
        Engine engine = new Engine(
                lake.catalog(),
                lake.scanner(),
                workspace.duckDb(),
                workspace.cache(),
                engineSettings(config, workspace.environment()));
        try {
            SluiceServer server = SluiceServer.start(engine, settings);
            String authority =
                    (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + server.port();
            return new Service(engine, server, "http://" + authority);
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    void runUntilInterrupted() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            // The flag stays cleared, so that closing can wait for requests and builds to end.
            LOG.debug("Stopping");
        }
    }

    @Override
    public void close() {
        try (engine) {
            server.close();
        }
    }

    private static EngineSettings engineSettings(Config config, Environment environment) {
        Map<String, EngineSettings.Table> tables = new HashMap<>();
        config.tables()
                .forEach((name, table) -> tables.put(
                        name,
                        new EngineSettings.Table(table.warm(), table.freshness(), List.of(), List.of(), Map.of())));
        return new EngineSettings(
                tables,
                config.cursorSecret()
                        .orElseGet(() -> keptSecret(environment.cursorSecretFile()))
                        .text(),
                config.limits().queryTime().orElse(EngineSettings.DEFAULT_QUERY_TIME),
                environment.engineChoice());
    }

    private static CursorSecret keptSecret(Path file) {
        try {
            return CursorSecret.keptIn(file);
        } catch (IOException e) {
            LOG.warn(
                    "Cannot keep a secret in {}, so cursors will not outlast this process. Set cursor_secret if they should.",
                    file);
            return CursorSecret.random();
        }
    }
}
