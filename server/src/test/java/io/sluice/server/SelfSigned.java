package io.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.server.network.CallerLimits;
import io.sluice.server.network.Cors;
import io.sluice.server.network.Tls;
import io.sluice.server.network.TrustedProxies;
import io.sluice.server.observe.LogSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** A new certificate and key, as openssl writes them, and a client that trusts nothing else. */
record SelfSigned(Path folder) {
    static SelfSigned ec(Path parent) throws IOException, InterruptedException {
        return of(parent, "ec -pkeyopt ec_paramgen_curve:P-256");
    }

    static SelfSigned of(Path parent, String keyType) throws IOException, InterruptedException {
        SelfSigned made = new SelfSigned(Files.createTempDirectory(parent, "tls"));
        made.openssl("req -x509 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem -newkey " + keyType);
        return made;
    }

    String certificate() throws IOException {
        return Files.readString(folder.resolve("cert.pem"));
    }

    String key() throws IOException {
        return Files.readString(folder.resolve("key.pem"));
    }

    /** The key in another form. */
    String key(String options) throws IOException, InterruptedException {
        openssl("pkey -in key.pem -out other.pem " + options);
        return Files.readString(folder.resolve("other.pem"));
    }

    Optional<Tls> tls() throws IOException {
        return Optional.of(new Tls(certificate(), key()));
    }

    ServerSettings settings() throws IOException {
        return new ServerSettings(
                "127.0.0.1",
                0,
                Optional.empty(),
                Optional.empty(),
                tls(),
                Cors.CLOSED,
                TrustedProxies.NONE,
                CallerLimits.DEFAULT,
                Duration.ZERO,
                LogSettings.DEFAULT,
                false);
    }

    Wire connect(int port) throws IOException, GeneralSecurityException {
        return new Wire(port, socket());
    }

    SSLSocket socket() throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream pem = Files.newInputStream(folder.resolve("cert.pem"))) {
            trusted.setCertificateEntry(
                    "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return (SSLSocket) context.getSocketFactory().createSocket();
    }

    private void openssl(String arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(("openssl " + arguments).split(" "))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = process.inputReader().readAllAsString();
        assertThat(process.waitFor()).as(output).isZero();
    }
}
