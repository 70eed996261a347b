package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The benchmark's command. */
@Command(
        name = "bench/run",
        sortOptions = false,
        description = "Times Sluice against DuckDB over HTTP. Exits with 1 if a cell fails or misses its target.")
public final class Bench implements Callable<Integer> {
    private static final int REQUESTS_PER_CELL = 10_000;
    private static final int MAX_CONNECTIONS = 64;

    @Parameters(paramLabel = "WORK", description = "The folder that keeps the lake between runs.")
    private Path folder = Path.of("");

    @Option(
            names = "--cells",
            paramLabel = "PATTERN",
            description = "Only the cells whose names hold this regular expression.")
    private Pattern pattern = Pattern.compile("");

    @Option(names = "--list", description = "Prints a sample URL of each cell, and runs nothing.")
    private boolean list;

    @Mixin
    private final SluiceOptions sluiceOptions = new SluiceOptions();

    @Option(
            names = "--seconds",
            paramLabel = "S",
            description = "How long each server is timed on a cell. Default: ${DEFAULT-VALUE}.")
    private double seconds = 1.5;

    @Option(names = "--connections", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int connections = 4;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "For the rows and the requests. Default: ${DEFAULT-VALUE}.")
    private short seed = 1;

    @Option(
            names = "--scale",
            paramLabel = "X",
            description = "Multiplies the number of rows. Default: ${DEFAULT-VALUE}.")
    private double scale = 1;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws SQLException, InterruptedException {
        List<Cell> cells = Grid.cells().stream()
                .filter(cell -> pattern.matcher(cell.name()).find())
                .toList();
        require(!cells.isEmpty(), "No cell matches --cells; --list shows their names.");
        require(
                connections >= 1 && connections <= MAX_CONNECTIONS,
                "--connections is from 1 to " + MAX_CONNECTIONS + ".");
        require(seconds > 0 && scale > 0, "--seconds and --scale must be above 0.");
        require(seed >= 0, "--seed cannot be negative.");
        try (Generator generator = new Generator(seed, scale)) {
            if (list) {
                for (Cell cell : cells) {
                    String url = cell.sluicePath(generator.draw(cell, 1).get(0));
                    System.out.printf("%-24s %s%s%n", cell.name(), url, cell.laterPage() ? " (its nextLink)" : "");
                }
                return 0;
            }
            return report(run(cells, generator));
        } catch (IOException e) {
            System.err.println("bench: " + e.getMessage());
            return 1;
        }
    }

    private List<Outcome> run(List<Cell> cells, Generator generator)
            throws IOException, SQLException, InterruptedException {
        WorkFolder work = WorkFolder.claim(folder);
        List<Table> tables = cells.stream().map(Cell::table).distinct().toList();
        for (Table table : tables) {
            if (generator.provide(table, work)) {
                System.err.println("Wrote " + table.name());
            }
        }
        List<String> command = sluiceOptions.prepare(work);
        List<Outcome> outcomes = new ArrayList<>();
        try (Server sluice = Server.sluice(command, work);
                Server peer = Server.peer(tables, work)) {
            Trial trial = new Trial(sluice, peer, new Load(connections, Duration.ofMillis(Math.round(seconds * 1000))));
            for (Cell cell : cells) {
                Outcome outcome = trial.run(cell, generator.draw(cell, REQUESTS_PER_CELL));
                outcomes.add(outcome);
                System.err.printf("%2d/%d %s%n", outcomes.size(), cells.size(), outcome.line());
            }
        }
        return outcomes;
    }

    private static int report(List<Outcome> outcomes) {
        System.out.println(Outcome.HEADING);
        outcomes.stream()
                .sorted(Comparator.comparingDouble(Outcome::margin).reversed())
                .forEach(outcome -> System.out.println(outcome.line()));
        long held = outcomes.stream().filter(Outcome::holds).count();
        System.out.println(held + " of " + outcomes.size() + " cells hold their target.");
        return held == outcomes.size() ? 0 : 1;
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(new CommandLine(this), message);
        }
    }
}
