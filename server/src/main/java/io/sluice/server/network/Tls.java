package io.sluice.server.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;

/** The certificate chain that the server presents, and the key that belongs to it. */
public final class Tls {
    private final List<X509Certificate> chain;
    private final PrivateKey key;

    /** Takes the text of two PEM files, which may be one and the same. The server's own certificate comes first. */
    public Tls(String certificatePem, String keyPem) {
        chain = Pem.certificates(certificatePem);
        requireOrder(chain);
        PublicKey certified = chain.getFirst().getPublicKey();
        String algorithm = signatureAlgorithm(certified);
        try {
            key = Pem.privateKey(keyPem, certified);
            requirePair(certified, key, algorithm);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException(
                    "the key does not belong to the certificate. Give the key that the certificate was issued for, and"
                            + " put the server's own certificate first in its file",
                    e);
        }
    }

    List<X509Certificate> chain() {
        return chain;
    }

    PrivateKey key() {
        return key;
    }

    private static void requireOrder(List<X509Certificate> chain) {
        for (int i = 1; i < chain.size(); i++) {
            if (!chain.get(i - 1).getIssuerX500Principal().equals(chain.get(i).getSubjectX500Principal())
                    || chain.indexOf(chain.get(i)) < i) {
                throw new IllegalArgumentException("certificate " + (i + 1)
                        + " in the file is out of place. Put the server's own first, and after each one its issuer's");
            }
        }
    }

    private static String signatureAlgorithm(PublicKey key) {
        return switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            case "EdDSA", "Ed25519", "Ed448" -> "EdDSA";
            default ->
                throw new IllegalArgumentException("the certificate is for a key of type " + key.getAlgorithm()
                        + ". Use one for an RSA, EC or EdDSA key");
        };
    }

    /** Or else the server would start, and fail every handshake. */
    private static void requirePair(PublicKey certified, PrivateKey key, String algorithm)
            throws GeneralSecurityException {
        byte[] text = "sluice".getBytes(US_ASCII);
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(key);
        signature.update(text);
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        signature.update(text);
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("The signature does not verify.");
        }
    }
}
