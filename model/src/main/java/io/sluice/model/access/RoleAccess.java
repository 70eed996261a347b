package io.sluice.model.access;

import io.sluice.model.Fingerprint;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Permit;
import io.sluice.model.bind.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** What some roles show one caller. Its identity holds no role's name, and only the claims that rules use. */
final class RoleAccess implements Access {
    private final List<RoleTables.Held> roles;
    private final Set<String> views = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> missingClaims;
    private final String identity;
    private final boolean seesAll;

    RoleAccess(List<RoleTables.Held> roles, List<String> views, List<String> missingClaims) {
        SortedMap<String, RoleTables.Held> byIdentity = new TreeMap<>();
        roles.forEach(role -> byIdentity.put(role.identity(), role));
        this.roles = List.copyOf(byIdentity.values());
        this.views.addAll(views);
        this.missingClaims = missingClaims;
        identity = Fingerprint.of(byIdentity.keySet())
                .with(this.views.toArray(String[]::new))
                .toString();
        seesAll = views.contains(Role.EVERY) && roles.stream().anyMatch(RoleTables.Held::showsAll);
    }

    boolean covers(RoleAccess other) {
        return other.views.stream().allMatch(this::hasView)
                && other.roles.stream()
                        .allMatch(old -> old.isEmpty() || roles.stream().anyMatch(role -> role.covers(old)));
    }

    @Override
    public String identity() {
        return identity;
    }

    @Override
    public boolean seesAll() {
        return seesAll;
    }

    @Override
    public List<String> spellings(String name) {
        List<String> spellings = new ArrayList<>(1);
        for (RoleTables.Held role : roles) {
            role.spellings(name, spelling -> {
                if (!spellings.contains(spelling)) {
                    spellings.add(spelling);
                }
            });
        }
        return spellings;
    }

    @Override
    public Optional<Policy> table(String name, Set<String> spellings) {
        List<Permit> permits = new ArrayList<>(1);
        for (RoleTables.Held role : roles) {
            role.permit(name, spellings).ifPresent(permits::add);
        }
        return permits.isEmpty() ? Optional.empty() : Optional.of(new Policy(permits));
    }

    @Override
    public boolean hasView(String name) {
        return views.contains(name) || views.contains(Role.EVERY);
    }

    @Override
    public List<String> missingClaims() {
        return missingClaims;
    }
}
