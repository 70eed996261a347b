package io.sluice.server.auth;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which bearer tokens are accepted, and how they come by roles.
 *
 * @param roleClaims the claims whose values are names of roles
 * @param roleMapping roles by claim and value
 */
public record Oidc(
        Issuer issuer,
        Set<String> audiences,
        List<String> roleClaims,
        Map<String, Map<String, Set<String>>> roleMapping) {
    /** These hold a list as one text, with spaces between its items. */
    private static final Set<String> SCOPE_CLAIMS = Set.of("scp", "scope");

    Set<String> rolesOf(Map<String, Object> claims) {
        Set<String> roles = new HashSet<>();
        roleClaims.forEach(name -> values(claims, name).forEach(roles::add));
        roleMapping.forEach((name, byValue) ->
                values(claims, name).forEach(value -> roles.addAll(byValue.getOrDefault(value, Set.of()))));
        return roles;
    }

    private static Stream<String> values(Map<String, Object> claims, String name) {
        return switch (find(claims, name)) {
            case String text -> SCOPE_CLAIMS.contains(name) ? Stream.of(text.split(" ")) : Stream.of(text);
            case List<?> items ->
                items.stream().filter(String.class::isInstance).map(String.class::cast);
            case null, default -> Stream.empty();
        };
    }

    /** A dot leads into an object, unless a claim has that very name, as those named by URLs do. */
    private static @Nullable Object find(Map<?, ?> claims, String name) {
        int dot = name.indexOf('.');
        return dot >= 0 && !claims.containsKey(name) && claims.get(name.substring(0, dot)) instanceof Map<?, ?> inner
                ? find(inner, name.substring(dot + 1))
                : claims.get(name);
    }
}
