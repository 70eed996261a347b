package io.sluice.model.bind;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a caller may see of one table: a permit from each of its roles that grants the table. */
public record Policy(List<Permit> permits) {
    public static final Policy ALLOW_ALL =
            new Policy(List.of(new Permit("all", List.of(), List.of(), Optional.empty(), Map.of(), true)));

    /** The same for two policies only if they show the same. */
    public String identity() {
        return permits.size() == 1
                ? permits.getFirst().identity()
                : permits.stream().map(Permit::identity).collect(Collectors.joining("+"));
    }

    public boolean showsAll() {
        for (Permit permit : permits) {
            if (permit.showsAll()) {
                return true;
            }
        }
        return false;
    }

    /** What the caller may see of older versions; empty if nothing. */
    public Optional<Policy> inHistory() {
        List<Permit> kept = permits.stream().filter(Permit::history).toList();
        return kept.isEmpty() ? Optional.empty() : Optional.of(new Policy(kept));
    }
}
