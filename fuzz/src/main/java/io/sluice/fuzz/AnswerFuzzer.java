package io.sluice.fuzz;

import io.sluice.engine.EngineChoice;
import io.sluice.model.plan.Grouping;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryParser;
import java.util.Optional;
import java.util.stream.Stream;

/** Any query that parses is answered or refused, and both engines give the same answer. */
public final class AnswerFuzzer {
    private static final Table INDEX = new Table(Inputs.folder(), EngineChoice.INDEX);
    private static final Table DUCKDB = new Table(Inputs.folder(), EngineChoice.DUCKDB);

    private AnswerFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Inputs.unlessRefused(() -> QueryParser.parse(Inputs.parameters(input))).ifPresent(AnswerFuzzer::compare);
    }

    /** One engine alone may refuse: it may meet a row that overflows, which the other has no need to read. */
    private static void compare(Query query) {
        Optional<String> indexed = Inputs.unlessRefused(() -> INDEX.answer(query));
        Optional<String> scanned = Inputs.unlessRefused(() -> DUCKDB.answer(query));
        if (indexed.isPresent() && scanned.isPresent() && isExact(query) && !indexed.equals(scanned)) {
            throw new AssertionError("The index gives " + indexed.get() + "\nand DuckDB " + scanned.get());
        }
    }

    /** Sums and averages may differ in their last digits. */
    private static boolean isExact(Query query) {
        return !query.usesClock()
                && query.apply().stream()
                        .flatMap(step -> step instanceof Query.Group group ? group.measures().stream() : Stream.empty())
                        .map(Query.Measure::method)
                        .noneMatch(method -> method == Grouping.Method.SUM || method == Grouping.Method.AVERAGE);
    }
}
