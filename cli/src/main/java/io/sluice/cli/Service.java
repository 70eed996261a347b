package io.sluice.cli;

import io.sluice.cli.config.Config;
import io.sluice.cli.config.CursorSecret;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineSettings;
import io.sluice.lake.catalog.Lake;
import io.sluice.server.ServerSettings;
import io.sluice.server.SluiceServer;
import java.io.IOException;
import java.nio.file.Path;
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
        ServerSettings settings = Settings.server(config, host, port);
        Engine engine = new Engine(
                lake.catalog(),
                lake.scanner(),
                workspace.duckDb(),
                workspace.cache(),
                engineSettings(config, workspace.environment()));
        try {
            SluiceServer server = SluiceServer.start(engine, settings, Settings.routes(config));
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
        return Settings.engine(
                config,
                config.cursorSecret().orElseGet(() -> keptSecret(environment.cursorSecretFile())),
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
