package io.sluice.cli.config;

import java.nio.file.Path;

/**
 * One thing that is wrong with a configuration.
 *
 * @param line from 1; or 0 for the file as a whole
 * @param key dotted; empty if no key is to blame
 */
public record Fault(Path file, int line, String key, String cause) {
    /** The fault without its place, which edits elsewhere in the file would move. */
    public String what() {
        return key.isEmpty() ? cause : key + ": " + cause;
    }

    @Override
    public String toString() {
        return line == 0 ? what() : file + ":" + line + ": " + what();
    }
}
