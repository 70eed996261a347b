package io.sluice.cli;

import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.ConfigFile;
import io.sluice.engine.EngineChoice;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** What the process is told by its environment variables and working folder. An empty variable counts as unset. */
record Environment(Map<String, String> variables, Path workingFolder) {
    private static final String FUNCTION_PORT = "FUNCTIONS_CUSTOMHANDLER_PORT";

    static Environment ofProcess() {
        return new Environment(System.getenv(), Path.of(""));
    }

    private Optional<String> get(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
    }

    Path cacheFolder() {
        return get("SLUICE_CACHE_DIR")
                .map(workingFolder::resolve)
                // A Function's home folder is read-only, or a network share.
                .orElseGet(() -> functionPort().isPresent()
                        ? Path.of(System.getProperty("java.io.tmpdir"), "sluice")
                        : userFolder("XDG_CACHE_HOME", ".cache"));
    }

    /** The port that the host of an Azure Function gives its handler. */
    Optional<Integer> functionPort() {
        try {
            return get(FUNCTION_PORT).map(new PortOption.Range()::convert);
        } catch (TypeConversionException e) {
            throw new ConfigException(FUNCTION_PORT + ": " + e.getMessage());
        }
    }

    Path cursorSecretFile() {
        return userFolder("XDG_STATE_HOME", ".local/state").resolve("cursor-secret");
    }

    /** {@code SLUICE_ENGINE} lets tests and benchmarks force an engine. */
    EngineChoice engineChoice() {
        try {
            return EngineChoice.valueOf(get("SLUICE_ENGINE").orElse("automatic").toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new ConfigException("SLUICE_ENGINE must be duckdb, index or automatic");
        }
    }

    ConfigFile configuration(@Nullable Path file) {
        return file == null ? ConfigFile.NONE : ConfigFile.read(file, variables).sound();
    }

    private Path userFolder(String variable, String underHome) {
        Path home = Path.of(get("HOME").orElse(System.getProperty("user.home")));
        return get(variable)
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElse(home.resolve(underHome))
                .resolve("sluice")
                .toAbsolutePath();
    }

    @Override
    public String toString() {
        return "Environment" + variables.keySet(); // the values may be secrets
    }
}
