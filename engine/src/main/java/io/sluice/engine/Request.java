package io.sluice.engine;

import io.sluice.model.Fingerprint;
import io.sluice.model.bind.Access;
import io.sluice.model.query.Query;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A query on a table, as a door hands it over.
 *
 * @param spelling the query as text, less what may change from page to page; cursors are bound to it
 * @param nestedAsJson whether a nested value may come as its JSON text, with exact numbers, as the index holds it
 * @param bypassCache whether no stored result may be used
 * @param clientHas whether the client already holds this query's answer in a {@link Answer#state() state}
 */
public record Request(
        String table,
        Query query,
        Supplier<String> spelling,
        Access access,
        boolean nestedAsJson,
        boolean bypassCache,
        Predicate<Fingerprint> clientHas) {}
