package io.sluice.model.query;

import org.jspecify.annotations.Nullable;

/** The values that {@code @name} stands for in a query. A value is never read as part of the query's text. */
@FunctionalInterface
public interface Aliases {
    Aliases NONE = name -> null;

    @Nullable
    Literal valueOf(String name);
}
