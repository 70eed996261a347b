package io.sluice.cli;

import io.sluice.lake.Snapshot;
import io.sluice.lake.TableFormat;
import io.sluice.lake.catalog.Listing;
import io.sluice.lake.catalog.Reading;
import io.sluice.model.Cancellation;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "tables", description = "Lists a lake's tables and views, and the unidentified ones with the reason.")
final class TablesCommand implements Runnable {
    private final Environment environment;
    private final PrintWriter out;
    private final PrintWriter err;

    @Mixin
    private final LakeOptions lake = new LakeOptions();

    TablesCommand(Environment environment, PrintWriter out, PrintWriter err) {
        this.environment = environment;
        this.out = out;
        this.err = err;
    }

    @Override
    public void run() {
        LakeOptions.Selection selection = lake.select(environment);
        Listing listing;
        try (Workspace workspace = Workspace.open(environment, selection.configFile());
                Deployment deployment = Deployment.brief(workspace, selection.sources())) {
            listing = deployment.engine().list(new Cancellation()).join();
        }
        if (listing.tables().isEmpty()) {
            err.println("No readable Delta, Iceberg, Parquet, CSV or JSON table is in " + selection.sources() + ".");
        } else {
            print(listing.tables());
        }
        if (!listing.unidentified().isEmpty()) {
            out.println("\nUnidentified:");
            listing.unidentified()
                    .forEach(table -> out.println(Terminal.printable("  " + table.name() + ": " + table.reason())));
        }
    }

    private void print(List<Reading> tables) {
        int width = tables.stream().mapToInt(table -> table.name().length()).reduce("TABLE".length(), Math::max);
        String layout = "%-" + width + "s  %-7s  %19s  %12s  %7s%n";
        out.printf(layout, "TABLE", "FORMAT", "VERSION", "ROWS", "COLUMNS");
        for (Reading table : tables) {
            Snapshot snapshot = table.snapshot();
            String version = snapshot.format().hasHistory() ? Long.toString(snapshot.version()) : "-";
            out.printf(
                    layout,
                    Terminal.printable(table.name()),
                    snapshot.format(),
                    version,
                    snapshot.format() == TableFormat.VIEW ? "-" : snapshot.liveRows(),
                    snapshot.schema().fields().size());
        }
    }
}
