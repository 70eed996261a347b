package io.sluice.server.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import io.sluice.model.access.Role;
import io.sluice.model.access.Roles;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Identifies callers by API key or bearer token. Wrong credentials are refused, never taken for none. */
public final class SignIn implements Authenticator {
    private static final AsciiString API_KEY = AsciiString.cached("x-api-key");
    private static final String BASIC = "Basic ";
    private static final String BASIC_CHALLENGE = "Basic realm=\"Sluice\"";

    /**
     * The ways to sign in.
     *
     * @param anonymous the roles of a request without credentials; with none, it is refused
     */
    public record Ways(List<ApiKey> keys, Optional<Oidc> oidc, Set<String> anonymous) {}

    private final Ways ways;
    private final Map<String, Role> definitions;
    private final Map<ApiKey.Secret, Caller> keys;
    private final @Nullable Tokens tokens;
    private final @Nullable Caller anonymous;
    private final List<String> challenges;
    private final String advice;

    /**
     * Calls no issuer yet. Gives the {@code previous} configuration's if nothing differs, and else keeps of it only an
     * issuer's public keys.
     */
    public static Authenticator of(Ways ways, Map<String, Role> roles, Optional<Authenticator> previous) {
        if (!(previous.orElse(NONE) instanceof SignIn last)) {
            return new SignIn(ways, roles, Optional.empty(), InstantSource.system());
        }
        return last.ways.equals(ways) && last.definitions.equals(roles)
                ? last
                : new SignIn(ways, roles, Optional.ofNullable(last.tokens), InstantSource.system());
    }

    SignIn(Ways ways, Map<String, Role> definitions, Optional<Tokens> earlier, InstantSource clock) {
        this.ways = ways;
        this.definitions = definitions;
        Roles roles = new Roles(definitions);
        keys = ways.keys().stream()
                .collect(Collectors.toMap(
                        ApiKey::secret, key -> new Caller(key.name(), roles.grants(key.roles(), key.claims()), true)));
        anonymous = ways.anonymous().isEmpty() ? null : Caller.anonymous(roles.grants(ways.anonymous(), Map.of()));
        tokens =
                ways.oidc().map(oidc -> new Tokens(oidc, roles, earlier, clock)).orElse(null);

        List<String> schemes = new ArrayList<>();
        List<String> means = new ArrayList<>();
        ways.oidc().ifPresent(oidc -> {
            schemes.add(oidc.issuer().challenge());
            means.add("a token as `Authorization: Bearer TOKEN`");
        });
        if (!keys.isEmpty() || tokens == null) {
            schemes.add(BASIC_CHALLENGE);
            means.add("an API key in the header X-API-Key or as the Basic password");
        }
        challenges = List.copyOf(schemes);
        advice = " Send " + String.join(", or ", means) + ".";
    }

    @Override
    public CompletableFuture<Caller> identify(HttpHeaders headers) {
        String key = headers.get(API_KEY);
        if (key != null) {
            return byKey(key);
        }
        String authorization = headers.get(HttpHeaderNames.AUTHORIZATION);
        if (authorization == null) {
            return anonymous != null ? completedFuture(anonymous) : refuse("The request has no credentials.");
        }
        if (tokens != null && hasScheme(authorization, Tokens.SCHEME)) {
            return tokens.identify(authorization);
        }
        return hasScheme(authorization, BASIC)
                ? byPassword(authorization.substring(BASIC.length()).strip())
                : refuse("The Authorization header holds no credentials that this server takes.");
    }

    private static boolean hasScheme(String authorization, String scheme) {
        return authorization.regionMatches(true, 0, scheme, 0, scheme.length());
    }

    /** The user name is ignored. */
    private CompletableFuture<Caller> byPassword(String encoded) {
        String[] pair;
        try {
            pair = new String(Base64.getDecoder().decode(encoded), ISO_8859_1).split(":", 2);
        } catch (IllegalArgumentException _) {
            return refuse("The Basic credentials are not base64.");
        }
        return pair.length == 2 ? byKey(pair[1]) : refuse("The Basic credentials have no password.");
    }

    private CompletableFuture<Caller> byKey(String text) {
        Caller caller = keys.get(new ApiKey.Secret(text));
        return caller != null ? completedFuture(caller) : refuse("The API key is not known.");
    }

    private CompletableFuture<Caller> refuse(String cause) {
        return failedFuture(new Unauthorized(cause + advice, challenges));
    }
}
