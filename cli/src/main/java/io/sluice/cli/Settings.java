package io.sluice.cli;

import io.sluice.cli.config.Auth;
import io.sluice.cli.config.ByteSize;
import io.sluice.cli.config.Config;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.config.CursorSecret;
import io.sluice.cli.config.PublicUrl;
import io.sluice.cli.config.RoleEntry;
import io.sluice.cli.config.RouteEntry;
import io.sluice.engine.EngineChoice;
import io.sluice.engine.EngineSettings;
import io.sluice.model.SluiceException;
import io.sluice.server.ServerSettings;
import io.sluice.server.auth.Authenticator;
import io.sluice.server.auth.SignIn;
import io.sluice.server.network.CallerLimits;
import io.sluice.server.network.Cors;
import io.sluice.server.network.TrustedProxies;
import io.sluice.server.observe.LogSettings;
import io.sluice.server.route.Routes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns a configuration into what the engine and the server take, with the defaults filled in. */
final class Settings {
    private Settings() {}

    /** Without {@code warms}, no index is built before a query needs it. */
    static EngineSettings engine(Config config, CursorSecret secret, EngineChoice choice, boolean warms) {
        return new EngineSettings(
                mapValues(config.tables(), table -> table(table, warms)),
                views(config),
                secret.text(),
                config.limits().flatMap(Config.Limits::queryTime).orElse(EngineSettings.DEFAULT_QUERY_TIME),
                sqlMemoryBytes(config),
                choice);
    }

    static Map<String, EngineSettings.View> views(Config config) {
        return mapValues(
                config.views(),
                view -> new EngineSettings.View(
                        view.select(),
                        view.materialize().orElse(false),
                        view.rights().orElse(EngineSettings.Rights.CALLER)));
    }

    static long sqlMemoryBytes(Config config) {
        return config.limits()
                .flatMap(Config.Limits::sqlMemory)
                .map(ByteSize::bytes)
                .orElseGet(() -> Machine.sqlShare(Machine.memoryBytes()));
    }

    /** {@code previous} is the authenticator in use, if this is a reload. */
    static ServerSettings server(
            ConfigFile configFile, String host, int port, boolean azureFunctions, Optional<Authenticator> previous) {
        Config config = configFile.config();
        Optional<Config.Limits> limits = config.limits();
        try {
            return new ServerSettings(
                    host,
                    port,
                    config.publicUrl().map(PublicUrl::uri),
                    config.auth().map(auth -> authenticator(auth, config, previous)),
                    config.tls().map(Config.TlsFiles::toTls),
                    config.cors().orElse(Cors.CLOSED),
                    new TrustedProxies(config.trustedProxies()),
                    new CallerLimits(
                            limits.flatMap(Config.Limits::requestsPerSecond),
                            limits.flatMap(Config.Limits::concurrentRequests)),
                    limits.flatMap(Config.Limits::shutdownGrace).orElse(ServerSettings.DEFAULT_SHUTDOWN_GRACE),
                    new LogSettings(
                            config.log()
                                    .flatMap(Config.Log::access)
                                    .orElse(config.auth().isPresent()),
                            config.log().flatMap(Config.Log::slow).orElse(LogSettings.DEFAULT_SLOW)),
                    azureFunctions);
        } catch (SluiceException e) {
            List<String> blamed = Stream.of("public_url", "trusted_proxies", "cors")
                    .filter(e.getMessage()::contains)
                    .limit(1)
                    .toList();
            throw configFile.refusal(blamed, e.getMessage());
        }
    }

    private static Authenticator authenticator(Auth auth, Config config, Optional<Authenticator> previous) {
        return switch (auth) {
            case Auth.Open _ -> Authenticator.NONE;
            case Auth.Ways ways -> SignIn.of(ways.toWays(), mapValues(config.roles(), RoleEntry::toRole), previous);
        };
    }

    static Routes routes(Config config) {
        return new Routes(config.routes().stream().map(RouteEntry::toRoute).toList());
    }

    private static EngineSettings.Table table(Config.Table table, boolean warms) {
        return new EngineSettings.Table(
                warms ? table.warm() : List.of(),
                table.freshness(),
                table.key(),
                table.ignoreCase(),
                mapValues(
                        table.relations(),
                        relation -> new EngineSettings.Relation(relation.to(), relation.on(), relation.reverse())));
    }

    /** Keeps the file's order. */
    private static <A, B> Map<String, B> mapValues(Map<String, A> map, Function<A, B> convert) {
        Map<String, B> converted = new LinkedHashMap<>();
        map.forEach((name, value) -> converted.put(name, convert.apply(value)));
        return Collections.unmodifiableMap(converted);
    }
}
