package io.sluice.server;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.server.auth.Authenticator;
import io.sluice.server.network.CallerLimits;
import io.sluice.server.network.Cors;
import io.sluice.server.network.Loopback;
import io.sluice.server.network.Tls;
import io.sluice.server.network.TrustedProxies;
import io.sluice.server.observe.LogSettings;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/**
 * Where the server listens, and whom it answers.
 *
 * @param port 0 for any free one
 * @param publicUrl what links start with, behind a proxy
 * @param authenticator empty until the configuration has an {@code auth} key; only this machine is served until then
 * @param shutdownGrace how long responses under way have to finish when the server stops
 * @param azureFunctions whether this is a custom handler. Its host is then a trusted proxy on loopback, and
 *     {@code code=} in a URL is the host's key, which only goes into links
 */
public record ServerSettings(
        String host,
        int port,
        Optional<URI> publicUrl,
        Optional<Authenticator> authenticator,
        Optional<Tls> tls,
        Cors cors,
        TrustedProxies trustedProxies,
        CallerLimits callerLimits,
        Duration shutdownGrace,
        LogSettings log,
        boolean azureFunctions) {
    public static final String DEFAULT_HOST = "127.0.0.1";
    public static final int DEFAULT_PORT = 7254;

    /** Within the 30 s that Kubernetes allows by default. */
    public static final Duration DEFAULT_SHUTDOWN_GRACE = Duration.ofSeconds(25);

    /** Refuses, with {@link ErrorCode#FORBIDDEN}, settings that would expose a lake by accident. */
    public ServerSettings {
        if (authenticator.isEmpty()) {
            refuseIf(azureFunctions, "Running as an Azure Function lets other machines");
            refuseIf(!Loopback.isName(host), "Listening on " + host + " lets other machines");
            refuseIf(publicUrl.isPresent(), "A public_url lets other machines");
            refuseIf(!trustedProxies.isEmpty(), "A list of trusted_proxies lets other machines");
            refuseIf(cors.allowsAll(), "\"*\" in cors.origins lets any web page");
        }
    }

    /** With the default for all else. */
    public ServerSettings(String host, int port, Optional<URI> publicUrl, Optional<Authenticator> authenticator) {
        this(
                host,
                port,
                publicUrl,
                authenticator,
                Optional.empty(),
                Cors.CLOSED,
                TrustedProxies.NONE,
                CallerLimits.DEFAULT,
                DEFAULT_SHUTDOWN_GRACE,
                LogSettings.DEFAULT,
                false);
    }

    private static void refuseIf(boolean exposed, String what) {
        if (exposed) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN,
                    what + " read every table. Set up sign-in under `auth` in sluice.yaml or, if that is meant, put"
                            + " `auth: none` there.");
        }
    }
}
