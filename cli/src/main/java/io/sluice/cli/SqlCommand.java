package io.sluice.cli;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.Engine;
import io.sluice.engine.SqlRequest;
import io.sluice.engine.SqlResult;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.RowStream;
import io.sluice.model.bind.Access;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import io.sluice.output.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "sql",
        description = "Runs one SELECT over the tables and views, and prints its result.",
        customSynopsis = "sluice sql [LAKE] SELECT [--config=FILE] [--format=F] [--param=NAME=VALUE]...")
final class SqlCommand implements Callable<Integer> {
    private static final String TABLE = "table";

    private final Environment environment;
    private final Terminal terminal;

    @Parameters(
            arity = "1..*",
            paramLabel = "[LAKE] SELECT",
            hideParamSyntax = true,
            description = "A folder or storage URL of tables, and one SELECT in DuckDB's dialect.")
    private List<String> arguments = new ArrayList<>();

    @Option(names = "--config", paramLabel = "FILE", description = LakeOptions.CONFIG_HELP)
    private @Nullable Path config;

    @Option(
            names = "--format",
            paramLabel = "F",
            description = "table, json, ndjson, csv, csv-exact, arrow, parquet or xlsx."
                    + " Default: table on a terminal, and else json.")
    private @Nullable String format;

    @Option(
            names = "--param",
            paramLabel = "NAME=VALUE",
            description = "The text of $NAME, which is read in the type that its place needs. The first ? is named 1.")
    private List<String> parameters = new ArrayList<>();

    @Spec
    private @Nullable CommandSpec command;

    SqlCommand(Environment environment, Terminal terminal) {
        this.environment = environment;
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        for (String argument : arguments) {
            if (argument.startsWith("-") && !argument.contains("\n")) {
                throw wrongUsage("Unknown option: " + Names.quote(argument));
            }
        }
        if (arguments.size() > 2) {
            throw wrongUsage("Put the whole SELECT in quotes.");
        }
        if (arguments.getLast().matches("[^\\s(*'\"]*")) {
            throw wrongUsage("Give a SELECT, in quotes, as the last argument.");
        }
        Optional<Format> chosen = format();
        SqlRequest request = new SqlRequest(arguments.getLast(), parameters(), Access.ALL);
        LakeOptions.Selection selection = new LakeOptions(
                        arguments.size() == 2 ? arguments.getFirst() : null, config, requireNonNull(command))
                .select(environment);
        try (Workspace workspace = Workspace.open(environment, selection.configFile());
                Deployment deployment = Deployment.brief(workspace, selection.sources())) {
            return Interruptible.call(cancellation -> print(deployment.engine(), request, chosen, cancellation));
        }
    }

    private int print(Engine engine, SqlRequest request, Optional<Format> chosen, Cancellation cancellation) {
        SqlResult result = engine.select(request, cancellation).join();
        try (RowStream rows = result.rows()) {
            if (chosen.isEmpty()) {
                TextTable.write(result.columns(), rows, terminal.out());
            } else {
                chosen.get().write(result.columns(), rows, terminal.out());
                if (chosen.get() == Format.JSON) {
                    terminal.out().write('\n');
                }
            }
            terminal.out().flush();
            return ExitCode.OK;
        } catch (IOException e) {
            if ("Broken pipe".equals(e.getMessage())) {
                return ExitCode.SOFTWARE; // a reader such as `head` has had enough, which needs no message
            }
            throw new SluiceException(ErrorCode.INTERNAL, "Cannot write the result: " + e.getMessage(), e);
        }
    }

    /** Empty for a table. */
    private Optional<Format> format() {
        if (format == null ? terminal.isScreen() : format.equalsIgnoreCase(TABLE)) {
            return Optional.empty();
        }
        Format named = format == null
                ? Format.JSON
                : Format.named(format)
                        .orElseThrow(() -> wrongUsage(Stream.of(Format.values())
                                .map(Format::toString)
                                .collect(Collectors.joining(", ", "--format takes " + TABLE + ", ", "."))));
        if (!named.isText() && terminal.isScreen()) {
            throw wrongUsage(named + " is not text. Send it to a file, as in > result." + named);
        }
        return Optional.of(named);
    }

    private Map<String, Scalar.Constant> parameters() {
        Map<String, Scalar.Constant> values = new HashMap<>();
        for (String parameter : parameters) {
            int equals = parameter.indexOf('=');
            if (equals < 1) {
                throw wrongUsage("--param takes NAME=VALUE.");
            }
            String name = parameter.substring(parameter.startsWith("$") ? 1 : 0, equals);
            Scalar.Constant value = new Scalar.Constant(Value.of(parameter.substring(equals + 1)), Primitive.STRING);
            if (values.put(name, value) != null) {
                throw wrongUsage("Parameter " + Names.quote(name) + " is given twice. Give it once.");
            }
        }
        return values;
    }

    private ParameterException wrongUsage(String message) {
        return new ParameterException(requireNonNull(command).commandLine(), message);
    }
}
