package io.sluice.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An OpenID Connect issuer on loopback, which also answers as one tenant of Entra ID. It signs with the JDK alone, so
 * that it shares no code with what verifies its tokens.
 */
public final class LocalIssuer implements AutoCloseable {
    public static final String TENANT = "11111111-2222-3333-4444-555555555555";
    public static final String ENTRA_V1 = "https://sts.windows.net/" + TENANT + "/";
    public static final String AUDIENCE = "api://sluice";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String METADATA = "/.well-known/openid-configuration";

    /** A signing key. */
    public record SigningKey(String id, KeyPair pair) {
        public static SigningKey rsa(String id, int bits) {
            return generate(id, "RSA", bits);
        }

        public static SigningKey ellipticCurve(String id) {
            return generate(id, "EC", 256);
        }

        private static SigningKey generate(String id, String algorithm, int bits) {
            try {
                KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
                generator.initialize(bits);
                return new SigningKey(id, generator.generateKeyPair());
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        public String sign(Map<String, ?> claims) {
            return sign(Map.of("typ", "JWT", "alg", isRsa() ? "RS256" : "ES256", "kid", id), claims);
        }

        /** Signs by the key's own algorithm, whatever the header says. */
        public String sign(Map<String, ?> header, Map<String, ?> claims) {
            String content = content(header, claims);
            try {
                Signature signature = Signature.getInstance(isRsa() ? "SHA256withRSA" : "SHA256withECDSAinP1363Format");
                signature.initSign(pair.getPrivate());
                signature.update(content.getBytes(UTF_8));
                return content + "." + base64(signature.sign());
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        public Map<String, String> jwk() {
            if (pair.getPublic() instanceof RSAPublicKey rsa) {
                return Map.of("kty", "RSA", "use", "sig", "kid", id, "n", number(rsa.getModulus(), 1), "e", "AQAB");
            }
            var point = ((ECPublicKey) pair.getPublic()).getW();
            return Map.of(
                    "kty",
                    "EC",
                    "crv",
                    "P-256",
                    "kid",
                    id,
                    "x",
                    number(point.getAffineX(), 32),
                    "y",
                    number(point.getAffineY(), 32));
        }

        private boolean isRsa() {
            return pair.getPublic() instanceof RSAPublicKey;
        }

        private static String number(BigInteger value, int minBytes) {
            int digits = 2 * Math.max(minBytes, Math.ceilDiv(value.bitLength(), 8));
            return base64(HexFormat.of().parseHex(("%0" + digits + "x").formatted(value)));
        }
    }

    private final HttpServer server;
    private final AtomicInteger fetches = new AtomicInteger();
    private volatile List<SigningKey> published;
    private volatile Map<String, String> overrides = Map.of();
    private volatile Runnable beforeAnswer = () -> {};
    private volatile boolean down;

    public LocalIssuer(SigningKey... keys) throws IOException {
        published = List.of(keys);
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    /** Prints the issuer and an Entra v2 token with the claims in the JSON argument, then serves until stdin ends. */
    public static void main(String[] arguments) throws IOException {
        SigningKey key = SigningKey.rsa("script", 2048);
        try (LocalIssuer issuer = new LocalIssuer(key)) {
            Map<String, Object> claims = claims(issuer.entraV2());
            JSON.readerForUpdating(claims).readValue(arguments[0]);
            IO.println(issuer.entraV2());
            IO.println(key.sign(claims));
            System.in.readAllBytes();
        }
    }

    /** Its name as a standard issuer. */
    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public String entraV2() {
        return url() + "/" + TENANT + "/v2.0";
    }

    /** The claims of a token that is good for an hour and has no role, for the caller to change. */
    public static Map<String, Object> claims(String issuer) {
        long now = Instant.now().getEpochSecond();
        return new HashMap<>(
                Map.of("iss", issuer, "aud", AUDIENCE, "tid", TENANT, "sub", "someone", "nbf", now, "exp", now + 3600));
    }

    /** The part of a token that is signed. */
    public static String content(Map<String, ?> header, Map<String, ?> claims) {
        return base64(json(header)) + "." + base64(json(claims));
    }

    /** Withdraws every other key. */
    public void publish(SigningKey... keys) {
        published = List.of(keys);
    }

    public void overrideMetadata(Map<String, String> members) {
        overrides = members;
    }

    /** Lets a test hold the answers up. */
    public void beforeAnswer(Runnable step) {
        beforeAnswer = step;
    }

    /** While it is down, it answers with 503. */
    public void down(boolean isDown) {
        down = isDown;
    }

    /** How often its metadata was asked for. */
    public int fetches() {
        return fetches.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            if (path.endsWith(METADATA)) {
                fetches.incrementAndGet();
            }
            beforeAnswer.run();
            Map<String, ?> document = switch (path) {
                case METADATA -> metadata(url());
                case "/" + TENANT + METADATA -> metadata(ENTRA_V1);
                case "/" + TENANT + "/v2.0" + METADATA -> metadata(entraV2());
                case "/keys" ->
                    Map.of("keys", published.stream().map(SigningKey::jwk).toList());
                default -> Map.of();
            };
            byte[] body = json(document);
            exchange.sendResponseHeaders(down ? 503 : document.isEmpty() ? 404 : 200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Map<String, String> metadata(String issuer) {
        Map<String, String> members = new HashMap<>(Map.of("issuer", issuer, "jwks_uri", url() + "/keys"));
        members.putAll(overrides);
        return members;
    }

    private static byte[] json(Map<String, ?> value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
