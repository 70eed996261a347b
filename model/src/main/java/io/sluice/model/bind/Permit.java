package io.sluice.model.bind;

import io.sluice.model.query.Claim;
import io.sluice.model.query.Literal;
import io.sluice.model.query.Rule;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one role shows one caller of a table.
 *
 * @param identity the same for two only if they show the same
 * @param include empty for every column
 * @param claims a value for each claim of {@code rows}
 * @param history whether it also holds for older versions
 */
public record Permit(
        String identity,
        List<String> include,
        List<String> exclude,
        Optional<Rule> rows,
        Map<Claim, List<Literal>> claims,
        boolean history) {

    public boolean showsAll() {
        return include.isEmpty() && exclude.isEmpty() && rows.isEmpty();
    }

    /** Whether it is sure to show all that another does. */
    public boolean covers(Permit other) {
        return (history || !other.history)
                && (include.isEmpty() || (!other.include.isEmpty() && include.containsAll(other.include)))
                && other.exclude.containsAll(exclude)
                && (rows.isEmpty() || (rows.equals(other.rows) && claims.equals(other.claims)));
    }
}
