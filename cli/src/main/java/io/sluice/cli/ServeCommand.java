package io.sluice.cli;

import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.pack.FunctionPlan;
import io.sluice.server.ServerSettings;
import java.io.PrintWriter;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serves a lake's tables over HTTP.")
final class ServeCommand implements Runnable {
    private final Environment environment;
    private final Terminal terminal;
    private final PrintWriter err;

    @Mixin
    private final LakeOptions lake = new LakeOptions();

    @Mixin
    private final PortOption port = new PortOption();

    @Option(
            names = "--host",
            paramLabel = "H",
            description =
                    "The address to listen on. Any but loopback needs `auth` in the configuration. Default: ${DEFAULT-VALUE}.")
    private String host = ServerSettings.DEFAULT_HOST;

    ServeCommand(Environment environment, Terminal terminal, PrintWriter err) {
        this.environment = environment;
        this.terminal = terminal;
        this.err = err;
    }

    @Override
    public void run() {
        LakeOptions.Selection selection = lake.select(environment);
        requireFit(selection.configFile());
        Optional<Integer> functionPort = environment.functionPort();
        try (Workspace workspace = Workspace.open(environment, selection.configFile());
                Service service = new Service(
                        workspace,
                        selection.sources(),
                        host,
                        functionPort.orElse(port.value()),
                        functionPort.isPresent(),
                        terminal.out())) {
            err.println("Serving " + selection.sources() + "; its tables are listed at " + service.url() + "/catalog");
            Reloader.runUntilInterrupted(service, workspace, edited -> {
                requireFit(edited);
                return lake.sources(edited, environment);
            });
        }
    }

    private void requireFit(ConfigFile configFile) {
        if (environment.functionPort().isPresent()) {
            new FunctionPlan(Machine.memoryBytes(), Machine.diskBytes()).require(configFile);
        }
    }
}
