package io.sluice.cli.config;

import io.sluice.model.access.TableGrant;
import java.util.List;
import java.util.Optional;

/** A {@code rows} that is not wrong on its face. */
public record RowRule(String text) {
    public RowRule {
        var _ = new TableGrant(List.of(), List.of(), Optional.of(text));
    }
}
