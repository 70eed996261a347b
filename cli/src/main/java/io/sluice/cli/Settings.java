package io.sluice.cli;

import com.sun.management.OperatingSystemMXBean;
import io.sluice.cli.config.ByteSize;
import io.sluice.cli.config.Config;
import io.sluice.cli.config.CursorSecret;
import io.sluice.cli.config.PublicUrl;
import io.sluice.cli.config.RouteEntry;
import io.sluice.engine.EngineChoice;
import io.sluice.engine.EngineSettings;
import io.sluice.server.ServerSettings;
import io.sluice.server.route.Routes;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Turns a configuration into what the engine and the server take, with the defaults filled in. */
final class Settings {
    private Settings() {}

    static EngineSettings engine(Config config, CursorSecret secret, EngineChoice choice) {
        return new EngineSettings(
                mapValues(config.tables(), Settings::table),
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
                .orElseGet(() -> machineMemoryBytes() / 4);
    }

    /** In a container, its limit. */
    static long machineMemoryBytes() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }

    static ServerSettings server(Config config, String host, int port) {
        return new ServerSettings(
                host,
                port,
                config.publicUrl().map(PublicUrl::uri),
                config.auth().isPresent());
    }

    static Routes routes(Config config) {
        return new Routes(config.routes().stream().map(RouteEntry::toRoute).toList());
    }

    private static EngineSettings.Table table(Config.Table table) {
        return new EngineSettings.Table(
                table.warm(),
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
