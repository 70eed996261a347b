package io.sluice.model.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that {@code @name} stands for in a query. A value is never read as part of the query's text. */
@FunctionalInterface
public interface Aliases {
    Aliases NONE = name -> null;

    @Nullable
    Literal valueOf(String name);

    /** The values of {@code @claims.NAME}: exactly one unless it is a list. Null where a text may use no claims. */
    default @Nullable List<Literal> valuesOf(Claim claim) {
        return null;
    }
}
