package io.sluice.cli;

import static java.util.Objects.requireNonNull;

import io.sluice.cli.config.Address;
import io.sluice.cli.config.Config;
import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.config.DataSource;
import io.sluice.cli.config.Places;
import io.sluice.lake.catalog.Origin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** How a command is told which lake to use: by a path or URL, a configuration file, or both. */
final class LakeOptions {
    static final String CONFIG_HELP = "The configuration. Default: ./sluice.yaml, unless LAKE is given.";

    /** What to serve, and the configuration that goes with it. */
    record Selection(Sources sources, ConfigFile configFile) {}

    @Parameters(
            arity = "0..1",
            paramLabel = "LAKE",
            description = "A folder or storage URL of tables, or one table, file or pattern of files.")
    private @Nullable String lake;

    @Option(names = "--config", paramLabel = "FILE", description = CONFIG_HELP)
    private @Nullable Path config;

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    /** As a mixin, which the command line fills in. */
    LakeOptions() {}

    /** For a command whose LAKE is not its only argument. */
    LakeOptions(@Nullable String lake, @Nullable Path config, CommandSpec command) {
        this.lake = lake;
        this.config = config;
        this.command = command;
    }

    Selection select(Environment environment) {
        ConfigFile configFile = environment.configuration(file(environment).orElse(null));
        return new Selection(sources(configFile, environment), configFile);
    }

    /** The configuration file, which only a LAKE can do without. */
    Optional<Path> file(Environment environment) {
        if (config != null || lake != null) {
            return Optional.ofNullable(config);
        }
        Path file = environment.workingFolder().resolve("sluice.yaml");
        if (!Files.exists(file)) {
            throw wrongUsage("Give a LAKE or --config FILE, or put a sluice.yaml in this folder.");
        }
        return Optional.of(file);
    }

    void requireNamed(ConfigFile configFile) {
        Places places = configFile.places();
        boolean leftOut =
                configFile.unresolved().stream().anyMatch(gap -> gap.key().startsWith("shortcuts."));
        if (lake == null
                && !places.has(List.of("lake"))
                && configFile.config().shortcuts().isEmpty()
                && !leftOut) {
            throw new ConfigException(List.of(
                    places.blame(List.of(), "no lake is named; add `lake: FOLDER` or `shortcuts`, or give a LAKE")));
        }
    }

    Sources sources(ConfigFile configFile, Environment environment) {
        requireNamed(configFile);
        Config settings = configFile.config();
        Optional<DataSource> source =
                lake != null ? Optional.of(DataSource.of(parse(lake, environment))) : settings.lake();
        if (source.isPresent() && source.get().url() instanceof Address.Local local) {
            Path path = local.hasPattern() ? Path.of(Origin.split(local.path()).folder()) : local.path();
            if (!Files.isReadable(path)) {
                String cause = "the lake " + path + (Files.notExists(path) ? " does not exist" : " cannot be read");
                throw lake != null ? new ConfigException(cause) : configFile.refusal(List.of("lake"), cause);
            }
        }
        return new Sources(source, settings.shortcuts());
    }

    private Address parse(String text, Environment environment) {
        try {
            return Address.parse(text, environment.workingFolder());
        } catch (IllegalArgumentException e) {
            throw wrongUsage("LAKE: " + e.getMessage());
        }
    }

    ParameterException wrongUsage(String message) {
        return new ParameterException(requireNonNull(command).commandLine(), message);
    }
}
