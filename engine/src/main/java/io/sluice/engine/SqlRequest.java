package io.sluice.engine;

import io.sluice.model.bind.Access;
import io.sluice.model.plan.Scalar;
import java.util.Map;

/**
 * One SELECT over the tables and views, as a door hands it over.
 *
 * @param parameters by name, without the dollar sign; those written {@code ?} are named 1, 2 and so on
 */
public record SqlRequest(String sql, Map<String, Scalar.Constant> parameters, Access access) {}
