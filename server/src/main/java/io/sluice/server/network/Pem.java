package io.sluice.server.network;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads PEM text. The JDK and Netty take keys only as PKCS #8, whereas cert-manager and older tools write PKCS #1 and
 * SEC 1. No message quotes the text.
 */
final class Pem {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

    private static final byte SEQUENCE = 0x30;
    private static final byte OCTET_STRING = 0x04;
    private static final byte[] VERSION_0 = {0x02, 1, 0};

    private Pem() {}

    static List<X509Certificate> certificates(String text) {
        List<MatchResult> blocks = blocks(text, "CERTIFICATE");
        if (blocks.isEmpty()) {
            throw new IllegalArgumentException(
                    "the certificate file holds no certificate. It must be PEM text, from -----BEGIN CERTIFICATE----- to"
                            + " -----END CERTIFICATE-----");
        }
        try {
            if (blocks.size() != text.split("-----BEGIN CERTIFICATE", -1).length - 1) {
                throw new CertificateException("A certificate has no end.");
            }
            List<X509Certificate> chain = new ArrayList<>();
            for (MatchResult block : blocks) {
                chain.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(bytes(block))));
            }
            return List.copyOf(chain);
        } catch (CertificateException | IllegalArgumentException e) {
            throw new IllegalArgumentException("the certificate file is damaged. Copy it again, whole", e);
        }
    }

    /** Throws the checked exception if the key is not of the same kind as {@code certified}. */
    static PrivateKey privateKey(String text, PublicKey certified) throws GeneralSecurityException {
        MatchResult block = blocks(text, "PRIVATE KEY").stream()
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the key file holds no private key. It must be PEM text, as from -----BEGIN PRIVATE KEY----- to"
                                + " -----END PRIVATE KEY-----"));
        if (block.group().contains("ENCRYPTED")) {
            throw new IllegalArgumentException(
                    "the key has a passphrase. Give it without one, as `openssl pkey -in OLD -out NEW` writes it");
        }
        byte[] key;
        try {
            key = bytes(block);
        } catch (IllegalArgumentException _) {
            throw new IllegalArgumentException("the key file is damaged. Copy it again, whole");
        }
        byte[] pkcs8 = block.group(1).equals("PRIVATE KEY")
                ? key
                : element(SEQUENCE, VERSION_0, algorithm(certified), element(OCTET_STRING, key));
        return KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
    }

    private static List<MatchResult> blocks(String text, String kind) {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).endsWith(kind))
                .toList();
    }

    private static byte[] bytes(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    /** The first member of a public key's DER form, which is always under 128 bytes. */
    private static byte[] algorithm(PublicKey key) {
        byte[] der = key.getEncoded();
        int start = 2 + (der[1] < 0 ? der[1] & 0x7f : 0);
        return Arrays.copyOfRange(der, start, start + 2 + der[start + 1]);
    }

    /** A DER element, whose length must be in the fewest bytes. */
    private static byte[] element(byte tag, byte[]... members) {
        int length = Arrays.stream(members).mapToInt(member -> member.length).sum();
        int lengthBytes = length < 0x80 ? 0 : Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(length), 8);
        ByteBuffer der = ByteBuffer.allocate(2 + lengthBytes + length).put(tag).put((byte)
                (lengthBytes == 0 ? length : 0x80 | lengthBytes));
        for (int i = lengthBytes - 1; i >= 0; i--) {
            der.put((byte) (length >> (8 * i)));
        }
        Arrays.stream(members).forEach(der::put);
        return der.array();
    }
}
