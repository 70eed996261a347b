package io.sluice.cli.config;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Replaces <code>${env:NAME}</code>, <code>${file:PATH}</code> and <code>${keyvault:VAULT/NAME}</code> in values. */
final class References {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:(env|file|keyvault):([^}]+)})?");

    /** A reference that is not at hand offline, which is no fault. */
    static final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Path folder;
    private final Map<String, String> environment;
    private final Map<Path, Inputs.Content> files = new HashMap<>();
    private final Map<String, String> secrets = new HashMap<>();
    private final Optional<BinaryOperator<String>> keyVault;

    /** Without a {@code keyVault}, it works offline. */
    References(Path folder, Map<String, String> environment, Optional<BinaryOperator<String>> keyVault) {
        this.keyVault = keyVault;
        this.folder = folder;
        this.environment = environment;
    }

    /** Every file that was asked for, be it missing. */
    Inputs inputs() {
        return new Inputs(files);
    }

    /** What a reference brings in is taken as it is, never expanded again. */
    String expand(String text) {
        return REFERENCE
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group().equals("$${") ? "${" : valueOf(match.group(1), match.group(2))));
    }

    String text(Path file) {
        Inputs.Content content = files.computeIfAbsent(file, Inputs.Content::of);
        return content.text().orElseThrow(() -> new IllegalArgumentException(content.failure()));
    }

    /** A file's text without its last line break. */
    String file(String name) {
        return filled(text(folder.resolve(name)).replaceFirst("\\r?\\n\\z", ""), "the file " + name);
    }

    /** The same, of a file that need not be at hand offline. */
    String secretFile(String name) {
        return unlessOffline(() -> file(name));
    }

    private String valueOf(@Nullable String source, String name) {
        if (source == null) {
            throw new IllegalArgumentException(
                    "expected ${env:NAME}, ${file:PATH} or ${keyvault:VAULT/NAME}; write $${ for a plain ${");
        }
        if (source.equals("keyvault")) {
            return secrets.computeIfAbsent(name, this::secret);
        }
        return source.equals("env")
                ? unlessOffline(() -> filled(environment.get(name), "the environment variable " + name))
                : secretFile(name);
    }

    private String unlessOffline(Supplier<String> value) {
        try {
            return value.get();
        } catch (IllegalArgumentException e) {
            throw keyVault.isPresent() ? e : new Unavailable();
        }
    }

    private String secret(String reference) {
        String[] parts = reference.split("/", -1);
        if (parts.length != 2 || parts[0].isBlank() || parts[1].isBlank()) {
            throw new IllegalArgumentException("expected ${keyvault:VAULT/NAME}");
        }
        return filled(
                keyVault.orElseThrow(Unavailable::new).apply(parts[0], parts[1]), "the Key Vault secret " + reference);
    }

    private static String filled(@Nullable String value, String what) {
        if (value == null || value.isBlank()) {
            throw new IllegalArgumentException(what + " is " + (value == null ? "not set" : "empty"));
        }
        return value;
    }
}
