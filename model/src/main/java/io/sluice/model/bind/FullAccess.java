package io.sluice.model.bind;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Every table and view, whole and in every version. */
final class FullAccess implements Access {
    @Override
    public String identity() {
        return "all";
    }

    @Override
    public boolean seesAll() {
        return true;
    }

    @Override
    public List<String> spellings(String name) {
        return List.of(name);
    }

    @Override
    public Optional<Policy> table(String name, Set<String> spellings) {
        return Optional.of(Policy.ALLOW_ALL);
    }

    @Override
    public boolean hasView(String name) {
        return true;
    }

    @Override
    public List<String> missingClaims() {
        return List.of();
    }
}
