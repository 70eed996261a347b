package io.sluice.server;

import io.sluice.engine.EngineSettings;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds the settings of one table, which every request checks for changes. */
final class Declare {
    private final Map<String, EngineSettings.Relation> relations = new LinkedHashMap<>();
    private List<String> key = List.of();
    private List<String> ignoreCase = List.of();

    static Declare key(String... columns) {
        Declare table = new Declare();
        table.key = List.of(columns);
        return table;
    }

    Declare ignoreCase(String... columns) {
        ignoreCase = List.of(columns);
        return this;
    }

    /** {@code reverse} may be null. */
    Declare relation(String name, String to, Map<String, String> on, String reverse) {
        relations.put(name, new EngineSettings.Relation(to, on, Optional.ofNullable(reverse)));
        return this;
    }

    EngineSettings.Table build() {
        return new EngineSettings.Table(List.of(), Optional.of(Duration.ZERO), key, ignoreCase, relations);
    }
}
