package io.sluice.cli;

import io.sluice.cli.config.Config;
import io.sluice.cli.config.RouteEntry;
import io.sluice.engine.EngineSettings.Rights;
import io.sluice.model.access.Grants;
import io.sluice.model.access.Role;
import io.sluice.server.route.Route;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A view or route with {@code rights: owner} lends a right by its SQL, so an edit of it can take the right away. */
final class Lending {
    private Lending() {}

    /** Whose loans an edit may have narrowed. Any of them may read any view, so an edit of one counts for all. */
    static Predicate<Grants> changed(Config before, Config after) {
        boolean viewsKept = after.views().entrySet().containsAll(before.views().entrySet());
        List<String> views = Settings.views(before).entrySet().stream()
                .filter(view -> !viewsKept && view.getValue().rights() == Rights.OWNER)
                .map(Map.Entry::getKey)
                .toList();
        List<String> routes = before.routes().stream()
                .filter(route -> !viewsKept || !after.routes().contains(route))
                .map(RouteEntry::toRoute)
                .filter(route -> route.rights() == Rights.OWNER)
                .map(Route::name)
                .map(name -> name.orElse(Role.EVERY))
                .toList();
        return grants -> !grants.access().seesAll()
                && (views.stream().anyMatch(grants.access()::hasView)
                        || routes.stream().anyMatch(grants::hasRoute));
    }
}
