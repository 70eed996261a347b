package io.sluice.server;

import static io.sluice.model.type.Primitive.INT32;
import static io.sluice.model.type.Primitive.INT64;
import static io.sluice.model.type.Primitive.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.EngineChoice;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.testkit.DeltaFixture;
import io.sluice.testkit.ParquetFixture;
import io.sluice.testkit.naive.RandomTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A relation must give what a table gives that holds the related rows in a struct or a list of the same name. */
class RelationAgreementTest extends ServerTestBase {
    private static final StructType OTHER =
            schema("a", INT64, "b", STRING, "n", INT32, "s", STRING, "tags", new ListType(STRING));

    private final Random random = new Random(20_270_108);

    @ParameterizedTest
    @EnumSource
    void filtersAndExpansionsEqualThoseOfAJoinedTable(EngineChoice engineChoice) {
        choice = engineChoice;
        List<List<Object>> all = rows(700, _ -> other());
        List<List<Object>> unique = List.copyOf(all.stream()
                .collect(
                        Collectors.toMap(row -> row.subList(0, 2), row -> row, (first, _) -> first, LinkedHashMap::new))
                .values());
        List<List<Object>> own = rows(600, id -> row(id, maybe(random.nextInt(40)), maybe("k" + random.nextInt(30))));
        DeltaFixture.create(folder(), schema("id", INT32, "a", INT32, "b", STRING))
                .append(own);
        DeltaFixture.create(lake.resolve("unique"), OTHER).append(unique);
        DeltaFixture.create(lake.resolve("all"), OTHER)
                .append(all.subList(0, 300))
                .append(all.subList(300, 700));
        DeltaFixture.create(lake.resolve("joined"), schema("id", INT32, "one", OTHER, "many", new ListType(OTHER)))
                .append(own.stream()
                        .map(row -> row(
                                row.getFirst(),
                                related(row, unique).stream().findFirst().orElse(null),
                                related(row, all)))
                        .toList());
        tables.put("unique", Declare.key("a", "b").build());
        Map<String, String> on = Map.of("a", "a", "b", "b");
        tables.put(
                TABLE,
                Declare.key()
                        .relation("one", "unique", on, null)
                        .relation("many", "all", on, null)
                        .build());

        for (int i = 0; i < 40; i++) {
            String filter = "$filter=" + encode(junction(2, this::testOfRow));
            assertThat(follow("/api/t?" + filter, "id"))
                    .as(filter)
                    .isEqualTo(follow("/api/joined?$select=id&" + filter, "id"));
        }
        String joined = get("/api/joined").ok().text();
        assertThat(get("/api/t?$select=id&$expand=one,many").ok().text()).isEqualTo(joined);
        assertThat(get("/api/t?$select=id&$expand=one,many($top=99)").ok().text())
                .isEqualTo(joined);
    }

    @ParameterizedTest
    @EnumSource(names = {"INDEX", "DUCKDB"})
    void manyKeysOfEveryTypeMatchThemselves(EngineChoice engineChoice) {
        choice = engineChoice;
        RandomTable table = RandomTable.generate(5, 3_500);
        ParquetFixture.write(folder().resolve("rows.parquet"), table.schema(), table.rows());
        List<String> columns = table.schema().fields().stream()
                .filter(field -> field.type().isComparable())
                .map(Field::name)
                .filter(name -> !name.equals("id"))
                .toList();
        Declare declared = Declare.key("id");
        for (String column : columns) {
            declared.relation("one " + column, TABLE, Map.of(column, column, "id", "id"), null)
                    .relation("many " + column, TABLE, Map.of(column, column), null);
        }
        tables.put(TABLE, declared.build());
        for (String column : columns) {
            assertAlike("\"one %s\"/id mod 3 gt 0", "\"%s\" ne null and id mod 3 gt 0", column);
            assertAlike("not (\"one %s\"/id mod 3 gt 0)", "\"%s\" eq null or id mod 3 eq 0", column);
            assertAlike("\"many %s\"/any()", "\"%s\" ne null", column);
        }
        assertAlike(
                "scores/any(s: s gt 0 and \"one %s\"/id mod 2 eq 0)",
                "scores/any(s: s gt 0) and %s ne null and id mod 2 eq 0", "zone");
    }

