package io.sluice.cli;

import io.sluice.cli.config.Config;
import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.config.CursorSecret;
import io.sluice.cli.config.Fault;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineSettings;
import io.sluice.server.ServerSettings;
import io.sluice.server.SluiceServer;
import io.sluice.server.observe.Observer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A lake being served: the HTTP server, and the deployment that answers for it. For use by one thread. */
final class Service implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final Workspace workspace;
    private final String host;
    private final Observer observer;
    private final SluiceServer server;

    /** Earlier engines, which still have requests under way. */
    private final Set<Engine> retiring = ConcurrentHashMap.newKeySet();

    private Deployment current;
    private @Nullable CursorSecret defaultSecret;

    /** For this machine's own use: it is no Function, and logs requests to stdout. */
    Service(Workspace workspace, Sources sources, String host, int port) {
        this(workspace, sources, host, port, false, System.out);
    }

    /** Returns once requests are accepted. {@code azureFunctions} is as in {@link ServerSettings}. */
    Service(
            Workspace workspace,
            Sources sources,
            String host,
            int port,
            boolean azureFunctions,
            OutputStream requestLog) {
        this.workspace = workspace;
        this.host = host;
        Config config = workspace.configFile().config();
        current = Deployment.open(workspace, sources, engineSettings(config));
        try {
            List<Fault> faults = LakeCheck.ofStart(current);
            if (!faults.isEmpty()) {
                throw new ConfigException(faults);
            }
            SluiceServer.loadLibrary();
            ServerSettings settings =
                    Settings.server(workspace.configFile(), host, port, azureFunctions, Optional.empty());
            observer = new Observer(requestLog);
            server = SluiceServer.start(current.engine(), settings, Settings.routes(config), observer);
            Shutdown.allowDraining(settings.shutdownGrace());
        } catch (RuntimeException e) {
            current.close();
            throw e;
        }
    }

    String url() {
        return (server.settings().tls().isPresent() ? "https://" : "http://")
                + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + server.port();
    }

    /**
     * Answers new requests by another configuration, and lets those under way finish by the old one.
     *
     * @return false if it is the one in use
     * @throws ConfigException if it has a fault that the one in use has not, which then stays
     */
    boolean apply(ConfigFile configFile, Sources sources) {
        Workspace edited = workspace.with(configFile);
        if (current.matches(edited, sources)) {
            return false;
        }
        Config config = configFile.config();
        ServerSettings before = server.settings();
        ServerSettings settings =
                Settings.server(configFile, host, server.port(), before.azureFunctions(), before.authenticator());
        Deployment next = current.successor(edited, sources, engineSettings(config));
        try {
            requireNoNewFault(next);
            server.switchTo(
                    next.engine(), settings, Settings.routes(config), Lending.changed(current.config(), config));
        } catch (RuntimeException e) {
            next.close();
            throw e;
        }
        retire(current.engine());
        current = next;
        Shutdown.allowDraining(settings.shutdownGrace());
        if (!config.cacheSize().equals(workspace.configFile().config().cacheSize())) {
            LOG.warn("{}", configFile.places().blame(List.of("cache", "size"), "changes only at a restart"));
        }
        return true;
    }

    Observer observer() {
        return observer;
    }

    /** Lets responses finish first, for the shutdown grace at most. */
    @Override
    public void close() {
        try (Deployment last = current;
                observer) {
            server.drain();
            server.close();
            retiring.forEach(Engine::close);
        }
    }

    /** A table that is broken anyway, or a store that is down, must not hold up edits that have nothing to do with it. */
    private void requireNoNewFault(Deployment next) {
        List<Fault> faults = new ArrayList<>(LakeCheck.ofEdit(next, current));
        if (!faults.isEmpty()) {
            Set<String> known =
                    LakeCheck.ofEdit(current, next).stream().map(Fault::what).collect(Collectors.toSet());
            faults.removeIf(fault -> known.contains(fault.what()));
        }
        if (!faults.isEmpty()) {
            throw new ConfigException(faults);
        }
    }

    private void retire(Engine old) {
        retiring.add(old);
        var _ = old.retire().whenComplete((_, _) -> retiring.remove(old));
    }

    private EngineSettings engineSettings(Config config) {
        return Settings.engine(
                config,
                config.cursorSecret().orElseGet(this::defaultSecret),
                workspace.environment().engineChoice(),
                true);
    }

    private CursorSecret defaultSecret() {
        if (defaultSecret == null) {
            Path file = workspace.environment().cursorSecretFile();
            try {
                defaultSecret = CursorSecret.keptIn(file);
            } catch (IOException e) {
                LOG.warn(
                        "Cannot keep a secret in {}, so cursors will not outlast this process. Set cursor_secret if they should.",
                        file);
                defaultSecret = CursorSecret.random();
            }
        }
        return defaultSecret;
    }
}
