package io.sluice.engine;

import io.sluice.model.bind.Access;
import io.sluice.model.plan.Scalar;
import java.util.Map;
import java.util.Optional;

/**
 * One SELECT over the tables and views, as a door hands it over.
 *
 * @param parameters by name, without the dollar sign; those written {@code ?} are named 1, 2 and so on
 * @param access the caller's, whoever's rights the SQL runs with
 * @param route whose rights it runs with, if it is a route's SQL and so not known to the caller
 */
public record SqlRequest(
        String sql, Map<String, Scalar.Constant> parameters, Access access, Optional<EngineSettings.Rights> route) {

    /** The caller's own SQL. */
    public SqlRequest(String sql, Map<String, Scalar.Constant> parameters, Access access) {
        this(sql, parameters, access, Optional.empty());
    }

    /** Whether it may read what the caller may not. */
    public boolean isPrivileged() {
        return route.equals(Optional.of(EngineSettings.Rights.OWNER)) && !access.seesAll();
    }
}
