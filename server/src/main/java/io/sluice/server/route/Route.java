package io.sluice.server.route;

import io.sluice.engine.EngineSettings;
import io.sluice.model.access.Grants;
import io.sluice.model.access.Role;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A URL of an app's own, as it is configured. {@link Routes} checks it.
 *
 * @param path with each parameter as {@code {name}}
 * @param table a table or view; either this or {@code sql} is given
 * @param parameters those of the query string, and what more is to be said of those in the path
 * @param ignore names in the path or the query string that have no effect
 * @param select empty for every column
 * @param rename the name in the output, by column
 * @param envelope false for a bare array of every row
 * @param rights whose rights its SQL runs with
 */
public record Route(
        Optional<String> name,
        String path,
        Optional<String> table,
        Optional<String> sql,
        Map<String, Parameter> parameters,
        List<String> ignore,
        List<String> select,
        Map<String, String> rename,
        Optional<String> filter,
        Optional<String> orderby,
        Optional<String> expand,
        boolean envelope,
        EngineSettings.Rights rights) {
    /** Its maps are sorted, so that its text is the same in every process. */
    public Route {
        if (table.isPresent() == sql.isPresent()) {
            throw new IllegalArgumentException("A route has either `table` or `sql`.");
        }
        if (table.isPresent() && rights == EngineSettings.Rights.OWNER) {
            throw new IllegalArgumentException(
                    "A route over a table has its caller's rights. For the owner's, put it over a view with `rights: owner`.");
        }
        parameters = Collections.unmodifiableMap(new TreeMap<>(parameters));
        ignore = List.copyOf(ignore);
        select = List.copyOf(select);
        rename = Collections.unmodifiableMap(new TreeMap<>(rename));
    }

    /** Whether it exists for a caller. Over a table, that goes by the name alone, and the engine sees to the rest. */
    boolean isGranted(Grants grants) {
        return table.map(over -> !grants.access().spellings(over).isEmpty()
                        || grants.access().hasView(over))
                .orElseGet(() -> grants.hasRoute(name.orElse(Role.EVERY)));
    }

    boolean ignores(String parameter) {
        return ignore.stream().anyMatch(parameter::equalsIgnoreCase);
    }

    /**
     * A value that the caller gives.
     *
     * @param type without one, the value is read in the type of what it is compared with
     * @param column which a table route compares it with, if that has another name
     * @param required whether leaving it out is an error; by default, if it has no {@code fallback}
     */
    public record Parameter(
            Optional<ParameterType> type,
            Optional<String> column,
            Optional<String> fallback,
            Optional<Boolean> required) {
        static final Parameter PLAIN =
                new Parameter(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

        public Parameter {
            if (fallback.isPresent() && required.orElse(false)) {
                throw new IllegalArgumentException("A required parameter has no default. Leave out one of the two.");
            }
        }

        boolean isRequired() {
            return required.orElse(fallback.isEmpty());
        }

        /** Text is read in the type of what it is compared with. */
        ParameterType readAs() {
            return type.orElse(ParameterType.STRING);
        }
    }
}
