package io.sluice.server.route;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/** A route's names for the columns of a result. */
public final class Renaming {
    private Renaming() {}

    /** A column is matched exactly, or else ignoring case. Throws if two would get one name. */
    public static List<String> apply(Map<String, String> rename, List<String> columns) {
        if (rename.isEmpty()) {
            return columns;
        }
        List<String> names = new ArrayList<>(columns);
        rename.forEach((from, to) -> find(from, columns).ifPresent(place -> names.set(place, to)));
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw new SluiceException(
                        ErrorCode.TABLE_UNREADABLE,
                        "The route's `rename` gives two columns the name " + Names.quote(name)
                                + ". Rename the other too, or leave it out of `select`.");
            }
        }
        return names;
    }

    /** Throws unless every name is one of the columns'. */
    static void require(Map<String, String> rename, List<String> columns) {
        for (String from : rename.keySet()) {
            if (find(from, columns).isEmpty()) {
                throw new SluiceException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "`rename` has " + Names.quote(from) + ", which the route's result does not."
                                + Names.suggestion(from, columns));
            }
        }
        apply(rename, columns);
    }

    private static OptionalInt find(String name, List<String> columns) {
        return columns.contains(name)
                ? OptionalInt.of(columns.indexOf(name))
                : IntStream.range(0, columns.size())
                        .filter(i -> columns.get(i).equalsIgnoreCase(name))
                        .findFirst();
    }
}
