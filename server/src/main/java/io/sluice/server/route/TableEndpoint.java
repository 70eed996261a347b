package io.sluice.server.route;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.Answer;
import io.sluice.engine.Engine;
import io.sluice.engine.Request;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import io.sluice.model.bind.Access;
import io.sluice.model.plan.Plan;
import io.sluice.model.query.Aliases;
import io.sluice.model.query.Literal;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryParser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A route over a table. It comes to the same query as the table's own URL would, so the index answers it. */
final class TableEndpoint implements Endpoint {
    private static final Map.Entry<String, String> NO_ROWS = Map.entry("$top", "0");

    private final Route route;
    private final Map<String, Route.Parameter> parameters;
    private final String definition;
    private final OutputNames callerNames;
    private final List<Map.Entry<String, String>> fixed = new ArrayList<>();
    private final List<Map.Entry<String, String>> filter;

    /** The column that each parameter must equal, but for those that only the route's options use. */
    private final Map<String, String> columns = new LinkedHashMap<>();

    TableEndpoint(Route route, Map<String, Route.Parameter> parameters) {
        this.route = route;
        this.parameters = parameters;
        definition = Fingerprint.of(route.toString()).toString();
        callerNames = OutputNames.of(route.rename());
        if (!route.select().isEmpty()) {
            fixed.add(QueryParser.selecting(route.select()));
        }
        route.orderby().ifPresent(text -> fixed.add(Map.entry("$orderby", text)));
        route.expand().ifPresent(text -> fixed.add(Map.entry("$expand", text)));
        filter = route.filter().map(text -> Map.entry("$filter", text)).stream().toList();
        for (String name : parameters.keySet()) {
            // In quotes it would be plain text, and match nothing.
            if (route.filter().filter(text -> text.contains("{" + name + "}")).isPresent()) {
                throw new IllegalArgumentException(
                        "In `filter`, write {" + name + "} as @" + name + ", without quotes.");
            }
        }
        Set<String> used = new HashSet<>();
        QueryParser.parse(Stream.concat(fixed.stream(), filter.stream()).toList(), name -> {
            if (!parameters.containsKey(name)) {
                throw new IllegalArgumentException("@" + name + " is not in the route's path or `parameters`."
                        + Names.suggestion(name, parameters.keySet()));
            }
            used.add(name);
            return Literal.NULL;
        });
        parameters.forEach((name, parameter) -> {
            if (parameter.column().isPresent() || !used.contains(name)) {
                columns.put(name, parameter.column().orElse(name));
            }
        });
        if (Stream.concat(columns.values().stream(), parameters.keySet().stream())
                .anyMatch(name -> name.startsWith("$"))) {
            throw new IllegalArgumentException(
                    "A name that starts with $ is an option, and cannot be a parameter or its `column`.");
        }
    }

    @Override
    public RouteCall call(Arguments arguments, Access access) {
        for (Map.Entry<String, String> other : arguments.others()) {
            if (fixed.stream().anyMatch(option -> option.getKey().equalsIgnoreCase(other.getKey()))) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        "This route sets " + other.getKey() + " itself. Leave it out, or ask /api/"
                                + route.table().orElseThrow() + ".");
            }
        }
        return new RouteCall.OfTable(route, definition, query(arguments));
    }

    @Override
    public void check(Engine engine) {
        if (!columns.isEmpty()) {
            resultOf(QueryParser.parse(List.of(QueryParser.selecting(List.copyOf(columns.values())), NO_ROWS)), engine);
        }
        List<String> names =
                resultOf(query(new Arguments(Arguments.examples(parameters).values(), List.of(NO_ROWS))), engine);
        Renaming.require(route.rename(), names);
    }

    private Query query(Arguments arguments) {
        List<Map.Entry<String, String>> all = new ArrayList<>(fixed);
        columns.forEach((name, column) -> arguments.all(name).forEach(text -> {
            requireNonNull(parameters.get(name)).readAs().read(name, text);
            all.add(Map.entry(column, text));
        }));
        for (Map.Entry<String, String> other : arguments.others()) {
            String name = callerNames.original(other.getKey());
            requireUntested(name, other.getKey(), arguments);
            all.add(Map.entry(name, other.getValue()));
        }
        Aliases aliases = name -> {
            Route.Parameter parameter = parameters.get(name);
            return parameter == null ? null : arguments.only(name, parameter);
        };
        Query query = arguments.others().isEmpty() || route.rename().isEmpty()
                ? QueryParser.parse(all, aliases)
                : callerNames.resolve(QueryParser.parse(all, aliases), route);
        return filter.isEmpty() ? query : query.within(QueryParser.parse(filter, aliases));
    }

    /** Equalities on one column mean "any of", so a caller's would add rows to the route's. */
    private void requireUntested(String column, String written, Arguments arguments) {
        columns.forEach((name, tested) -> {
            if (tested.equalsIgnoreCase(column) && !arguments.all(name).isEmpty()) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        "This route's parameter " + Names.quote(name) + " already gives " + Names.quote(written)
                                + ". Leave it out, or narrow the rows with $filter.");
            }
        });
    }

    private List<String> resultOf(Query query, Engine engine) {
        Request request = new Request(route.table().orElseThrow(), query, () -> "", Access.ALL, true, true, _ -> false);
        Answer.Rows answer = (Answer.Rows) Threads.await(engine.answer(request, new Cancellation()));
        return answer.columns().stream().map(Plan.Output::name).toList();
    }
}
