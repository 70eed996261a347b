package io.sluice.cli;

import io.sluice.server.ServerSettings;
import io.sluice.storage.Folders;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Serves a small sample lake and prints URLs to try.")
final class DemoCommand implements Callable<Integer> {
    private final Environment environment;
    private final PrintWriter out;
    private final PrintWriter err;

    @Mixin
    private final PortOption port = new PortOption();

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A configuration in place of the demo's. Its own lake and shortcuts are not served.")
    private @Nullable Path config;

    DemoCommand(Environment environment, PrintWriter out, PrintWriter err) {
        this.environment = environment;
        this.out = out;
        this.err = err;
    }

    @Override
    public Integer call() throws IOException {
        Path lake = Files.createTempDirectory("sluice-demo");
        try {
            serve(lake, config != null ? config : DemoLake.writeConfiguration(lake));
        } finally {
            Folders.delete(lake);
        }
        return 0;
    }

    private void serve(Path lake, Path file) throws IOException {
        try (Workspace workspace = Workspace.open(environment, environment.configuration(file))) {
            DemoLake.write(workspace.duckDb(), lake);
            try (Service service =
                    new Service(workspace, Sources.of(lake), ServerSettings.DEFAULT_HOST, port.value())) {
                err.println("Serving a sample lake until Ctrl-C. Edits to " + file + " take effect as you save them.");
                err.println("Open these in a browser, or pass them to curl in single quotes.\n");
                out.println(Stream.concat(
                                DemoLake.EXAMPLES.stream(),
                                config == null ? DemoLake.CONFIGURED_EXAMPLES.stream() : Stream.empty())
                        .map(example -> example.getKey() + ":\n  " + service.url() + example.getValue())
                        .collect(Collectors.joining("\n")));
                Reloader.runUntilInterrupted(service, workspace, _ -> Sources.of(lake));
            }
        }
    }
}
