package io.sluice.cli.config;

import static java.util.stream.Collectors.toUnmodifiableMap;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.sluice.server.auth.ApiKey;
import io.sluice.server.auth.Issuer;
import io.sluice.server.auth.Oidc;
import io.sluice.server.auth.SignIn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** How callers prove who they are. */
public sealed interface Auth {
    /** They need not. */
    enum Open implements Auth {
        NONE
    }

    /** See {@link SignIn.Ways}. */
    @Keys.AnyOf({"keys", "oidc", "anonymous"})
    record Ways(List<Key> keys, Optional<Provider> oidc, Optional<OneOrMore<RoleName>> anonymous) implements Auth {
        public SignIn.Ways toWays() {
            return new SignIn.Ways(
                    keys.stream().map(Key::toApiKey).toList(),
                    oidc.map(Provider::toOidc),
                    anonymous.map(Auth::names).orElse(Set.of()));
        }
    }

    /** See {@link ApiKey}. */
    @Keys.OneOf({"role", "roles"})
    record Key(
            String name,
            ApiKey.Secret secret,
            Optional<RoleName> role,
            Optional<OneOrMore<RoleName>> roles,
            Map<String, OneOrMore<String>> claims) {
        /** Without a colon, no key has the name of a token's caller. */
        private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N} ._@-]{1,64}");

        public Key {
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException("a key's name takes up to 64 letters, digits, spaces and . _ @ -");
            }
        }

        ApiKey toApiKey() {
            Map<String, Object> fixed = new HashMap<>();
            claims.forEach((claim, given) ->
                    fixed.put(claim, given.values().size() == 1 ? given.values().getFirst() : given.values()));
            return new ApiKey(
                    name,
                    secret,
                    roles.map(Auth::names)
                            .orElseGet(() -> Set.of(role.orElseThrow().text())),
                    Map.copyOf(fixed));
        }
    }

    /** See {@link Oidc}. */
    record Provider(
            Issuer issuer,
            OneOrMore<String> audience,
            Optional<List<String>> roleClaims,
            Map<String, Map<String, OneOrMore<RoleName>>> roleMapping) {
        Oidc toOidc() {
            Map<String, Map<String, Set<String>>> mapping = new HashMap<>();
            roleMapping.forEach((claim, byValue) -> mapping.put(
                    claim,
                    byValue.entrySet().stream()
                            .collect(toUnmodifiableMap(Map.Entry::getKey, pair -> names(pair.getValue())))));
            return new Oidc(
                    issuer, Set.copyOf(audience.values()), roleClaims.orElse(List.of("roles")), Map.copyOf(mapping));
        }
    }

    private static Set<String> names(OneOrMore<RoleName> roles) {
        return roles.values().stream().map(RoleName::text).collect(toUnmodifiableSet());
    }
}
