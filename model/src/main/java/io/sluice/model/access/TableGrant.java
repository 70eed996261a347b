package io.sluice.model.access;

import io.sluice.model.SluiceException;
import io.sluice.model.query.Rule;
import java.util.List;
import java.util.Optional;

/**
 * What a role shows of a table.
 *
 * @param include empty for every column
 * @param rows a {@link Rule}
 */
public record TableGrant(List<String> include, List<String> exclude, Optional<String> rows) {
    public static final TableGrant WHOLE = new TableGrant(List.of(), List.of(), Optional.empty());

    /** Throws an {@link IllegalArgumentException} for a rule that is wrong on its face. */
    public TableGrant {
        include = List.copyOf(include);
        exclude = List.copyOf(exclude);
        try {
            var _ = rows.map(Rule::new);
        } catch (SluiceException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
