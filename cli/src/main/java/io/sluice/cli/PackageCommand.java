package io.sluice.cli;

import static java.util.Objects.requireNonNull;

import io.sluice.cli.config.ByteSize;
import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.config.Fault;
import io.sluice.cli.pack.FunctionApp;
import io.sluice.cli.pack.FunctionApp.AuthLevel;
import io.sluice.cli.pack.FunctionPlan;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "package", description = "Writes a folder to deploy as an Azure Function app.")
final class PackageCommand implements Runnable {
    private static final String TARGET = "azure-functions";

    private final Environment environment;
    private final PrintWriter err;

    @Parameters(paramLabel = TARGET, description = "What to write; there is no other choice.")
    private String target = "";

    @Option(names = "--config", paramLabel = "FILE", description = "The configuration. Default: ./sluice.yaml.")
    private String config = "sluice.yaml";

    @Option(names = "--to", paramLabel = "FOLDER", description = "A new or empty folder. Default: ${DEFAULT-VALUE}.")
    private String to = TARGET;

    @Option(
            names = "--auth-level",
            paramLabel = "LEVEL",
            description = "The key that Azure asks of callers: function (the default), admin or anonymous.")
    private AuthLevel authLevel = AuthLevel.FUNCTION;

    @Option(names = "--memory", paramLabel = "SIZE", description = "An instance's memory. Default: ${DEFAULT-VALUE}.")
    private String memory = "2GiB";

    @Option(names = "--disk", paramLabel = "SIZE", description = "An instance's disk. Default: ${DEFAULT-VALUE}.")
    private String disk = "500MB";

    @Spec
    private @Nullable CommandSpec command;

    PackageCommand(Environment environment, PrintWriter err) {
        this.environment = environment;
        this.err = err;
    }

    @Override
    public void run() {
        if (!target.equals(TARGET)) {
            throw wrongUsage("The only package is " + TARGET + ".");
        }
        FunctionPlan plan = plan();
        Path folder = environment.workingFolder().resolve(to).toAbsolutePath().normalize();
        try {
            FunctionApp app = new FunctionApp(configuration(), plan, authLevel);
            requireUnused(folder);
            app.write(folder, err::println);
        } catch (IOException e) {
            throw new ConfigException("cannot write " + folder + ": " + reason(e));
        } catch (InterruptedException _) {
            throw new ConfigException("interrupted; nothing was written");
        }
        err.println("Wrote " + folder + ". Each ${env:NAME} in the configuration needs an app setting of that name.");
    }

    private FunctionPlan plan() {
        try {
            return FunctionPlan.ofInstance(size("--memory", memory), size("--disk", disk));
        } catch (IllegalArgumentException e) {
            throw wrongUsage(String.valueOf(e.getMessage()));
        }
    }

    private ByteSize size(String option, String text) {
        try {
            return ByteSize.parse(text);
        } catch (IllegalArgumentException e) {
            throw wrongUsage(option + ": " + e.getMessage());
        }
    }

    /** Checked as by {@code check --offline}, but without this machine's variables, which are not the Function's. */
    private ConfigFile configuration() {
        ConfigFile configFile = ConfigFile.readOffline(
                        environment.workingFolder().resolve(config), Map.of())
                .sound();
        new LakeOptions().requireNamed(configFile);
        List<Fault> faults = OfflineCheck.of(configFile);
        if (!faults.isEmpty()) {
            throw new ConfigException(faults);
        }
        return configFile;
    }

    private static void requireUnused(Path folder) throws IOException {
        if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> files = Files.list(folder)) {
                if (files.findAny().isEmpty()) {
                    return;
                }
            }
        }
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            throw new ConfigException(folder + " is in the way. Remove it, or name another folder with --to");
        }
    }

    /** The message of these is a path alone. */
    private static String reason(IOException failure) {
        return switch (failure) {
            case AccessDeniedException denied -> "no permission for " + denied.getFile();
            case FileAlreadyExistsException file -> file.getFile() + " is not a folder";
            case NoSuchFileException missing -> missing.getFile() + " does not exist";
            default -> String.valueOf(failure.getMessage());
        };
    }

    private ParameterException wrongUsage(String message) {
        return new ParameterException(requireNonNull(command).commandLine(), message);
    }
}
