package io.sluice.cli;

import io.sluice.engine.Inventory;
import io.sluice.model.Cancellation;
import io.sluice.model.bind.Access;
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
        Inventory listing;
        try (Workspace workspace = Workspace.open(environment, selection.configFile());
                Deployment deployment = Deployment.brief(workspace, selection.sources())) {
            listing = deployment.engine().list(Access.ALL, new Cancellation()).join();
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

    private void print(List<Inventory.Table> tables) {
        int width = tables.stream().mapToInt(table -> table.name().length()).reduce("TABLE".length(), Math::max);
        String layout = "%-" + width + "s  %-7s  %19s  %12s  %7s%n";
        out.printf(layout, "TABLE", "FORMAT", "VERSION", "ROWS", "COLUMNS");
        for (Inventory.Table table : tables) {
            String version = table.format().hasHistory() ? Long.toString(table.version()) : "-";
            out.printf(
                    layout,
                    Terminal.printable(table.name()),
                    table.format(),
                    version,
                    table.rows().isPresent() ? table.rows().getAsLong() : "-",
                    table.columns().size());
        }
    }
}
