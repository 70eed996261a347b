package io.sluice.server.auth;

import io.sluice.server.network.Loopback;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Who signs tokens: an OpenID Connect issuer, or one tenant of Entra ID, which has a name for each version of token.
 *
 * @param discovery where the metadata is, for each {@code iss} that a token may have
 */
public record Issuer(Map<String, URI> discovery, Optional<Tenant> tenant) {
    private static final String EXPECTED =
            "expected an https URL (http only on loopback) with no user name, query or fragment";
    private static final String METADATA = "/.well-known/openid-configuration";
    private static final String ENTRA_HOST = "login.microsoftonline.com";
    private static final String ENTRA_V1_HOST = "sts.windows.net";
    private static final Pattern ENTRA_PATH = Pattern.compile("/([a-z0-9-]+)(/v2\\.0)?/?");

    /** Entra's other clouds have other hosts, and are known by this path. */
    private static final Pattern TENANT_PATH =
            Pattern.compile("/([0-9a-f-]{36}|common|organizations|consumers)/v2\\.0");

    private static final Set<String> MANY_TENANTS = Set.of("common", "organizations", "consumers");

    /** A tenant of Entra ID, and the URL below which its endpoints are. */
    public record Tenant(String id, String base) {}

    /** No refusal repeats the text. */
    public static Issuer parse(String text) {
        URI url = safeUrl(text)
                .filter(given -> given.getQuery() == null && given.getFragment() == null)
                .orElseThrow(() -> new IllegalArgumentException(EXPECTED));
        String host = url.getHost().toLowerCase(Locale.ROOT);
        if (host.equals(ENTRA_HOST) || host.equals(ENTRA_V1_HOST)) {
            Matcher path = ENTRA_PATH.matcher(url.getPath().toLowerCase(Locale.ROOT));
            if (!path.matches()) {
                throw new IllegalArgumentException(
                        "expected https://" + ENTRA_HOST + "/TENANT/v2.0, with the tenant's ID and not its domain");
            }
            return entra("https://" + ENTRA_HOST, path.group(1));
        }
        Matcher path = TENANT_PATH.matcher(url.getPath());
        return path.matches()
                ? entra(url.getScheme() + "://" + url.getRawAuthority(), path.group(1))
                : new Issuer(Map.of(text, URI.create(text.replaceFirst("/$", "") + METADATA)), Optional.empty());
    }

    /** Empty unless it is a URL whose answers nobody on the way can alter. */
    static Optional<URI> safeUrl(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> url.getHost() != null && url.getUserInfo() == null)
                    .filter(url -> "https".equals(url.getScheme())
                            || ("http".equals(url.getScheme()) && Loopback.isName(url.getHost())));
        } catch (URISyntaxException _) {
            return Optional.empty();
        }
    }

    private static Issuer entra(String origin, String tenant) {
        if (MANY_TENANTS.contains(tenant)) {
            throw new IllegalArgumentException(
                    "this issuer stands for everybody's tenants, whose owners can give themselves any role;"
                            + " put your tenant's ID in its place");
        }
        String base = origin + "/" + tenant;
        return new Issuer(
                Map.of(
                        "https://" + ENTRA_V1_HOST + "/" + tenant + "/",
                        URI.create(base + METADATA),
                        base + "/v2.0",
                        URI.create(base + "/v2.0" + METADATA)),
                Optional.of(new Tenant(tenant, base)));
    }

    /** Power Query finds where to sign in from {@code authorization_uri}, which Microsoft's services leave unquoted. */
    String challenge() {
        return tenant.map(entra -> "Bearer authorization_uri=" + entra.base() + "/oauth2/authorize")
                .orElse("Bearer realm=\"Sluice\"");
    }
}
