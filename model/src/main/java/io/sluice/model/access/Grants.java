package io.sluice.model.access;

import io.sluice.model.bind.Access;
import java.util.Set;

/** All that one caller may do. */
public final class Grants {
    public static final Grants ALL = new Grants(Access.ALL, Set.of(Role.EVERY), true, true, false);

    private final Access access;
    private final Set<String> routes;
    private final boolean sql;
    private final boolean metrics;
    private final boolean empty;

    Grants(Access access, Set<String> routes, boolean sql, boolean metrics, boolean empty) {
        this.access = access;
        this.routes = routes;
        this.sql = sql;
        this.metrics = metrics;
        this.empty = empty;
    }

    public Access access() {
        return access;
    }

    /** Whether the caller may send SQL of its own. */
    public boolean sql() {
        return sql;
    }

    public boolean metrics() {
        return metrics;
    }

    /** For a route over SQL. One without a name comes only with {@link Role#EVERY}. */
    public boolean hasRoute(String name) {
        return routes.contains(name) || routes.contains(Role.EVERY);
    }

    /** Whether nothing that earlier grants gave has been taken away. A rule that was reworded counts as taken away. */
    public boolean covers(Grants earlier) {
        return (sql || !earlier.sql)
                && (metrics || !earlier.metrics)
                && earlier.routes.stream().allMatch(this::hasRoute)
                && (!(access instanceof RoleAccess now)
                        || (earlier.access instanceof RoleAccess old && now.covers(old)));
    }

    /** Whether the caller has no role that lists anything. */
    public boolean isEmpty() {
        return empty;
    }
}
