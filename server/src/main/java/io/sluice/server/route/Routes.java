package io.sluice.server.route;

import io.sluice.engine.Engine;
import io.sluice.model.Names;
import io.sluice.model.access.Grants;
import io.sluice.model.bind.Access;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All the routes of one configuration. */
public final class Routes {
    public static final Routes NONE = new Routes(List.of());

    private record Entry(Route route, PathTemplate path, Map<String, Route.Parameter> parameters, Endpoint endpoint) {
        static Entry of(Route route) {
            PathTemplate path = PathTemplate.parse(route.path());
            Map<String, Route.Parameter> parameters = new LinkedHashMap<>();
            path.names().stream()
                    .filter(name -> !route.ignores(name))
                    .forEach(name -> parameters.put(name, Route.Parameter.PLAIN));
            parameters.putAll(route.parameters());
            Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            parameters.forEach((name, parameter) -> {
                if (!names.add(name)) {
                    throw new IllegalArgumentException(
                            "Two parameters are named " + Names.quote(name) + " but for case. Write both alike.");
                }
                if (route.ignores(name)) {
                    throw new IllegalArgumentException(
                            Names.quote(name) + " is in both `parameters` and `ignore`. Leave it out of one.");
                }
                if (path.names().contains(name) && !parameter.isRequired()) {
                    throw new IllegalArgumentException(Names.quote(name)
                            + " is in the path, so it is always given. For a default, add a route without it.");
                }
                parameter.fallback().ifPresent(text -> parameter.readAs().read(name, text));
            });
            return new Entry(route, path, parameters, Endpoint.of(route, parameters));
        }

        RouteCall call(Map<String, String> values, List<Map.Entry<String, String>> query, Access access) {
            List<Map.Entry<String, String>> heeded = route.ignore().isEmpty()
                    ? query
                    : query.stream()
                            .filter(given -> !route.ignores(given.getKey()))
                            .toList();
            return endpoint.call(Arguments.of(parameters, values, heeded), access);
        }
    }

    private final Map<Integer, List<Entry>> bySegments;

    /**
     * Throws an {@link IllegalArgumentException} or a {@link SluiceException} for all that can be told to be wrong
     * without the lake, as when two routes have one name or match the same paths.
     */
    public Routes(List<Route> routes) {
        List<Entry> entries = routes.stream().map(Entry::of).toList();
        Set<String> names = new HashSet<>();
        Set<String> shapes = new HashSet<>();
        for (Entry entry : entries) {
            if (!entry.route().name().map(names::add).orElse(true)) {
                throw new IllegalArgumentException("Another route is named "
                        + Names.quote(entry.route().name().orElseThrow()) + " too.");
            }
            if (!shapes.add(entry.path().shape())) {
                throw new IllegalArgumentException("Another route matches the same paths as "
                        + entry.route().path() + ".");
            }
        }
        bySegments = entries.stream()
                .sorted(Comparator.comparing(Entry::path, PathTemplate.STRICTEST_FIRST))
                .collect(Collectors.groupingBy(entry -> entry.path().segments().size()));
    }

    /** Throws a {@link SluiceException} if a route does not fit the lake. Blocks. */
    public static void check(Route route, Engine engine) {
        Entry.of(route).endpoint().check(engine);
    }

    /** Throws a {@link SluiceException} unless a route's parameters are those that its SQL uses. */
    public static void checkSql(Route route, List<String> used) {
        SqlEndpoint.requireSame(Entry.of(route).parameters().keySet(), used);
    }

    /** Null if none of the caller's routes has the path. Path and query are decoded. Throws if the route's parameters are not as it wants. */
    public @Nullable RouteCall call(List<String> path, List<Map.Entry<String, String>> query, Grants grants) {
        List<Entry> candidates = bySegments.get(path.size());
        if (candidates == null || PathTemplate.isReserved(path)) {
            return null;
        }
        Map<String, String> values = new HashMap<>();
        for (Entry entry : candidates) {
            values.clear();
            if (entry.path().match(path, values) && entry.route().isGranted(grants)) {
                return entry.call(values, query, grants.access());
            }
        }
        return null;
    }
}
