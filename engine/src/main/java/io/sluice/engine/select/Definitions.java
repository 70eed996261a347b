package io.sluice.engine.select;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.EngineSettings;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The views as they are configured, and all that can be said of them without a lake. Safe for concurrent use. */
public final class Definitions {
    private final SqlParser parser;
    private final NavigableMap<String, EngineSettings.View> views = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Statement> sound = new ConcurrentHashMap<>();

    public Definitions(SqlParser parser, Map<String, EngineSettings.View> views) {
        this.parser = parser;
        this.views.putAll(views);
    }

    /** The own name of the view that a name may stand for. Never blocks. */
    public Optional<String> named(String name) {
        return views.containsKey(name) ? Optional.of(views.floorKey(name)) : Optional.empty();
    }

    /** A view's SELECT. Throws a {@link SluiceException} if that is refused, has parameters or leads back to the view. */
    public Statement statement(String view) {
        Statement known = sound.get(view);
        if (known != null) {
            return known;
        }
        Statement statement = parser.parse(of(view).sql());
        if (!statement.parameters().isEmpty()) {
            throw AllowList.refusal("A view takes no parameters. Make it a route.");
        }
        refuseCycle(new ArrayList<>(List.of(view)), statement, new HashSet<>());
        sound.put(view, statement);
        return statement;
    }

    /** Sorted. */
    List<String> names() {
        return List.copyOf(views.keySet());
    }

    EngineSettings.View of(String view) {
        return requireNonNull(views.get(view));
    }

    /** What is wrong with a view's SQL is no fault of the request's. */
    static SluiceException broken(String view, SluiceException cause) {
        return switch (cause.code()) {
            case INVALID_QUERY, UNKNOWN_COLUMN, LIMIT_EXCEEDED, TABLE_NOT_FOUND, TABLE_UNREADABLE ->
                new SluiceException(
                        ErrorCode.TABLE_UNREADABLE,
                        "View " + Names.quote(view) + " cannot be read. " + cause.getMessage(),
                        cause);
            default -> cause;
        };
    }

    private void refuseCycle(List<String> path, Statement last, Set<String> seen) {
        for (String view :
                last.tables().stream().flatMap(name -> named(name).stream()).toList()) {
            path.add(view);
            if (view.equals(path.getFirst())) {
                throw AllowList.refusal("It reads itself, in the cycle " + String.join(" -> ", path)
                        + ". Take a view out of the cycle, or rename one that is named like a table.");
            }
            if (seen.add(view)) {
                parsed(view).ifPresent(next -> refuseCycle(path, next, seen));
            }
            path.removeLast();
        }
    }

    private Optional<Statement> parsed(String view) {
        try {
            return Optional.of(parser.parse(of(view).sql()));
        } catch (SluiceException _) {
            return Optional.empty(); // that is the other view's fault, and is told of it
        }
    }
}
