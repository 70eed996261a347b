package io.sluice.server.route;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.query.Literal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one request gives a route.
 *
 * @param values the texts of each parameter that is given or has a default
 * @param others the query string's parameters that the route does not declare
 */
record Arguments(Map<String, List<String>> values, List<Map.Entry<String, String>> others) {
    /** Throws if a parameter is missing. An empty value counts as none, as forms send their empty fields. */
    static Arguments of(
            Map<String, Route.Parameter> declared, Map<String, String> path, List<Map.Entry<String, String>> query) {
        Map<String, List<String>> values = new HashMap<>();
        List<Map.Entry<String, String>> others = new ArrayList<>(query.size());
        path.forEach((name, value) -> values.put(name, List.of(value)));
        for (Map.Entry<String, String> given : query) {
            String name = declared.keySet().stream()
                    .filter(given.getKey()::equalsIgnoreCase)
                    .findFirst()
                    .orElse(null);
            if (name == null) {
                others.add(given);
            } else if (path.containsKey(name)) {
                throw invalid(name, "is given in the path. Leave it out of the query string.");
            } else if (!given.getValue().isEmpty()) {
                values.computeIfAbsent(name, _ -> new ArrayList<>(1)).add(given.getValue());
            }
        }
        declared.forEach((name, parameter) -> {
            if (!values.containsKey(name)) {
                if (parameter.isRequired()) {
                    throw invalid(name, "is missing. Give it as ?" + name + "=VALUE.");
                }
                parameter.fallback().ifPresent(text -> values.put(name, List.of(text)));
            }
        });
        return new Arguments(values, others);
    }

    List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    /** The one value of a parameter, or null's literal. */
    Literal only(String name, Route.Parameter parameter) {
        List<String> texts = all(name);
        if (texts.size() > 1) {
            throw invalid(name, "is given more than once. Give it once.");
        }
        return texts.isEmpty() ? Literal.NULL : parameter.readAs().read(name, texts.getFirst());
    }

    /** Values that fit the declared types; a parameter without one is left out. */
    static Arguments examples(Map<String, Route.Parameter> declared) {
        Map<String, List<String>> values = new HashMap<>();
        declared.forEach((name, parameter) -> parameter
                .fallback()
                .or(() -> parameter.type().map(ParameterType::example))
                .ifPresent(text -> values.put(name, List.of(text))));
        return new Arguments(values, List.of());
    }

    private static SluiceException invalid(String name, String fault) {
        return new SluiceException(ErrorCode.INVALID_QUERY, "Parameter " + Names.quote(name) + " " + fault);
    }
}
