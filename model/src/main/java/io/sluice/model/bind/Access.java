package io.sluice.model.bind;

import java.util.Optional;

/** What one caller may see of the whole lake. Tables and views go by their own names, however a request spelt them. */
public interface Access {
    Access ALL = uniform(Policy.ALLOW_ALL);

    /** The same for two callers only if they see the same; caches and cursors are keyed on it. */
    String identity();

    /** Empty if, to this caller, there is no such table. */
    Optional<Policy> table(String name);

    /** Whether the caller may read a view. What its SQL reaches is a matter of its {@code rights}. */
    boolean hasView(String name);

    /** Every view, and every table under one policy. */
    static Access uniform(Policy policy) {
        Optional<Policy> granted = Optional.of(policy);
        return new Access() {
            @Override
            public String identity() {
                return policy.identity();
            }

            @Override
            public Optional<Policy> table(String name) {
                return granted;
            }

            @Override
            public boolean hasView(String name) {
                return true;
            }
        };
    }
}
