package io.sluice.fuzz;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.sluice.engine.EngineChoice;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Whatever becomes of the cache's files between two runs, the second gives the answer of the first. */
public final class CacheFuzzer {
    private static final Query QUERY = QueryParser.parse(List.of(
            Map.entry("$filter", "zone ne 3"), Map.entry("$orderby", "name"), Map.entry("$select", "id,name,place")));
    private static final Path CACHE = Inputs.folder();
    private static final String EXPECTED = answer();

    private CacheFuzzer() {}

    public static void fuzzerTestOneInput(FuzzedDataProvider input) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(CACHE)) {
            files = all.filter(Files::isRegularFile).sorted().toList();
        }
        for (int edits = input.consumeInt(1, 4); edits > 0; edits--) {
            Path file = input.pickValue(files);
            byte[] bytes = Files.readAllBytes(input.consumeBoolean() ? file : input.pickValue(files));
            bytes = input.consumeBoolean() ? bytes : Arrays.copyOf(bytes, input.consumeInt(0, bytes.length + 64));
            int at = input.consumeInt(0, bytes.length);
            byte[] patch = input.consumeBytes(Math.min(16, bytes.length - at));
            System.arraycopy(patch, 0, bytes, at, patch.length);
            // Replaced rather than overwritten, since the earlier run's mappings may not have been collected.
            Files.delete(file);
            Files.write(file, bytes);
        }
        String answer = answer();
        if (!answer.equals(EXPECTED)) {
            throw new AssertionError("A damaged cache gives " + answer);
        }
    }

    private static String answer() {
        try (Table table = new Table(CACHE, EngineChoice.INDEX)) {
            return table.answer(QUERY);
        }
    }
}
