package io.sluice.cli;

import io.sluice.cli.config.Address;
import io.sluice.cli.config.DataSource;
import io.sluice.cloud.Credentials;
import io.sluice.cloud.StorageUrl;
import io.sluice.duckdb.DuckDb;
import io.sluice.engine.export.Destination;
import io.sluice.engine.export.Export;
import io.sluice.model.Names;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "export", description = "Saves the current version of a lake's tables as one DuckDB file.")
final class ExportCommand implements Runnable {
    /** Keeps a slip of the hand from replacing a data file. */
    private static final Pattern DATABASE_NAME = Pattern.compile("(?is).+\\.(duckdb|ddb|db)");

    private final Environment environment;
    private final PrintWriter err;

    @Mixin
    private final LakeOptions lake = new LakeOptions();

    @Option(
            names = "--to",
            required = true,
            paramLabel = "FILE.duckdb",
            description = "A path or storage URL. A file that is there is replaced once the new one is whole.")
    private String to = "";

    @Option(names = "--table", paramLabel = "T", description = "A table to export; may be repeated. Default: all.")
    private List<String> tables = new ArrayList<>();

    ExportCommand(Environment environment, PrintWriter err) {
        this.environment = environment;
        this.err = err;
    }

    @Override
    public void run() {
        Address target = target();
        LakeOptions.Selection selection = lake.select(environment);
        for (String view : selection.configFile().config().views().keySet()) {
            if (tables.contains(view)) {
                throw lake.wrongUsage("--table: " + Names.quote(view)
                        + " is a view, and only tables are exported. Save it with 'sluice sql --format parquet'.");
            }
        }
        try (Workspace workspace = Workspace.open(environment, selection.configFile())) {
            Destination destination = switch (target) {
                case Address.Local local -> new Destination.Local(local.path());
                case Address.Remote remote -> inStore(remote.url(), selection.sources(), workspace);
            };
            Export export = Export.of(selection.sources().open(workspace), tables);
            DuckDb database = workspace
                    .duckDb()
                    .sibling(Settings.sqlMemoryBytes(selection.configFile().config()));
            long rows = Interruptible.call(
                    cancellation -> export.write(destination, database, new ProgressLines(err), cancellation));
            err.printf(Locale.ROOT, "Exported %,d rows to %s%n", rows, target);
        }
    }

    private Address target() {
        try {
            Address address = Address.parse(to, environment.workingFolder());
            if (!DATABASE_NAME.matcher(address.toString()).matches()) {
                throw lake.wrongUsage("--to must name a file that ends in .duckdb, .ddb or .db");
            }
            return address;
        } catch (IllegalArgumentException e) {
            throw lake.wrongUsage("--to: " + e.getMessage());
        }
    }

    /** A container that the configuration names is reached as it says there, and any other as the environment does. */
    private Destination inStore(StorageUrl url, Sources sources, Workspace workspace) {
        Credentials credentials = Stream.concat(sources.lake().stream(), sources.shortcuts().values().stream())
                .filter(source -> source.url() instanceof Address.Remote remote
                        && remote.url().sharesContainerWith(url))
                .map(DataSource::credentials)
                .findFirst()
                .orElse(Credentials.NONE);
        try {
            return new Destination.Remote(
                    workspace.clouds().open(url, credentials),
                    url.key(),
                    workspace.cache().scratchFolder());
        } catch (IllegalArgumentException e) {
            throw lake.wrongUsage("--to: " + e.getMessage());
        }
    }
}