    @Test
    void numbersOfDifferentTypesMatchIfTheyAreEqual() {
        DeltaFixture.create(folder(), schema("id", INT32, "n", Primitive.DOUBLE))
                .append(List.of(row(1, 7.0), row(2, 7.5), row(3, -0.0), row(4, Double.NaN), row(5, 0x1p53)));
        DeltaFixture.create(lake.resolve("whole"), schema("id", INT64))
                .append(List.of(row(7L), row(0L), row((1L << 53) + 1)));
        tables.put(
                TABLE,
                Declare.key()
                        .relation("same", "whole", Map.of("n", "id"), "back")
                        .build());
        assertThat(ids("$filter=same/any()")).containsExactly(1, 3);
        assertThat(follow("/api/whole?$filter=back/any()", "id")).containsExactly("7", "0");
    }

    private void assertAlike(String following, String plain, String column) {
        String options = "/api/t?$first=-1&$select=id&$filter=";
        assertThat(get(options + encode(following.formatted(column))).column("id"))
                .as(following, column)
                .isEqualTo(get(options + encode(plain.formatted(column))).column("id"));
    }

    private String testOfRow() {
        return pick(
                () -> testOf("one"),
                () -> junction(1, () -> testOf("one")),
                () -> "one eq null",
                () -> "id lt " + random.nextInt(600),
                () -> "many/any(m: " + junction(1, () -> testOf("m")) + ")",
                () -> "many/all(m: " + junction(1, () -> testOf("m")) + ")",
                () -> "many/$count " + comparison() + " " + random.nextInt(3));
    }

    private String testOf(String row) {
        return pick(
                () -> row + "/n " + comparison() + " " + (random.nextInt(6) == 0 ? "null" : random.nextInt(10)),
                () -> row + "/n add 1 " + comparison() + " " + row + "/a",
                () -> row + "/n in (1,2,null)",
                () -> "contains(" + row + "/s,'1')",
                () -> "startswith(" + row + "/s,'s1')",
                () -> "endswith(" + row + "/s," + row + "/b)",
                () -> "toupper(" + row + "/s) " + comparison() + " 'S5'",
                () -> row + "/tags/any(t: t eq 'x')",
                () -> row + "/tags/all(t: t eq 'x')",
                () -> row + "/tags/$count eq 0");
    }

    private String junction(int depth, Supplier<String> test) {
        return depth == 0
                ? test.get()
                : pick(
                        test,
                        () -> "not (" + junction(depth - 1, test) + ")",
                        () -> "(" + junction(depth - 1, test) + " and " + junction(depth - 1, test) + ")",
                        () -> "(" + junction(depth - 1, test) + " or not (" + junction(depth - 1, test) + "))");
    }

    private String comparison() {
        return List.of("eq", "ne", "lt", "le", "gt", "ge").get(random.nextInt(6));
    }

    @SafeVarargs
    private String pick(Supplier<String>... choices) {
        return choices[random.nextInt(choices.length)].get();
    }

    private List<Object> other() {
        return row(
                maybe((long) random.nextInt(35)),
                maybe("k" + random.nextInt(25)),
                maybe(random.nextInt(10)),
                maybe("s" + random.nextInt(20)),
                maybe(List.of("x", "y").subList(0, random.nextInt(3))));
    }

    private Object maybe(Object value) {
        return random.nextInt(8) == 0 ? null : value;
    }

    private static List<List<Object>> related(List<Object> row, List<List<Object>> others) {
        return row.get(1) instanceof Integer a && row.get(2) instanceof String b
                ? others.stream()
                        .filter(other -> Long.valueOf(a).equals(other.get(0)) && b.equals(other.get(1)))
                        .toList()
                : List.of();
    }
}
