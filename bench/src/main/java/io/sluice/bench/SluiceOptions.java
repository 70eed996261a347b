package io.sluice.bench;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Option;

/** How a benchmark starts Sluice. */
final class SluiceOptions {
    @Option(
            names = "--sluice",
            paramLabel = "CMD",
            description = "Starts Sluice; split at spaces. Default: this checkout's launcher.")
    private String launcher = "";

    @Option(names = "--keep-cache", description = "Starts Sluice on the cache of the last run.")
    private boolean keepCache;

    /** Empties the cache unless it is to be kept, and gives the command. */
    List<String> prepare(WorkFolder work) throws IOException {
        if (!keepCache) {
            WorkFolder.delete(work.cache());
        }
        return launcher.isBlank()
                ? List.of(System.getProperty("sluice.launcher", "./sluice"))
                : List.of(launcher.trim().split(" +"));
    }
}
