package io.sluice.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.sluice.engine.EngineSettings;
import io.sluice.fuzz.Inputs;
import io.sluice.model.access.Grants;
import io.sluice.server.route.ParameterType;
import io.sluice.server.route.Route;
import io.sluice.server.route.Routes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A route's path, its filter and a URL, with tabs between: the route is refused at once, or copes with the URL. */
public final class RouteFuzzer {
    private RouteFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] lines = new String(input, ISO_8859_1).split("\t", 3);
        if (lines.length == 3) {
            routes(lines[0], lines[1])
                    .ifPresent(routes -> Inputs.unlessRefused(() -> {
                        Target target = Target.parse(lines[2]);
                        Links.next("http://localhost", target, "cursor");
                        return Optional.ofNullable(routes.call(target.segments(), target.parameters(), Grants.ALL));
                    }));
        }
    }

    private static Optional<Routes> routes(String path, String filter) {
        Map<String, Route.Parameter> parameters = Stream.of(ParameterType.values())
                .collect(Collectors.toMap(
                        type -> type.name().toLowerCase(Locale.ROOT),
                        type -> new Route.Parameter(
                                Optional.of(type), Optional.empty(), Optional.empty(), Optional.of(false))));
        try {
            return Inputs.unlessRefused(() -> new Routes(List.of(new Route(
                    Optional.empty(),
                    path,
                    Optional.of("t"),
                    Optional.empty(),
                    parameters,
                    List.of(),
                    List.of(),
                    Map.of("n", "Name"),
                    Optional.of(filter),
                    Optional.empty(),
                    Optional.empty(),
                    true,
                    EngineSettings.Rights.CALLER))));
        } catch (IllegalArgumentException e) {
            if (e.getClass() != IllegalArgumentException.class) {
                throw e; // such as a NumberFormatException, whose message was not written for users
            }
            return Optional.empty();
        }
    }
}
