package io.sluice.cli.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files that a configuration was read from, as they were then. They are compared by content, since times and inodes
 * say little after a rename, a swap of symbolic links, or on a network file system.
 */
public record Inputs(Map<Path, Content> contents) {
    /** A file's text, or else why it has none. */
    record Content(Optional<String> text, String failure) {
        static Content of(Path file) {
            try {
                String text = Files.readString(file);
                return new Content(Optional.of(text.startsWith("\uFEFF") ? text.substring(1) : text), "");
            } catch (IOException e) {
                return new Content(Optional.empty(), "cannot read " + file + ": " + reason(e));
            }
        }

        private static String reason(IOException failure) {
            return switch (failure) {
                case NoSuchFileException _ -> "there is no such file";
                case AccessDeniedException _ -> "permission denied";
                case CharacterCodingException _ -> "it is not UTF-8 text";
                default -> String.valueOf(failure.getMessage());
            };
        }
    }

    public Inputs {
        contents = Map.copyOf(contents);
    }

    public Set<Path> files() {
        return contents.keySet();
    }

    /** The same files as they are now. A pipe can be read only once, so it counts as unchanged. */
    public Inputs again() {
        return new Inputs(contents.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        input -> isPipe(input.getKey()) ? input.getValue() : Content.of(input.getKey()))));
    }

    /** Whether the files that both have are alike. */
    public boolean agreesWith(Inputs other) {
        return contents.entrySet().stream()
                .allMatch(input ->
                        input.getValue().equals(other.contents.getOrDefault(input.getKey(), input.getValue())));
    }

    private static boolean isPipe(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
    }

    @Override
    public String toString() {
        return "Inputs" + files(); // the contents may be secrets
    }
}
