package io.sluice.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command that runs TPC-H. */
@Command(
        name = "bench/tpch",
        sortOptions = false,
        description =
                "Times TPC-H through POST /sql against DuckDB. Exits with 1 if an answer differs or a target is missed.")
public final class Tpch implements Callable<Integer> {
    private static final double TARGET = 1.1;
    private static final int WARM_UPS = 2;

    private interface Contender {
        JsonNode answer(String query) throws IOException, SQLException;
    }

    /** One contender's answers, and each query's median time. */
    record Result(List<JsonNode> answers, List<Double> seconds) {
        double total() {
            return seconds.stream().mapToDouble(Double::doubleValue).sum();
        }
    }

    record Results(Result sluice, Result imported, Result files) {
        List<String> differences() {
            return IntStream.range(0, sluice.answers().size())
                    .mapToObj(i -> Answers.difference(
                                    sluice.answers().get(i), imported.answers().get(i))
                            .map(difference -> "Query " + (i + 1) + ": " + difference))
                    .flatMap(Optional::stream)
                    .toList();
        }
    }

    @Parameters(paramLabel = "WORK", description = "The folder that keeps the lake between runs.")
    private Path folder = Path.of("");

    @Option(names = "--scale", paramLabel = "X", description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}.")
    private double scale = 1;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "How often each query is timed; 0 only writes the lake. Default: ${DEFAULT-VALUE}.")
    private int rounds = 3;

    @Mixin
    private final SluiceOptions sluiceOptions = new SluiceOptions();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Tpch()).execute(arguments));
    }

    @Override
    public Integer call() throws SQLException, InterruptedException {
        if (scale <= 0 || rounds < 0) {
            throw new ParameterException(new CommandLine(this), "--scale must be above 0, and --rounds not below.");
        }
        try {
            WorkFolder work = WorkFolder.claim(folder);
            TpchLake.provide(work, scale);
            return rounds == 0 ? 0 : report(run(work, sluiceOptions.prepare(work), TpchQueries.at(scale), rounds));
        } catch (IOException e) {
            System.err.println("bench: " + e.getMessage());
            return 1;
        }
    }

    /** One contender at a time, so that each has all the memory. */
    static Results run(WorkFolder work, List<String> launcher, List<String> queries, int rounds)
            throws IOException, SQLException, InterruptedException {
        Result sluice;
        try (Server server = Server.sluice(launcher, work)) {
            long start = System.nanoTime();
            // A table that only one query reads gets hot in the second round.
            for (int round = 1; round <= WARM_UPS; round++) {
                warmUp(server::select, queries);
                System.err.printf(Locale.ROOT, "Sluice's round %d ended after %.1f s%n", round, secondsSince(start));
                server.awaitBuilds();
            }
            System.err.printf(Locale.ROOT, "Its builds ended after %.1f s%n", secondsSince(start));
            sluice = time(server::select, queries, rounds);
        }
        Result imported;
        try (TpchPeer peer = TpchPeer.imported(work)) {
            imported = time(peer::answer, queries, rounds);
        }
        try (TpchPeer peer = TpchPeer.onFiles(work)) {
            return new Results(sluice, imported, time(peer::answer, queries, rounds));
        }
    }

    private static List<JsonNode> warmUp(Contender contender, List<String> queries) throws IOException, SQLException {
        List<JsonNode> answers = new ArrayList<>();
        for (String query : queries) {
            answers.add(contender.answer(query));
        }
        return answers;
    }

    private static Result time(Contender contender, List<String> queries, int rounds) throws IOException, SQLException {
        List<JsonNode> answers = warmUp(contender, queries);
        double[][] seconds = new double[queries.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < queries.size(); i++) {
                long start = System.nanoTime();
                contender.answer(queries.get(i));
                seconds[i][round] = secondsSince(start);
            }
        }
        return new Result(
                answers,
                Arrays.stream(seconds)
                        .map(times -> Arrays.stream(times).sorted().toArray()[rounds / 2])
                        .toList());
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    private static int report(Results results) {
        System.out.printf("%-6s %10s %10s %10s %8s%n", "query", "sluice s", "imported s", "files s", "ratio");
        for (int i = 0; i < results.sluice().seconds().size(); i++) {
            int query = i;
            print(
                    Integer.toString(query + 1),
                    results,
                    result -> result.seconds().get(query));
        }
        print("total", results, Result::total);
        List<String> differences = results.differences();
        differences.forEach(System.out::println);
        int queries = results.sluice().answers().size();
        System.out.println(queries - differences.size() + " of " + queries + " answers equal DuckDB's.");
        double total = results.sluice().total();
        boolean fast = total <= TARGET * results.imported().total()
                && total < results.files().total();
        return differences.isEmpty() && fast ? 0 : 1;
    }

    private static void print(String name, Results results, ToDoubleFunction<Result> seconds) {
        double sluice = seconds.applyAsDouble(results.sluice());
        double imported = seconds.applyAsDouble(results.imported());
        System.out.printf(
                Locale.ROOT,
                "%-6s %10.3f %10.3f %10.3f %8.2f%n",
                name,
                sluice,
                imported,
                seconds.applyAsDouble(results.files()),
                sluice / imported);
    }
}
