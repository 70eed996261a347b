package io.sluice.cli.pack;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.ConfigFile;
import io.sluice.storage.Folders;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The folder of an Azure Function app: a custom handler with its own Java runtime, for Linux on x86-64. */
public final class FunctionApp {
    /** The key that the host asks of a caller. */
    public enum AuthLevel {
        FUNCTION,
        ANONYMOUS,
        ADMIN
    }

    private static final String RUNTIME = "runtime";
    private static final String STARTUP = "startup";
    private static final String CONFIG = "config";

    /** The libraries name no modules, so this is all of Java SE and what they use beside it. */
    private static final String MODULES = "java.se,jdk.charsets,jdk.httpserver,jdk.management,jdk.naming.dns,jdk.net,"
            + "jdk.security.auth,jdk.unsupported,jdk.zipfs";

    /** Proxying streams responses, where forwarding would hold each one whole. */
    @SuppressWarnings("InlineFormatString")
    private static final String HOST = """
            {
              "version": "2.0",
              "extensions": {"http": {"routePrefix": ""}},
              "customHandler": {
                "enableProxyingHttpRequest": true,
                "description": {
                  "defaultExecutablePath": "%s/bin/java",
                  "arguments": %s
                }
              }
            }
            """;

    @SuppressWarnings("InlineFormatString")
    private static final String FUNCTION = """
            {
              "bindings": [
                {"type": "httpTrigger", "direction": "in", "name": "request", "route": "{*path}", "authLevel": "%s"},
                {"type": "http", "direction": "out", "name": "response"}
              ]
            }
            """;

    private final CarriedFiles configuration;
    private final FunctionPlan plan;
    private final AuthLevel authLevel;

    /** Throws a {@link ConfigException} if a Function cannot run the configuration. */
    public FunctionApp(ConfigFile configFile, FunctionPlan plan, AuthLevel authLevel) throws IOException {
        plan.require(configFile);
        configuration = CarriedFiles.of(configFile);
        this.plan = plan;
        this.authLevel = authLevel;
    }

    /** Makes it beside {@code target}, which must be missing or empty, and gives it that name once it is whole. */
    public void write(Path target, Consumer<String> progress) throws IOException, InterruptedException {
        requireLinuxJdk();
        Path parent = Files.createDirectories(requireNonNull(target.getParent()));
        Path workshop = Files.createTempDirectory(parent, ".sluice-package");
        try {
            Installation app = new Installation(workshop.resolve("app"));
            Path log = workshop.resolve("log");
            describe(app.home());
            copy(Installation.current(), app);
            progress.accept("Linking a Java runtime...");
            requireSuccess(link(app, log), "jlink cannot make a runtime from this JDK", log);
            Files.delete(log);
            progress.accept("Preparing a fast start...");
            Program java = new Program(app.resolve(RUNTIME), "java", app.home(), log);
            boolean trained = new StartupCache(java, Path.of(Installation.JAR)).make(Path.of(STARTUP));
            requireSuccess(trained, "the runtime failed its trial run", log);
            Files.move(app.home(), target, ATOMIC_MOVE);
        } finally {
            Folders.discard(workshop);
        }
    }

    /** Writes all that depends on the user's choices. */
    void describe(Path folder) throws IOException {
        configuration.copyTo(folder.resolve(CONFIG));
        Files.writeString(
                folder.resolve("host.json"), HOST.formatted(RUNTIME, new ObjectMapper().writeValueAsString(command())));
        Files.writeString(
                Files.createDirectory(folder.resolve("sluice")).resolve("function.json"),
                FUNCTION.formatted(authLevel.name().toLowerCase(Locale.ROOT)));
    }

    /** The host starts it in the app's folder. */
    private List<String> command() {
        List<String> arguments = new ArrayList<>(List.of(
                "@" + Installation.OPTIONS, "@" + Installation.LINUX_OPTIONS, StartupCache.option(Path.of(STARTUP))));
        arguments.addAll(plan.jvmOptions());
        arguments.addAll(
                List.of("-jar", Installation.JAR, "serve", "--config", CONFIG + "/" + CarriedFiles.CONFIGURATION));
        return arguments;
    }

    /** The runtime is cut from the running JDK, and its start-up cache is made by running it. */
    private static void requireLinuxJdk() throws IOException {
        String platform = System.getProperty("os.name") + " " + System.getProperty("os.arch");
        Path jdk = Program.currentRuntime();
        if (!platform.equals("Linux amd64")) {
            throw new ConfigException("a Function's runtime can be made only on Linux amd64, and this is " + platform
                    + ". Run this command there: in CI, WSL or a container");
        }
        if (!Files.isExecutable(jdk.resolve("bin/jlink"))) {
            throw new ConfigException(jdk + " has no jlink to make a Function's runtime. Set JAVA_HOME to a full JDK");
        }
        if (Files.readString(jdk.resolve("release")).contains("LIBC=\"musl\"")) {
            throw new ConfigException("a Function needs a runtime for glibc, and " + jdk
                    + " is for musl. Run this command on another Linux, such as Debian or Ubuntu");
        }
    }

    private static void copy(Installation from, Installation to) throws IOException {
        // The start-up cache fits only jars of the same date, and a zip file keeps only even seconds.
        FileTime date = FileTime.from(TimeUnit.MILLISECONDS.toMinutes(System.currentTimeMillis()), TimeUnit.MINUTES);
        Files.createDirectory(to.resolve("bin"));
        Files.createDirectory(to.resolve("lib"));
        for (String names : List.of(
                "{sluice.jar,LICENSE,THIRD-PARTY.txt}", "bin/*.options", "lib/{*.jar,libduckdb_java.so_linux_amd64}")) {
            Path glob = from.resolve(names);
            try (DirectoryStream<Path> files =
                    Files.newDirectoryStream(glob.getParent(), String.valueOf(glob.getFileName()))) {
                for (Path file : files) {
                    Path copy = to.home().resolve(from.home().relativize(file));
                    Files.setLastModifiedTime(Files.copy(file, copy), date);
                }
            }
        }
    }

    private static boolean link(Installation app, Path log) throws IOException, InterruptedException {
        return new Program(Program.currentRuntime(), "jlink", app.home(), log)
                .run(List.of("--add-modules=" + MODULES, "--no-header-files", "--no-man-pages", "--output=" + RUNTIME));
    }

    private static void requireSuccess(boolean succeeded, String failure, Path log) throws IOException {
        if (!succeeded) {
            throw new ConfigException(failure + ":\n" + Files.readString(log).strip());
        }
    }
}
