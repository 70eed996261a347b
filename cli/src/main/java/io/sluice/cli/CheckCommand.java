package io.sluice.cli;

import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.config.Fault;
import io.sluice.server.ServerSettings;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Checks the configuration against the lake, and prints the file, line and cause of each fault.")
final class CheckCommand implements Callable<Integer> {
    private final Environment environment;
    private final PrintWriter out;
    private final PrintWriter err;

    @Mixin
    private final LakeOptions lake = new LakeOptions();

    @Option(names = "--offline", description = "Checks only what needs neither the lake nor secrets.")
    private boolean offline;

    CheckCommand(Environment environment, PrintWriter out, PrintWriter err) {
        this.environment = environment;
        this.out = out;
        this.err = err;
    }

    @Override
    public Integer call() {
        Path file = lake.file(environment)
                .orElseThrow(() -> lake.wrongUsage("Give --config FILE: a LAKE alone has no configuration to check."));
        ConfigFile configFile = offline
                ? ConfigFile.readOffline(file, environment.variables())
                : ConfigFile.read(file, environment.variables());
        List<Fault> faults = new ArrayList<>(configFile.faults());
        // With a fault in their keys, the lake and its shortcuts may be other places, or signed in to as someone else.
        boolean located = faults.stream().noneMatch(fault -> fault.key().matches("|(lake|shortcuts)(\\..*)?"));
        if (!configFile.places().has(List.of("auth"))
                && faults.stream().noneMatch(fault -> fault.key().equals("trusted_proxies"))) {
            collect(faults, () -> Settings.server(configFile, ServerSettings.DEFAULT_HOST, 0, false, Optional.empty()));
        }
        faults.addAll(OfflineCheck.of(configFile));
        List<Fault> withoutLake = List.copyOf(faults);
        boolean complete = false;
        if (located && offline) {
            collect(faults, () -> lake.requireNamed(configFile));
        } else if (located) {
            complete = collect(
                    faults,
                    () -> againstLake(configFile).stream()
                            .filter(fault -> withoutLake.stream()
                                    .noneMatch(known -> known.line() == fault.line()
                                            && known.key().equals(fault.key())))
                            .forEach(faults::add));
        }
        faults.sort(Comparator.comparingInt(Fault::line));
        faults.forEach(fault -> out.println(Terminal.printable(Main.withoutQueries(fault.toString()))));
        configFile.unresolved().forEach(gap -> err.println("Not checked: " + gap));
        err.println(file + " has " + count(faults) + (complete ? "." : " that can be told without the lake."));
        return faults.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private List<Fault> againstLake(ConfigFile configFile) {
        Sources sources = lake.sources(configFile, environment);
        try (Workspace workspace = Workspace.open(environment, configFile);
                Deployment deployment = Deployment.toCheck(workspace, sources)) {
            return LakeCheck.of(deployment);
        }
    }

    private static boolean collect(List<Fault> faults, Runnable step) {
        try {
            step.run();
            return true;
        } catch (ConfigException e) {
            faults.addAll(e.faults());
            return false;
        }
    }

    private static String count(List<Fault> faults) {
        return faults.isEmpty() ? "no faults" : faults.size() == 1 ? "1 fault" : faults.size() + " faults";
    }
}
