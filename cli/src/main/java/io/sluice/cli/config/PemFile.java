package io.sluice.cli.config;

/** The text of a file of certificates or of a private key. Offline, the file need not be there. */
public record PemFile(String text) {
    @Override
    public String toString() {
        return "(secret)";
    }
}
