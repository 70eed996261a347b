package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.bind.Access;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.model.type.Value;
import io.sluice.testkit.DeltaFixture;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class SelectTest extends SqlTestBase {
    private static Scalar.Constant text(String value) {
        return new Scalar.Constant(Value.of(value), Primitive.STRING);
    }

    private static Scalar.Constant of(long value, DataType type) {
        return new Scalar.Constant(Value.of(value), type);
    }

    @Test
    void readsTheCurrentVersionLessItsDeletedRows() {
        DeltaFixture trips = createTrips(20);
        assertThat(sql("SELECT count(*) AS n, sum(id) AS s FROM t;")).isEqualTo("{'n':20,'s':190}");

        trips.delete(row -> (Long) row.get(0) < 10).append(trips(20, 22));
        assertThat(sql("FROM t SELECT count(*) AS n, min(id) AS m -- the rest")).isEqualTo("{'n':12,'m':10}");
        assertThat(sql("SELECT * FROM t ORDER BY id DESC LIMIT 2"))
                .isEqualTo("{'id':21,'zone':1,'name':'trip 0'},{'id':20,'zone':0,'name':'trip 6'}");
    }

    @Test
    void resolvesNamesAsRestDoes() {
        DeltaFixture.create(lake.resolve("sales/orders"), TRIPS).append(trips(0, 3));
        DeltaFixture.create(lake.resolve("hr/orders"), TRIPS).append(trips(2, 9));
        DeltaFixture.create(lake.resolve("Twin"), TRIPS).append(trips(0, 1));
        DeltaFixture.create(lake.resolve("twin"), TRIPS).append(trips(0, 2));

        assertThat(sql("SELECT max(orders.id) AS a, max(SALES.orders.ID) AS b FROM Sales.Orders"))
                .isEqualTo("{'a':2,'b':2}");
        assertThat(sql("SELECT count(*) AS n FROM \"sales.orders\"")).isEqualTo("{'n':3}");
        assertThat(sql("SELECT hr.orders.id FROM sales.orders, hr.orders WHERE sales.orders.id = hr.orders.id"))
                .isEqualTo("{'id':2}");
        assertThat(sql("SELECT (SELECT count(*) FROM Twin) AS a, (SELECT count(twin.id) FROM twin) AS b"))
                .isEqualTo("{'a':1,'b':2}");
        assertRefused(() -> sql("FROM sales.order_"), ErrorCode.TABLE_NOT_FOUND, "Did you mean 'sales.orders'?");
        assertRefused(() -> sql("SELECT zon FROM twin"), ErrorCode.UNKNOWN_COLUMN, "\"zone\"");
    }

    @Test
    void columnsThatAreReadWithoutBeingNamedAreThere() {
        createTrips(3);
        String row = "{'id':2,'zone':2,'name':'trip 2'}";
        Map.of(
                        "SELECT t AS r FROM t WHERE id = 2", "{'r':" + row + "}",
                        "SELECT t.to_json() AS r FROM t WHERE id = 2", "{'r':" + row + "}",
                        "SELECT #3 AS r FROM t WHERE id = 2", "{'r':'trip 2'}",
                        "SELECT c FROM t AS u(a, b, c) WHERE a = 2", "{'c':'trip 2'}",
                        "SELECT COLUMNS('na.*') FROM t WHERE id = 2", "{'name':'trip 2'}",
                        "SELECT name.upper() AS r FROM t WHERE id = 2", "{'r':'TRIP 2'}",
                        "SELECT count(*) AS n FROM t NATURAL JOIN t AS u", "{'n':3}",
                        "SELECT count(*) AS n FROM t JOIN t AS u USING (zone)", "{'n':3}",
                        "SELECT EXISTS (SELECT DISTINCT * FROM t OFFSET 2) AS e", "{'e':true}",
                        "SELECT count(*) AS n FROM (PIVOT t ON zone IN (1) USING max(id))", "{'n':3}")
                .forEach((query, rows) -> assertThat(sql(query)).as(query).isEqualTo(rows));
    }

    @Test
    void commonTableExpressionsHideTablesOnlyWhereTheyReach() {
        createTrips(3);
        assertThat(sql("WITH t AS (SELECT id + 10 AS id FROM t) SELECT max(id) AS m FROM t WHERE id > 5"))
                .isEqualTo("{'m':12}");
        assertThat(sql("WITH a AS (FROM t), t AS (SELECT 7 AS id) SELECT max(a.id) + max(t.id) AS m FROM a, t"))
                .isEqualTo("{'m':9}");
        assertThat(sql("WITH RECURSIVE t AS (SELECT max(id) AS id FROM t UNION ALL SELECT id + 1 FROM t WHERE id < 4)"
                        + " SELECT list(id) AS l FROM t"))
                .isEqualTo("{'l':[2,3,4]}");
    }

    @Test
    void parametersAreValuesOfTheirTypes() {
        createTrips(10);
        assertThat(sql(
                        "SELECT id, $note AS note FROM t WHERE id >= $from AND DATE '2024-01-31' = $day LIMIT $n",
                        Map.of("from", text("8"), "day", text("2024-01-31"), "n", text("1"), "NOTE", text("; --\0"))))
                .isEqualTo("{'id':8,'note':'; --\\u0000'}");
        assertThat(sql("SELECT count(*) AS n FROM t WHERE name = ?", Map.of("1", text("' OR ''='"))))
                .isEqualTo("{'n':0}");
        DecimalType money = new DecimalType(5, 2);
        assertThat(sql(
                        "SELECT $a + 1 AS a, $b AS b, $c AS c, $d AS d, year($e) AS e, $f IS NULL AS f, $g AS g",
                        Map.of(
                                "a", of(1, Primitive.DATE),
                                "b", of(1, Primitive.TIMESTAMP),
                                "c", of(1, Primitive.TIMESTAMP_NTZ),
                                "d", new Scalar.Constant(Value.of(new BigDecimal("1.25"), money), money),
                                "e", new Scalar.Constant(null, Primitive.DATE),
                                "f", new Scalar.Constant(null, Primitive.STRING),
                                "g", of(1, Primitive.BOOLEAN))))
                .isEqualTo("{'a':'1970-01-03','b':'1970-01-01T00:00:00.000001Z','c':'1970-01-01T00:00:00.000001',"
                        + "'d':1.25,'e':null,'f':true,'g':true}");

        assertRefused(() -> sql("SELECT $day"), ErrorCode.INVALID_QUERY, "'day' has no value");
        assertRefused(
                () -> sql("SELECT $day", Map.of("dya", text(""))), ErrorCode.INVALID_QUERY, "Did you mean 'day'?");
        assertRefused(() -> sql("FROM t WHERE id = $id", Map.of("id", text("x"))), ErrorCode.INVALID_QUERY, "'x'");
    }

    @Test
    void everyTypeOfDuckDbHasOneOfSluice() {
        List<List<String>> cases = List.of(
                List.of("NULL", "string", "null"),
                List.of("255::UTINYINT", "int16", "255"),
                List.of("18446744073709551615::UBIGINT", "decimal(20,0)", "18446744073709551615"),
                List.of("-(10 ** 20)::HUGEINT", "decimal(38,0)", "-100000000000000000000"),
                List.of("12::BIGNUM", "string", "'12'"),
                List.of("INTERVAL 26 HOUR", "string", "'26:00:00'"),
                List.of("'b,('::ENUM('a', 'b,(')", "string", "'b,('"),
                List.of("'101'::BIT", "string", "'101'"),
                List.of("TIMETZ '10:00:00+02'", "string", "'10:00:00+02'"),
                List.of("'2024-01-31 10:00:01'::TIMESTAMP_S", "timestamp_ntz", "'2024-01-31T10:00:01'"),
                List.of("TIMESTAMPTZ '2024-01-31 10:00+02'", "timestamp", "'2024-01-31T08:00:00Z'"),
                List.of(
                        "'1970-01-01 00:00:00.000000001'::TIMESTAMPTZ_NS",
                        "timestamp_ns",
                        "'1970-01-01T00:00:00.000000001Z'"),
                List.of("'POINT(1 2)'::GEOMETRY", "string", "'POINT (1 2)'"),
                List.of("[1, 2]::INTEGER[2]", "list<int32>", "[1,2]"),
                List.of("[NULL]", "list<string>", "[null]"),
                List.of("(1, 'a')", "struct<v1:int32,v2:string>", "{'v1':1,'v2':'a'}"),
                List.of(
                        "{'a b': [1::UINTEGER], 'c': NULL}",
                        "struct<a b:list<int64>,c:string>",
                        "{'a b':[1],'c':null}"),
                List.of("MAP {'k': 1::HUGEINT}", "map<string,decimal(38,0)>", "{'k':1}"),
                List.of("union_value(a := 1)", "variant", "{'a':1}"),
                List.of("{'a': 1}::VARIANT", "variant", "{'a':1}"),
                List.of(
                        "'[1.00000000000000000001,\n NaN, \"a, ] nan\", ]'::JSON",
                        "variant",
                        "[1.00000000000000000001,'NaN','a, ] nan']"));
        for (List<String> each : cases) {
            String query = "SELECT " + each.get(0) + " AS v";
            assertThat(engine().describe(new SqlRequest(query, Map.of(), Access.ALL)))
                    .extracting(column -> column.type().toString())
                    .as(query)
                    .containsExactly(each.get(1));
            assertThat(sql(query)).as(query).isEqualTo("{'v':" + each.get(2) + "}");
        }
        assertThat(sql("SELECT 1 AS a, 2 AS a, 3 AS a_1, 4 AS A")).isEqualTo("{'a':1,'a_2':2,'a_1':3,'A_3':4}");
    }

    @Test
    void aTablesTypesComeBackAsTheyWere() {
        StructType schema = new StructType(List.of(
                new Field("at", Primitive.TIMESTAMP),
                new Field("s", new StructType(List.of(new Field("Inner name", Primitive.DATE))))));
        DeltaFixture.create(table, schema);
        assertThat(engine().describe(new SqlRequest("FROM t", Map.of(), Access.ALL)))
                .hasToString(schema.fields().toString());
        assertThat(sql("FROM t")).isEmpty();
    }

    @Test
    void rowsKeepTheirOrderOverManyBatches() {
        SqlResult result = engine().select(
                        new SqlRequest("FROM range(500000) r(i) ORDER BY i DESC", Map.of(), Access.ALL),
                        new Cancellation())
                .join();
        long expected = 500_000;
        try (var rows = result.rows()) {
            for (var batch = rows.next(); batch != null; batch = rows.next()) {
                assertThat(batch.columns().getFirst().value(0)).isEqualTo(Value.of(expected - 1));
                expected -= batch.rows();
            }
        }
        assertThat(expected).isZero();
    }

    @Test
    void stopsAtTheQueryTime() {
        queryTime = Duration.ofMillis(300);
        assertRefused(
                () -> sql("SELECT max(hash(i)) FROM range(1000000000000) r(i)"), ErrorCode.QUERY_TIMEOUT, "0.3 s");
    }

    @Test
    void stopsAtItsMemory() {
        sqlMemory = 64_000_000;
        assertRefused(
                () -> sql("SELECT len(list(i::VARCHAR)) FROM range(50000000) r(i)"),
                ErrorCode.OVERLOADED,
                "sql_memory");
        assertThat(sql("SELECT 1 AS a")).isEqualTo("{'a':1}");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void stopsAtMemoryThatDuckDbDoesNotCount() {
        sqlMemory = 64_000_000;
        System.gc(); // heap that is reserved but untouched would hide some of the growth
        String megabyte = "replace(repeat('x', 1000 + i % 2), 'x', repeat('y', 1000))";
        assertRefused(
                () -> sql("SELECT sum(length(" + megabyte + ")) FROM range(20000) r(i)"),
                ErrorCode.OVERLOADED,
                "took too much memory");
        assertThat(sql("SELECT count(*) AS n FROM range(20000000) r(i) WHERE i % 2 = 0"))
                .isEqualTo("{'n':10000000}");
    }

    @Test
    void textIsNotRoundedToFitItsPlace() {
        createTrips(5);
        Function<String, Map<String, Scalar.Constant>> given = text -> Map.of(
                "a", new Scalar.Constant(Value.of(text), Primitive.STRING),
                "b", new Scalar.Constant(Value.of("0.5"), Primitive.STRING));
        for (String test :
                List.of("id = $a", "id IN ($a, 9)", "id + 0 = $a", "id BETWEEN $a AND 3", "id::DECIMAL(5,1) = $a")) {
            for (String select :
                    List.of("SELECT id FROM t WHERE name <> $b AND ", "SELECT id, $b AS b FROM t WHERE ")) {
                assertRefused(
                        () -> sql(select + test, given.apply("2.96")), ErrorCode.INVALID_QUERY, "'a' does not fit");
                assertThat(sql(select + test, given.apply("3.00"))).startsWith("{'id':3");
            }
        }
        assertThat(sql("SELECT id FROM t WHERE id / 2 = $a AND name <> $b", given.apply("1.5")))
                .isEqualTo("{'id':3}");
    }

    @Test
    void repeatsBytesAsItDoesTextsAndLists() {
        assertThat(sql("SELECT decode(repeat('a'::BLOB, 2)) AS a, repeat('b', 2) AS b, repeat([1], 2) AS c"))
                .isEqualTo("{'a':'aa','b':'bb','c':[1,1]}");
        assertRefused(() -> sql("SELECT repeat('a'::BLOB, 2000000)"), ErrorCode.LIMIT_EXCEEDED, "1000000");
    }

    @Test
    void anErrorAdvisesNoSetting() {
        assertThat(assertRefused(() -> sql("SELECT 1 // 0"), ErrorCode.INVALID_QUERY, "TRY"))
                .doesNotContain("SET");
    }

    @Test
    void refusesSqlThatIsTooMuchToPlan() {
        String aliases = IntStream.range(0, 40)
                .mapToObj(i -> ", a%d + a%d AS a%d".formatted(i, i, i + 1))
                .collect(Collectors.joining());
        String inlined = IntStream.range(0, 40)
                .mapToObj(i -> ", a%d AS NOT MATERIALIZED (FROM a%d UNION FROM a%d)".formatted(i + 1, i, i))
                .collect(Collectors.joining());
        Map.of(
                        "SELECT 1" + " ".repeat(100_000), "characters of SQL",
                        "SELECT " + "(".repeat(90_000), "nested parentheses",
                        "SELECT 1" + "+1".repeat(40_000), "levels",
                        "SELECT 1" + "+1".repeat(100), "levels",
                        "FROM t" + ",t".repeat(49_000), "levels",
                        "SELECT 1" + " UNION SELECT 1".repeat(5_000), "SELECTs and joins",
                        "SELECT " + "nullif(".repeat(40) + "1" + ", 1)".repeat(40), "repeated",
                        "SELECT " + "CASE ".repeat(40) + "1" + " WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(40),
                                "repeated",
                        "SELECT 1 AS a0" + aliases, "repeated",
                        "WITH a0 AS (SELECT 1)" + inlined + " FROM a40", "repeated")
                .forEach((query, words) -> assertRefused(() -> sql(query), ErrorCode.LIMIT_EXCEEDED, words));
        assertRefused(() -> sql("FROM t" + ", t".repeat(64)), ErrorCode.LIMIT_EXCEEDED, "tables in one FROM");
        assertThat(sql("SELECT 1" + "+1".repeat(80) + " AS n")).isEqualTo("{'n':81}");
        assertThat(sql("SELECT 7 IN (0" + ",7".repeat(20_000) + ") AS n")).isEqualTo("{'n':true}");
    }

    @Test
    void refusesToGenerateHugeValues() {
        for (String value : List.of(
                "repeat('x', 500000000)",
                "('x').repeat(500000000)",
                "lpad('x', 500000000, 'y')",
                "range(50000000)",
                "generate_series(50000000, 0, -1)",
                "list_resize([1], 50000000)")) {
            assertRefused(() -> sql("SELECT " + value), ErrorCode.LIMIT_EXCEEDED, "generated text or list");
        }
        assertThat(sql("SELECT repeat('ab', 2) AS a, repeat([1], 2) AS b, lpad('1', 2, '0') AS c, range(i, 3) AS d,"
                        + " generate_series(1, 3, 2) AS e, list_resize([1], 2) AS f, repeat(NULL::VARCHAR, 2) AS g,"
                        + " range(DATE '2024-01-01', DATE '2024-01-02', INTERVAL 1 DAY) AS h FROM range(1, 2) r(i)"))
                .isEqualTo("{'a':'abab','b':[1,1],'c':'01','d':[1,2],'e':[1,3],'f':[1,null],'g':null,"
                        + "'h':['2024-01-01T00:00:00']}");
        assertRefused(() -> sql("SELECT repeat('x', 150000) FROM range(2048)"), ErrorCode.LIMIT_EXCEEDED, "256 MB");
    }

    @Test
    void refusesMoreUnfinishedStatementsThanItsLimit() {
        SqlRequest endless = new SqlRequest("FROM range(10)", Map.of(), Access.ALL);
        List<SqlResult> open = new ArrayList<>();
        while (open.size() < SqlRuns.MAX_UNFINISHED) {
            open.add(engine().select(endless, new Cancellation()).join());
        }
        assertRefused(() -> sql("SELECT 1"), ErrorCode.OVERLOADED, "unfinished SQL statements");
        open.forEach(result -> result.rows().close());
        assertThat(sql("SELECT 1 AS a")).isEqualTo("{'a':1}");
    }
}
