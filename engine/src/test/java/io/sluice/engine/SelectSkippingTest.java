package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.testkit.DeltaFixture;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** What is read from a WHERE, to skip files or to ask the index, means what it means to DuckDB. */
class SelectSkippingTest extends ViewTestBase {
    private static final StructType SCHEMA = new StructType(List.of(
            new Field("id", Primitive.INT32),
            new Field("n", Primitive.INT64),
            new Field("f", Primitive.FLOAT),
            new Field("d", Primitive.DOUBLE),
            new Field("m", new DecimalType(6, 2)),
            new Field("s", Primitive.STRING),
            new Field("day", Primitive.DATE),
            new Field("ts", Primitive.TIMESTAMP)));

    private static final List<String> NUMBERS =
            List.of("0", "1", "2", "0.1", "0.2", "0.30", "0.105", "1.5", "'2'", "1e-1", "0.1::DOUBLE", "NULL");
    private static final List<String> MOMENTS = List.of(
            "'2024-01-02'",
            "'2024-01-02 12:00:00'",
            "DATE '2024-01-03'",
            "DATE '2024-01-02 12:00:00'",
            "TIMESTAMP '2024-01-02 12:00:00'",
            "TIMESTAMP '2024-01-02 12:00:00'::DATE",
            "TIMESTAMPTZ '2024-01-02 14:00:00+02'");
    private static final Map<String, List<String>> CONSTANTS = new TreeMap<>(Map.of(
            "n", NUMBERS,
            "f", NUMBERS,
            "d", NUMBERS,
            "m", NUMBERS,
            "s", List.of("'a'", "'B'", "'b' COLLATE nocase", "'é'", "''"),
            "day", MOMENTS,
            "ts", MOMENTS,
            "ts::DATE", MOMENTS));

    private final Random random = new Random(5);

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String test(int depth) {
        String term = any(List.copyOf(CONSTANTS.keySet()));
        String one = any(CONSTANTS.get(term));
        String other = any(CONSTANTS.get(term));
        String relation = any(List.of(" = ", " <> ", " < ", " <= ", " > ", " >= "));
        return switch (random.nextInt(depth == 0 ? 6 : 9)) {
            case 0, 1 -> term + relation + one;
            case 2 -> one + relation + term;
            case 3 -> term + " BETWEEN " + one + " AND " + other;
            case 4 -> term + " IN (" + one + ", " + other + ")";
            case 5 -> term + any(List.of(" IS NULL", " IS NOT NULL"));
            case 6 -> "NOT (" + test(depth - 1) + ")";
            default -> "(" + test(depth - 1) + any(List.of(" AND ", " OR ")) + test(depth - 1) + ")";
        };
    }

    /** A file for each row, so that a test which is too narrow loses rows. */
    private void createTable() {
        DeltaFixture fixture = DeltaFixture.create(table, SCHEMA);
        for (int i = 0; i < 5; i++) {
            fixture.append(List.of(List.of(
                    i,
                    (long) i,
                    i / 10f,
                    i / 10d,
                    BigDecimal.valueOf(i * 10L, 2),
                    List.of("", "B", "a", "b", "é").get(i),
                    LocalDate.of(2024, 1, 1 + i),
                    Instant.parse("2024-01-01T12:00:00Z").plusSeconds(i * 43_200L))));
        }
        fixture.append(Collections.singletonList(Arrays.asList(5, null, null, null, null, null, null, null)));
        tables.clear();
    }

    @Test
    void aWhereKeepsTheSameRowsHoweverItIsRead() {
        choice = EngineChoice.INDEX;
        createTable();
        Map<String, String> tests = new TreeMap<>();
        for (int i = 0; i < 120; i++) {
            tests.put("v" + i, test(1));
            view("v" + i, "SELECT id FROM t WHERE " + tests.get("v" + i));
        }
        tests.forEach((view, test) -> {
            String expected = sql("SELECT coalesce(list(id ORDER BY id) FILTER (" + test + "), []) AS l FROM t");
            assertThat("{'l':" + get(view, "$orderby=id").ids().toString().replace(" ", "") + "}")
                    .as(test)
                    .isEqualTo(expected);
        });
    }

    @Test
    void noFileIsSkippedThatDecidesWhatAJoinGives() {
        createTable();
        for (String from : List.of(
                "a LEFT JOIN b ON a.id = b.id + 1 WHERE b.n IS NULL",
                "a RIGHT JOIN b ON a.id = b.id + 1 WHERE a.n IS NULL",
                "a FULL JOIN b USING (n) WHERE n IS NULL OR n = 2",
                "a ASOF JOIN b ON a.id >= b.id WHERE b.n = 1",
                "a ANTI JOIN b ON a.id = b.id + 1 WHERE n < 3",
                "a, b WHERE a.n = 1 OR b.n = 2",
                "a, b WHERE a.n = 1 AND b.n = 2",
                "a WHERE a.n = 1 AND EXISTS (FROM b WHERE a.n = 1 AND b.n = 3)")) {
            // Spelt in two ways, the table is read twice, and each reading skips for itself.
            String skipping = from.replaceAll("\\ba\\b(?!\\.)", "t AS a").replaceAll("\\bb\\b(?!\\.)", "T AS b");
            assertThat(sql("SELECT count(*) AS n FROM " + skipping))
                    .as(from)
                    .isEqualTo(sql("WITH a AS (FROM t), b AS (FROM t) SELECT count(*) AS n FROM " + from));
        }
    }
}
