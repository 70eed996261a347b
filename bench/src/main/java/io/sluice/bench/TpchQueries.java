package io.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The 22 queries of TPC-H, as the generator's library ships them, each as one SELECT. */
final class TpchQueries {
    private static final int COUNT = 22;
    private static final String SHARE_AT_SCALE_ONE = "* 0.0001";

    private TpchQueries() {}

    static List<String> at(double scale) throws IOException {
        List<String> queries = new ArrayList<>();
        for (int number = 1; number <= COUNT; number++) {
            try (InputStream text =
                    requireNonNull(TpchTable.class.getResourceAsStream("queries/q" + number + ".sql"))) {
                queries.add(new String(text.readAllBytes(), UTF_8)
                        // Query 15 makes a view first.
                        .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                        // The specification divides query 11's share by the scale.
                        .replace(SHARE_AT_SCALE_ONE, SHARE_AT_SCALE_ONE + " / " + scale)
                        // Its values tie at larger scales, and answers are compared in order.
                        .replace("value DESC", "value DESC, ps_partkey"));
            }
        }
        return queries;
    }
}
