package io.sluice.model.bind;

import io.sluice.model.plan.Condition;
import io.sluice.model.plan.ValueSet;
import java.util.Optional;
import java.util.function.Predicate;

/** The relations of one table, as one request sees them. A test that follows one becomes a test of this table's keys. */
public interface Relations {
    Relations NONE = unfollowed(name -> false);

    /** Matches a name exactly, or else ignoring case. */
    boolean has(String name);

    /** Empty if relations are not being followed. */
    Optional<Link> follow(String name);

    /** Relations whose every test is taken to pass, for a filter that need only keep all the rows that truly do. */
    static Relations unfollowed(Predicate<String> names) {
        return new Relations() {
            @Override
            public boolean has(String name) {
                return names.test(name);
            }

            @Override
            public Optional<Link> follow(String name) {
                return Optional.empty();
            }
        };
    }

    /** A relation, with the table that it leads to. */
    interface Link {
        boolean toMany();

        Binder target();

        /** The target's own relations. */
        Relations onward();

        /** The rows for which the number of related rows that pass a test is one of {@code counts}. */
        Condition where(Condition passing, ValueSet counts);
    }
}
