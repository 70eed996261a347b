package io.sluice.cli.config;

import io.sluice.model.SluiceException;
import io.sluice.server.network.TrustedProxies;
import io.sluice.server.route.Route;
import io.sluice.server.route.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The rules that span a configuration's entries, and need no lake. */
final class Consistency {
    private final Places places;
    private final List<Fault> faults = new ArrayList<>();

    private Consistency(Places places) {
        this.places = places;
    }

    static List<Fault> faults(Config config, Places places) {
        Consistency rules = new Consistency(places);
        rules.names("shortcuts", "shortcut", config.shortcuts().keySet());
        rules.names("views", "view", config.views().keySet());
        rules.routes(config.routes());
        rules.proxies(config.trustedProxies());
        return rules.faults;
    }

    private void names(String key, String noun, Set<String> names) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : names) {
            if (name.isBlank() || name.contains("/") || ("." + name + ".").contains("..")) {
                faults.add(
                        places.blame(List.of(key, name), "a name needs text on both sides of each dot, and no slash"));
            } else if (!seen.add(name)) {
                faults.add(places.blame(List.of(key, name), "another " + noun + "'s name differs only in case"));
            }
        }
    }

    private void proxies(List<String> ranges) {
        for (int i = 0; i < ranges.size(); i++) {
            try {
                var _ = new TrustedProxies(List.of(ranges.get(i)));
            } catch (IllegalArgumentException e) {
                faults.add(
                        places.blame(List.of("trusted_proxies", Integer.toString(i)), String.valueOf(e.getMessage())));
            }
        }
    }

    /** Of two routes that clash, the later is blamed. */
    private void routes(List<RouteEntry> entries) {
        if (entries.isEmpty() || refusal(entries).isEmpty()) {
            return;
        }
        List<RouteEntry> accepted = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            accepted.add(entries.get(i));
            Optional<String> refusal = refusal(accepted);
            if (refusal.isPresent()) {
                faults.add(places.blame(List.of("routes", Integer.toString(i)), refusal.get()));
                accepted.removeLast();
            }
        }
    }

    private static Optional<String> refusal(List<RouteEntry> entries) {
        try {
            List<Route> routes = entries.stream().map(RouteEntry::toRoute).toList();
            var _ = new Routes(routes);
            return Optional.empty();
        } catch (IllegalArgumentException | SluiceException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
