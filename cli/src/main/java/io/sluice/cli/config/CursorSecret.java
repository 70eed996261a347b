package io.sluice.cli.config;

import static java.util.Objects.requireNonNull;

import io.sluice.storage.Folders;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.Base64;

/** The secret that seals cursors. Servers that share it accept each other's. */
public record CursorSecret(String text) {
    private static final int MIN_LENGTH = 16;

    /** For an engine whose cursors nobody gets; a random one would take a moment to make. */
    public static final CursorSecret UNUSED = new CursorSecret("-".repeat(MIN_LENGTH));

    public CursorSecret {
        if (text.length() < MIN_LENGTH) {
            throw new IllegalArgumentException(
                    "a secret needs at least " + MIN_LENGTH + " characters; make one with `openssl rand -base64 32`");
        }
    }

    public static CursorSecret random() {
        byte[] bytes = new byte[32];
        new SecureRandom().nextBytes(bytes);
        return new CursorSecret(Base64.getEncoder().encodeToString(bytes));
    }

    /** The secret in the file, which is made on first use. Processes that race to make it agree on one. */
    public static CursorSecret keptIn(Path file) throws IOException {
        if (!Files.exists(file)) {
            Path folder = requireNonNull(file.getParent());
            if (!Files.isDirectory(folder)) {
                Folders.createPrivate(folder);
            }
            Path draft = Files.createTempFile(folder, null, null); // readable by its owner alone
            try {
                Files.writeString(draft, random().text(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                Files.createLink(file, draft);
            } catch (FileAlreadyExistsException e) {
                return read(file);
            } finally {
                Files.delete(draft);
            }
        }
        return read(file);
    }

    private static CursorSecret read(Path file) throws IOException {
        try {
            return new CursorSecret(Files.readString(file).strip());
        } catch (IllegalArgumentException e) {
            throw new ConfigException(file + ": " + e.getMessage() + ", or delete the file");
        }
    }

    @Override
    public String toString() {
        return "(secret)";
    }
}
