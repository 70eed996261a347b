package io.sluice.server;

import static io.sluice.model.type.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sluice.model.ErrorCode;
import io.sluice.server.network.Tls;
import io.sluice.testkit.ParquetFixture;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest extends ServerTestBase {
    private static final String PAGE = Wire.request("GET /api/t?$first=1");

    @TempDir
    Path keys;

    @BeforeEach
    void createTable() {
        ParquetFixture.write(lake.resolve("t.parquet"), schema("id", INT32), rows(3, TlsTest::row));
    }

    @ParameterizedTest
    @CsvSource({
        "rsa:2048, -outform PEM, TLSv1.3",
        "rsa:2048, -traditional, TLSv1.2",
        "ec -pkeyopt ec_paramgen_curve:P-256, -traditional, TLSv1.3",
        "ec -pkeyopt ec_paramgen_curve:P-384, -traditional, TLSv1.2",
        "ed25519, -outform PEM, TLSv1.3"
    })
    void servesWithEachKindOfKeyAndLinksSayHttps(String type, String form, String protocol) throws Exception {
        SelfSigned own = SelfSigned.of(keys, type);
        String bothInOne = own.key(form) + own.certificate();
        tls = Optional.of(new Tls(bothInOne, bothInOne));
        SSLSocket socket = own.socket();
        socket.setEnabledProtocols(new String[] {protocol});
        try (Wire wire = new Wire(port(), socket)) {
            assertThat(wire.send(PAGE).read().nextLink()).startsWith("https://localhost/api/t?");
        }
    }

    @Test
    void namesWhatIsWrongWithTheFiles() throws Exception {
        SelfSigned own = SelfSigned.ec(keys);
        String certificate = own.certificate();
        assertRefused(own.key(), own.key(), "holds no certificate");
        assertRefused(certificate, certificate, "holds no private key");
        assertRefused(certificate.replaceFirst("\n.*\n", "\n"), own.key(), "damaged");
        assertRefused(certificate + certificate.substring(0, 100), own.key(), "damaged");
        assertRefused(certificate, own.key("-aes128 -passout pass:secret"), "passphrase");
        assertRefused(certificate, own.key("-traditional -aes128 -passout pass:secret"), "passphrase");
        assertRefused(certificate, SelfSigned.ec(keys).key(), "does not belong");
        assertRefused(certificate, SelfSigned.of(keys, "rsa:2048").key("-traditional"), "does not belong");
        assertRefused(certificate + certificate, own.key(), "issuer");
    }

    private static void assertRefused(String certificate, String key, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Tls(certificate, key))
                .withMessageContaining(cause);
    }

    @Test
    void refusesPlainHttpAndOldCiphers() throws Exception {
        SelfSigned own = SelfSigned.ec(keys);
        tls = own.tls();
        get("/api/t").assertError(ErrorCode.INVALID_QUERY, "https://");
        SSLSocket socket = own.socket();
        socket.setEnabledCipherSuites(new String[] {"TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256"});
        try (Wire old = new Wire(port(), socket)) {
            assertThatIOException().isThrownBy(() -> old.send(PAGE).read());
        }
    }

    @Test
    void aRenewedCertificateServesNewConnectionsAndLeavesOpenOnes() throws Exception {
        SelfSigned old = SelfSigned.ec(keys);
        SelfSigned renewed = SelfSigned.ec(keys);
        tls = old.tls();
        try (Wire open = old.connect(port())) {
            open.send(PAGE).read().ok();
            tls = renewed.tls();
            reload();
            open.send(PAGE).read().ok();
        }
        try (Wire fresh = renewed.connect(port())) {
            fresh.send(PAGE).read().ok();
        }
    }

    @Test
    void aClientStillSendingGetsItsRefusal() throws Exception {
        SelfSigned own = SelfSigned.ec(keys);
        tls = own.tls();
        try (Wire wire = own.connect(port())) {
            assertThat(wire.send(Wire.post("/sql", "{\"sql\": \"SELECT 1 AS n\"}" + " ".repeat(500_000)))
                            .read()
                            .column("n"))
                    .containsExactly("1");
            wire.send(Wire.post("/sql", " ".repeat(4 << 20))).read().assertError(ErrorCode.BODY_TOO_LARGE);
            assertThat(wire.hasEnded()).isTrue();
        }
    }
}
