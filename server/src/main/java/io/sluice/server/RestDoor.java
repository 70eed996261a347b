package io.sluice.server;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.query.QueryParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** {@code /api/TABLE}, optionally followed by {@code /COLUMN/VALUE} pairs. */
final class RestDoor {
    /** Options that a client may change from one page to the next. */
    private static final Set<String> PER_PAGE = Set.of(Links.AFTER, "$first", "$count", "$format");

    private final Responder responder;

    RestDoor(Responder responder) {
        this.responder = responder;
    }

    CompletableFuture<Reply> get(Call call, Target target) {
        List<Map.Entry<String, String>> parameters = parameters(target);
        TableCall asked = new TableCall(
                target.segments().get(1),
                QueryParser.parse(parameters),
                () -> spelling(parameters),
                Map.of(),
                true,
                "");
        return responder.table(call, target, asked);
    }

    private static List<Map.Entry<String, String>> parameters(Target target) {
        List<String> path = target.segments();
        if (path.size() == 2) {
            return target.parameters();
        }
        List<Map.Entry<String, String>> parameters = new ArrayList<>(target.parameters());
        for (int i = 2; i < path.size(); i += 2) {
            if (path.get(i).startsWith("$")) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        Names.quote(path.get(i))
                                + " is not a column. Options go after the question mark, as in ?$count=true.");
            }
            if (i + 1 == path.size()) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        Names.quote(path.get(i))
                                + " has no value. After the table, a path has pairs: /api/TABLE/COLUMN/VALUE."
                                + (i == 2 ? " A table in a subfolder is named FOLDER.TABLE." : ""));
            }
            parameters.add(Map.entry(path.get(i), path.get(i + 1)));
        }
        return parameters;
    }

    /** What a cursor is bound to. */
    static String spelling(List<Map.Entry<String, String>> parameters) {
        return parameters.stream()
                .filter(parameter -> !PER_PAGE.contains(parameter.getKey().toLowerCase(Locale.ROOT)))
                .map(parameter -> parameter.getKey().length() + ":" + parameter.getKey()
                        + parameter.getValue().length() + ":" + parameter.getValue())
                .sorted()
                .collect(Collectors.joining());
    }
}
