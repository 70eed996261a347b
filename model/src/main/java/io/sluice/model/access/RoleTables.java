package io.sluice.model.access;

import io.sluice.model.Fingerprint;
import io.sluice.model.Names;
import io.sluice.model.bind.Permit;
import io.sluice.model.query.Claim;
import io.sluice.model.query.Literal;
import io.sluice.model.query.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one role. One entry counts for each table: its name if that is listed, and else the longest pattern that
 * fits. So an entry that grants nothing never gives way to a wider one.
 */
final class RoleTables {
    /** A key of {@link Role#tables}, less a pattern's star, and the place of its permit. */
    private record Entry(String name, int permit) {}

    private final Map<String, List<Entry>> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Entry> patterns = new ArrayList<>();
    /** The {@link #folder} of each key that hides a row or a column. */
    private final NavigableSet<String> narrowing = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** As yet without claims. */
    private final List<Permit> permits = new ArrayList<>();

    /** The place of each key's permit. */
    private final Map<String, Integer> byKey = new HashMap<>();

    private final Fingerprint identity;

    RoleTables(Role role) {
        Map<TableGrant, Integer> places = new HashMap<>();
        List<String> parts = new ArrayList<>();
        role.tables().forEach((name, grant) -> {
            int place = places.computeIfAbsent(grant, _ -> {
                permits.add(permit(grant, role.history()));
                return permits.size() - 1;
            });
            if (Role.isPattern(name)) {
                patterns.add(new Entry(name.substring(0, name.length() - 1), place));
            } else {
                named.computeIfAbsent(Names.withoutDefaultSchema(name), _ -> new ArrayList<>(1))
                        .add(new Entry(name, place));
            }
            if (!permits.get(place).showsAll()) {
                narrowing.add(folder(name));
            }
            byKey.put(name, place);
            parts.addAll(List.of(name, permits.get(place).identity()));
        });
        patterns.sort(Comparator.comparingInt(pattern -> -pattern.name().length()));
        identity = Fingerprint.of(parts);
    }

    Held heldWith(Claims claims) {
        return new Held(permits.stream().map(permit -> with(permit, claims)).toList());
    }

    /** The role's tables, for one caller. */
    final class Held {
        private final List<Optional<Permit>> granted;

        private Held(List<Optional<Permit>> granted) {
            this.granted = granted;
        }

        String identity() {
            return identity.with(granted.stream()
                            .map(permit -> permit.map(Permit::identity).orElse(""))
                            .toArray(String[]::new))
                    .toString();
        }

        boolean isEmpty() {
            return granted.stream().allMatch(Optional::isEmpty);
        }

        boolean showsAll() {
            return patterns.stream().anyMatch(pattern -> pattern.name().isEmpty())
                    && permits.stream().allMatch(Permit::showsAll);
        }

        /** Whether it is sure to show all that another does. */
        boolean covers(Held other) {
            // A name without its default schema may fall under a pattern that has one.
            Set<String> names = new HashSet<>();
            Stream.concat(keys().stream(), other.keys().stream()).forEach(key -> {
                names.add(key);
                spellings(key, names::add);
                other.spellings(key, names::add);
            });
            // Only the lake knows whether two spellings lead to one table, so the doubt goes against this role.
            return names.stream()
                    .allMatch(name -> other.under(name, other.keys())
                            .map(old -> under(name, Set.of())
                                    .filter(permit -> permit.covers(old))
                                    .isPresent())
                            .orElse(true));
        }

        private Set<String> keys() {
            return byKey.keySet();
        }

        /** The permit of a key or, if this role does not list it, that of a table with this name. */
        private Optional<Permit> under(String key, Set<String> spellings) {
            Integer place = byKey.get(key);
            return place != null ? granted.get(place) : permit(key, spellings);
        }

