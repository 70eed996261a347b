package io.sluice.model.bind;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What one caller may see of the whole lake. No method blocks. */
public interface Access {
    Access ALL = new FullAccess();

    /** The same for two callers only if they see the same; caches, ETags and cursors are keyed on it. */
    String identity();

    /** Whether no table, view, column or row is hidden, so that an error may name any. */
    boolean seesAll();

    /**
     * The names to look for in the lake when a request names a table: those under which the caller is granted any table
     * that it could mean. With none, the lake need not be asked.
     */
    List<String> spellings(String name);

    /**
     * Empty if, to this caller, there is no such table.
     *
     * @param name the table's own
     * @param spellings those of its {@link #spellings} that lead to it, and not to a namesake
     */
    Optional<Policy> table(String name, Set<String> spellings);

    /** Whether the caller may read a view. What its SQL reaches is a matter of its {@code rights}. */
    boolean hasView(String name);

    /** The claims that the caller lacks, or has in a form that no rule can use, and so lost tables by. */
    List<String> missingClaims();
}
