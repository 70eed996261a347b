package io.sluice.engine.access;

import io.sluice.lake.catalog.Catalog;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Policy;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A table's name in a request, with the {@link Access#spellings} that decide what it stands for. */
public record Wanted(String name, List<String> spellings) {
    /** A table's own name, and the spellings that lead to it. */
    public record Found(String table, Set<String> spellings) {
        public Optional<Policy> policy(Access access) {
            return access.table(table, spellings);
        }
    }

    public static Wanted by(Access access, String name) {
        return new Wanted(name, access.spellings(name));
    }

    /** Whether it stands for whatever the catalog takes the name for. */
    public boolean isPlain() {
        return spellings.size() == 1 && spellings.getFirst().equals(name);
    }

    /** Matches as the catalog does, but among the tables that the spellings lead to. Blocks, and loads no table. */
    public Found find(Catalog catalog, Duration maxAge) {
        if (isPlain()) {
            return new Found(catalog.resolve(name, maxAge), Set.of(name));
        }
        Map<String, Set<String>> tables = tables(catalog, maxAge);
        return Stream.<Predicate<String>>of(
                        name::equals,
                        name::equalsIgnoreCase,
                        table -> Names.withoutDefaultSchema(table).equalsIgnoreCase(name))
                .map(test -> tables.entrySet().stream()
                        .filter(table -> test.test(table.getKey()))
                        .map(table -> new Found(table.getKey(), table.getValue()))
                        .toList())
                .filter(matches -> !matches.isEmpty())
                .findFirst()
                .filter(matches -> matches.size() == 1)
                .map(List::getFirst)
                .orElseThrow(() -> Catalog.notFound(name, List.of()));
    }

    /** The policy for a table that the catalog has named. Blocks only if a role spells it otherwise. */
    public static Optional<Policy> policyOf(String table, Access access, Catalog catalog) {
        Wanted wanted = by(access, table);
        try {
            return access.table(
                    table,
                    wanted.isPlain()
                            ? Set.of(table)
                            : wanted.tables(catalog, catalog.defaultFreshness(table))
                                    .getOrDefault(table, Set.of()));
        } catch (SluiceException _) {
            return Optional.empty(); // its store is down, so what the spellings lead to is not known
        }
    }

    /** The failure for a table that is hidden or not there. It suggests only what the caller has. Blocks. */
    public static SluiceException notFound(String name, Access access, Catalog catalog, Collection<String> views) {
        SluiceException failure = Catalog.notFound(
                name,
                Stream.concat(
                                catalog.knownNames().stream()
                                        .filter(table -> !table.equals(name)
                                                && policyOf(table, access, catalog)
                                                        .isPresent()),
                                views.stream().filter(access::hasView).sorted())
                        .toList());
        return access.missingClaims().isEmpty()
                ? failure
                : new SluiceException(
                        failure.code(),
                        failure.getMessage() + " Your roles grant more to a token with a usable value for "
                                + String.join(
                                        " and ",
                                        access.missingClaims().stream()
                                                .map("@claims."::concat)
                                                .toList()) + ".");
    }

    private Map<String, Set<String>> tables(Catalog catalog, Duration maxAge) {
        Map<String, Set<String>> tables = new HashMap<>();
        for (String spelling : spellings) {
            try {
                tables.computeIfAbsent(catalog.resolve(spelling, maxAge), _ -> new HashSet<>())
                        .add(spelling);
            } catch (SluiceException e) {
                if (e.code() != ErrorCode.TABLE_NOT_FOUND) {
                    throw e;
                }
            }
        }
        return tables;
    }
}