        /** See {@link Access#spellings}. */
        void spellings(String name, Consumer<String> found) {
            List<Entry> alike = named.get(Names.withoutDefaultSchema(name));
            for (Entry entry : alike != null ? alike : patterns) {
                if (granted.get(entry.permit()).isEmpty()) {
                    continue;
                }
                if (alike != null) {
                    found.accept(entry.name());
                } else if (startsWith(name, entry.name())) {
                    found.accept(name);
                } else {
                    String shorter = Names.withoutDefaultSchema(entry.name());
                    if (startsWith(name, shorter)) {
                        found.accept(entry.name() + name.substring(shorter.length()));
                    }
                }
            }
        }

        /** See {@link Access#table}. */
        Optional<Permit> permit(String table, Set<String> spellings) {
            List<Entry> alike = named.get(Names.withoutDefaultSchema(table));
            Entry entry = alike != null ? named(alike, table, spellings) : pattern(table);
            return entry == null ? Optional.empty() : granted.get(entry.permit());
        }
    }

    /** The entry with a table's own name, or else the only one that leads to it. */
    private static @Nullable Entry named(List<Entry> alike, String table, Set<String> spellings) {
        Entry found = null;
        int leading = 0;
        for (Entry entry : alike) {
            if (entry.name().equals(table)) {
                return entry;
            }
            if (spellings.contains(entry.name())) {
                found = entry;
                leading++;
            }
        }
        return leading == 1 ? found : null;
    }

    private @Nullable Entry pattern(String table) {
        for (Entry pattern : patterns) {
            if (startsWith(table, pattern.name())) {
                return mayBeNarrowed(table, pattern) ? null : pattern;
            }
        }
        return null;
    }

    /**
     * Whether a table may hold the files that a narrowing entry was written for. Plain files change their table's name
     * with their neighbours: {@code hr/pay.csv} is {@code hr} while it is alone, and {@code hr.pay} beside another.
     */
    private boolean mayBeNarrowed(String table, Entry pattern) {
        if (narrowing.isEmpty()) {
            return false;
        }
        String own = Names.withoutDefaultSchema(table) + ".";
        String inside = narrowing.ceiling(own);
        if (inside != null && startsWith(inside, own)) {
            return true;
        }
        int granted = Names.withoutDefaultSchema(pattern.name()).length();
        for (int dot = own.indexOf('.', granted); dot >= 0; dot = own.indexOf('.', dot + 1)) {
            if (narrowing.contains(own.substring(0, dot + 1))) {
                return true;
            }
        }
        return false;
    }

    /** What the names of the tables inside a table's or a pattern's folder start with. */
    private static String folder(String key) {
        return Role.isPattern(key)
                ? Names.withoutDefaultSchema(key.substring(0, key.length() - 1))
                : Names.withoutDefaultSchema(key) + ".";
    }

    private static boolean startsWith(String name, String start) {
        return name.regionMatches(true, 0, start, 0, start.length());
    }

    private static Permit permit(TableGrant grant, boolean history) {
        Fingerprint identity = Fingerprint.of(grant.include())
                .with(Fingerprint.of(grant.exclude()).toString(), grant.rows().orElse(""), Boolean.toString(history));
        return new Permit(
                identity.toString(),
                grant.include(),
                grant.exclude(),
                grant.rows().map(Rule::new),
                Map.of(),
                history);
    }

    /** Empty if a claim that it needs is missing. */
    private static Optional<Permit> with(Permit permit, Claims claims) {
        Set<Claim> needed = permit.rows().map(Rule::claims).orElse(Set.of());
        if (needed.isEmpty()) {
            return Optional.of(permit);
        }
        Map<Claim, List<Literal>> values = new LinkedHashMap<>();
        needed.forEach(claim -> claims.values(claim).ifPresent(literals -> values.put(claim, literals)));
        if (values.size() < needed.size()) {
            return Optional.empty();
        }
        Fingerprint identity = Fingerprint.of(permit.identity());
        for (List<Literal> literals : values.values()) {
            identity = identity.with(literals.stream().map(Literal::toString).toArray(String[]::new));
        }
        return Optional.of(new Permit(
                identity.toString(), permit.include(), permit.exclude(), permit.rows(), values, permit.history()));
    }
}
