package io.sluice.model.bind;

import io.sluice.model.query.Expression;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How the paths start that lead to the columns of one row: with nothing for the request's own, and else with relations
 * or with the variable of an {@code any} or {@code all}.
 */
record Origin(List<String> segments, boolean isVariable) {
    static final Origin ROW = new Origin(List.of(), false);

    static Origin variable(String name) {
        return new Origin(List.of(name), true);
    }

    Origin through(String relation) {
        return new Origin(Stream.concat(segments.stream(), Stream.of(relation)).toList(), isVariable);
    }

    /** The rest of a path; empty if it leads elsewhere. */
    List<String> rest(Expression.Name path) {
        if (segments.isEmpty()) {
            return path.segments();
        }
        List<String> written = path.segments();
        boolean starts = written.size() > segments.size()
                && IntStream.range(0, segments.size())
                        .allMatch(i -> written.get(i).equalsIgnoreCase(segments.get(i)))
                && (!isVariable || (!path.fromRow() && written.getFirst().equals(segments.getFirst())));
        return starts ? written.subList(segments.size(), written.size()) : List.of();
    }
}
