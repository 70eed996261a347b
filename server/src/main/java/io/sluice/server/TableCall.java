package io.sluice.server;

import io.sluice.engine.Request;
import io.sluice.model.query.Query;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What a door asks of a table.
 *
 * @param spelling as in {@link Request}
 * @param rename the name in the output, by the name of the result's column
 * @param envelope false if JSON is to be a bare array of every row
 * @param definition what else than the URL gives the call its meaning, such as a route
 */
record TableCall(
        String table,
        Query query,
        Supplier<String> spelling,
        Map<String, String> rename,
        boolean envelope,
        String definition) {}
