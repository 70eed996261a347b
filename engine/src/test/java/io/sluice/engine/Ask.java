package io.sluice.engine;

import io.sluice.model.bind.Access;
import io.sluice.model.query.QueryParser;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A request as a client words it. Unless it is {@link #cached()}, it bypasses the result cache. */
record Ask(String table, List<Map.Entry<String, String>> parameters, Access access, boolean bypassCache) {
    /** The name of the table in tests that have only one. */
    static final String TABLE = "t";

    static Ask of(List<Map.Entry<String, String>> parameters) {
        return new Ask(TABLE, parameters, Access.ALL, true);
    }

    /** From a query string that is not encoded. */
    static Ask of(String query) {
        return of(Stream.of(query.split("&"))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .map(pair -> Map.entry(pair[0], pair[1]))
                .toList());
    }

    Ask with(String name, Object value) {
        List<Map.Entry<String, String>> changed = Stream.concat(
                        parameters.stream().filter(other -> !other.getKey().equals(name)),
                        Stream.of(Map.entry(name, value.toString())))
                .toList();
        return new Ask(table, changed, access, bypassCache);
    }

    Ask after(Reply page) {
        return with("$after", page.cursor().orElseThrow());
    }

    Ask on(String other) {
        return new Ask(other, parameters, access, bypassCache);
    }

    Ask as(Access other) {
        return new Ask(table, parameters, other, bypassCache);
    }

    Ask cached() {
        return new Ask(table, parameters, access, false);
    }

    Request request() {
        return new Request(
                table,
                QueryParser.parse(parameters),
                () -> parameters.stream()
                        .filter(parameter -> !List.of("$after", "$first").contains(parameter.getKey()))
                        .toList()
                        .toString(),
                access,
                true,
                bypassCache,
                snapshot -> false);
    }
}
