package io.sluice.model.access;

import io.sluice.model.query.Claim;
import io.sluice.model.query.Literal;
import io.sluice.model.query.Literals;
import io.sluice.model.query.QueryLimits;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A caller's claims as the literals of rules. For one thread. */
final class Claims {
    private final Map<String, Object> json;
    private final Map<Claim, Optional<List<Literal>>> read = new LinkedHashMap<>();

    Claims(Map<String, Object> json) {
        this.json = json;
    }

    /** Empty if the claim is missing, or any value of it is one that no rule can use. */
    Optional<List<Literal>> values(Claim claim) {
        return read.computeIfAbsent(claim, this::read);
    }

    /** The names of those that were asked for in vain. */
    List<String> missing() {
        return read.keySet().stream()
                .filter(claim -> values(claim).isEmpty())
                .map(Claim::toString)
                .distinct()
                .sorted()
                .toList();
    }

    private Optional<List<Literal>> read(Claim claim) {
        Object value = json;
        for (String name : claim.path()) {
            value = value instanceof Map<?, ?> members ? members.get(name) : null;
        }
        // Some issuers write a list of one as its only value.
        Collection<?> all =
                claim.isList() && value instanceof Collection<?> list ? list : Collections.singletonList(value);
        List<Literal> literals =
                all.stream().flatMap(each -> literal(each).stream()).toList();
        return literals.size() < all.size() || all.size() > QueryLimits.MAX_LIST_LENGTH
                ? Optional.empty()
                // Callers whose lists differ only in order share their caches.
                : Optional.of(literals.stream()
                        .distinct()
                        .sorted(Comparator.comparing(Literal::toString))
                        .toList());
    }

    private static Optional<Literal> literal(@Nullable Object value) {
        return Optional.ofNullable(
                switch (value) {
                    // Against a number, 'null' would be read as null. And every text starts with ''.
                    case String text when !text.isEmpty() && !text.equalsIgnoreCase("null") -> new Literal.Text(text);
                    case Boolean flag -> new Literal.Bool(flag);
                    case Number number when Double.isFinite(number.doubleValue()) -> Literals.parse(number.toString());
                    case null, default -> null;
                });
    }
}
