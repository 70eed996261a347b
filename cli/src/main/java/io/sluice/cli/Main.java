package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.cli.config.ConfigException;
import io.sluice.engine.Failures;
import io.sluice.model.SluiceException;
import io.sluice.server.SluiceServer;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code sluice} command. */
@Command(
        name = "sluice",
        description = "Serves a lakehouse as a fast, safe REST API.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT)
public final class Main {
    private static final Pattern QUERY = Pattern.compile("\\?\\w+=[^\\s']*");

    private Main() {}

    public static void main(String[] arguments) {
        if (arguments.length > 0 && arguments[0].equals("serve")) {
            // The other core is idle while the command line is parsed.
            new Thread(SluiceServer::loadLibrary, "sluice-start").start();
        }
        Shutdown.runAndExit(() -> run(
                Environment.ofProcess(), Terminal.ofProcess(), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    /** Runs a command and gives its exit code. One that serves returns when its thread is interrupted. */
    static int run(Environment environment, Terminal terminal, PrintWriter err, String... arguments) {
        PrintWriter out = new PrintWriter(terminal.out(), true, UTF_8);
        List<Object> commands = List.of(
                new DemoCommand(environment, out, err),
                new ServeCommand(environment, terminal, err),
                new TablesCommand(environment, out, err),
                new SqlCommand(environment, terminal),
                new ExportCommand(environment, err),
                new CheckCommand(environment, out, err),
                new PackageCommand(environment, err),
                new SchemaCommand(out));
        CommandLine line = new CommandLine(new Main());
        needed(commands, arguments).forEach(line::addSubcommand);
        // A SELECT may begin with a comment, which looks like an option.
        Optional.ofNullable(line.getSubcommands().get("sql"))
                .ifPresent(sql -> sql.setUnmatchedOptionsArePositionalParams(true));
        IParameterExceptionHandler usage = line.getParameterExceptionHandler();
        return line.registerConverter(
                        Path.class, text -> environment.workingFolder().resolve(text))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(out)
                .setErr(err)
                .setParameterExceptionHandler((failure, given) -> {
                    String message = String.valueOf(failure.getMessage());
                    return usage.handleParseException(
                            QUERY.matcher(message).find()
                                    ? new ParameterException(failure.getCommandLine(), withoutQueries(message))
                                    : failure,
                            given);
                })
                .setExecutionExceptionHandler((thrown, _, _) -> {
                    Throwable failure = Failures.unwrap(thrown);
                    if (!(failure instanceof SluiceException || failure instanceof ConfigException)) {
                        throw thrown;
                    }
                    String message = withoutQueries(String.valueOf(failure.getMessage()));
                    err.println("sluice: "
                            + (failure instanceof ConfigException ? message.replace("\n", "\nsluice: ") : message));
                    return CommandLine.ExitCode.SOFTWARE;
                })
                .execute(arguments);
    }

    /** Reading a command's options takes milliseconds, so the others are left out when one is named. */
    private static List<Object> needed(List<Object> commands, String... arguments) {
        for (Object command : commands) {
            if (arguments.length > 0
                    && command.getClass().getAnnotation(Command.class).name().equals(arguments[0])) {
                return List.of(command);
            }
        }
        return commands;
    }

    /** A URL with a SAS may have been given where something else was expected, and be quoted as that. */
    static String withoutQueries(String message) {
        return QUERY.matcher(message).replaceAll("?...");
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "sluice " + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
