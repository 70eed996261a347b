package io.sluice.cli;

import io.sluice.cli.config.JsonSchema;
import java.io.PrintWriter;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Prints the JSON Schema of sluice.yaml, for editors.")
final class SchemaCommand implements Runnable {
    private final PrintWriter out;

    SchemaCommand(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void run() {
        out.println(JsonSchema.text());
    }
}
