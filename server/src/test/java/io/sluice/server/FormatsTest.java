package io.sluice.server;

import static io.sluice.model.type.Primitive.BOOLEAN;
import static io.sluice.model.type.Primitive.DATE;
import static io.sluice.model.type.Primitive.DOUBLE;
import static io.sluice.model.type.Primitive.INT32;
import static io.sluice.model.type.Primitive.INT64;
import static io.sluice.model.type.Primitive.STRING;
import static io.sluice.model.type.Primitive.TIMESTAMP_NTZ;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.engine.EngineChoice;
import io.sluice.model.ErrorCode;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.testkit.ParquetFixture;
import io.sluice.testkit.naive.RandomTable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipInputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class FormatsTest extends ServerTestBase {
    private Path source() {
        return lake.resolve("t.parquet");
    }

    @ParameterizedTest
    @CsvSource({"INDEX,1,1", "INDEX,2,20000", "DUCKDB,3,7", "DUCKDB,4,20000"})
    void everyTypeReadsBackEqual(EngineChoice engine, int seed, int count) throws Exception {
        choice = engine;
        RandomTable table = RandomTable.generate(seed, count);
        ParquetFixture.write(source(), table.schema(), table.rows());
        assertReadsBack("", "*", "true");
        // Without nested columns, the index answers.
        List<String> flat = table.schema().fields().stream()
                .filter(field -> field.type().isComparable())
                .map(field -> '"' + field.name() + '"')
                .toList();
        assertReadsBack("&$select=" + String.join(",", flat), String.join(",", flat), "true");
        assertReadsBack("&$filter=id lt 0", "*", "false");
    }

    @ParameterizedTest
    @CsvSource({"30001,0", "4001,5000"}) // a batch of long rows is divided
    void deeplyNestedValuesReadBackEqual(int count, int padding) throws Exception {
        List<Object> nulls = row((Object) null);
        List<List<Object>> shapes = List.of(
                row(List.of(List.of(1, 2), List.of(), nulls), Map.of("a", row(true, List.of("x", ""))), Map.of(1, 0.5)),
                row(null, null, null),
                row(List.of(), Map.of(), Map.of()),
                row(nulls, Map.of("b", row(null, null), "c", row(false, nulls)), Map.of(2, -0.0)));
        ParquetFixture.write(
                source(),
                schema(
                        "grid", new ListType(new ListType(INT32)),
                        "tags", new MapType(STRING, schema("on", BOOLEAN, "words", new ListType(STRING))),
                        "weights", new MapType(INT32, DOUBLE),
                        "padding", STRING),
                rows(count, i -> {
                    List<Object> shape = shapes.get(i % 7 % 4);
                    return row(shape.get(0), shape.get(1), shape.get(2), "x".repeat(padding));
                }));
        assertReadsBack("", "*", "true");
    }

    @Test
    void columnsWithoutValuesReadBackEqual() throws Exception {
        ParquetFixture.write(
                source(),
                schema("n", INT32, "s", STRING, "b", BOOLEAN, "l", new ListType(STRING)),
                rows(9, _ -> row(null, null, null, List.of())));
        assertReadsBack("", "*", "true");
    }

    @Test
    void parquetBoundsLoseNoRowsToAReadersFilter() throws Exception {
        sql("COPY (SELECT range AS id, -range / 8 AS x, 'n' || range AS s, (range - 9)::DECIMAL(30,2) AS d"
                + " FROM range(900000)) TO '" + source() + "'");
        Path copy = Files.write(
                cacheFolder.resolve("copy"), get("/api/t?$format=parquet").ok().bytes());
        assertThat(sql("SELECT num_row_groups > 2 FROM parquet_file_metadata('" + copy + "')"))
                .containsExactly("true");
        assertThat(sql("SELECT id FROM read_parquet('" + copy + "') WHERE x = 0 AND s = 'n0' AND d = -9"))
                .containsExactly("0");
        assertThat(sql("SELECT id FROM read_parquet('" + copy + "') WHERE id > 899998 AND x < -9 AND d > 9"))
                .containsExactly("899999");
    }

    @ParameterizedTest
    @EnumSource(names = {"INDEX", "DUCKDB"})
    void ndjsonHasTheRowsOfJson(EngineChoice engine) throws IOException {
        choice = engine;
        RandomTable table = RandomTable.generate(7, 300);
        ParquetFixture.write(source(), table.schema(), table.rows());
        List<JsonNode> lines = new ArrayList<>();
        for (String line :
                get("/api/t", "Accept", "application/x-ndjson").text().lines().toList()) {
            lines.add(new ObjectMapper().readTree(line));
        }
        assertThat(lines)
                .hasSize(300)
                .containsExactlyElementsOf(get("/api/t").json().get("value"));
    }

    @ParameterizedTest
    @EnumSource(names = {"INDEX", "DUCKDB"})
    void csvDisarmsFormulasAndCsvExactAltersNothing(EngineChoice engine) {
        choice = engine;
        List<Object> texts = row("=1+1", "-5.5", "+1-2", " @x", "\tx", "a,\"b\"\n", "", null, "\uFF1Dx", "a;=b");
        ParquetFixture.write(
                source(), schema("=name", STRING, "n", INT32), rows(texts.size(), i -> row(texts.get(i), -i)));
        assertThat(get("/api/t?$format=csv").text()).isEqualTo("""
                        '=name,n
                        '=1+1,0
                        -5.5,-1
                        '+1-2,-2
                        ' @x,-3
                        "'\tx",-4
                        "a,""b""
                        ",-5
                        "",-6
                        ,-7
                        '\uFF1Dx,-8
                        "a;=b",-9
                        """);
        Response exact = get("/api/t?$top=8", "Accept", "text/csv");
        assertThat(exact.text()).isEqualTo("""
                        =name,n
                        =1+1,0
                        -5.5,-1
                        +1-2,-2
                         @x,-3
                        "\tx",-4
                        "a,""b""
                        ",-5
                        "",-6
                        ,-7
                        """);
        assertThat(exact.header("Content-Disposition")).isEqualTo("attachment; filename=\"t.csv\"");
    }

    @ParameterizedTest
    @EnumSource(names = {"INDEX", "DUCKDB"})
    void xlsxWritesAsTextWhatANumberWouldNotHold(EngineChoice engine) throws Exception {
        choice = engine;
        LocalDateTime noon = LocalDateTime.of(2024, 1, 31, 12, 0);
        ParquetFixture.write(
                source(),
                schema(
                        "s",
                        STRING,
                        "i",
                        INT64,
                        "d",
                        new DecimalType(30, 18),
                        "x",
                        DOUBLE,
                        "day",
                        DATE,
                        "at",
                        TIMESTAMP_NTZ,
                        "l",
                        new ListType(BOOLEAN)),
                List.of(
                        row(
                                "=1<2 & ",
                                999_999_999_999_999L,
                                new BigDecimal("1.500000000000000000"),
                                0.1,
                                noon.toLocalDate(),
                                noon,
                                List.of(true)),
                        row(
                                "\u0001_x0041_\r",
                                1_000_000_000_000_001L,
                                new BigDecimal("1.000000000000000001"),
                                Double.NaN,
                                LocalDate.of(1900, 1, 1),
                                noon.withNano(1000),
                                null)));
        assertThat(cells(get("/api/t?$format=xlsx")))
                .containsExactly(
                        "'s",
                        "'i",
                        "'d",
                        "'x",
                        "'day",
                        "'at",
                        "'l",
                        "'=1<2 & ",
                        "999999999999999",
                        "1.500000000000000000",
                        "0.1",
                        "45322",
                        "45322.5",
                        "'[true]",
                        "'_x0001__x005F_x0041_\r",
                        "'1000000000000001",
                        "'1.000000000000000001",
                        "'NaN",
                        "'1900-01-01",
                        "'2024-01-31T12:00:00.000001",
                        "");
    }

    @Test
    void xlsxWritesTheEndOfADayAsText() throws Exception {
        sql("COPY (SELECT unnest([TIME '12:00:00', TIME '24:00:00']) AS t) TO '" + source() + "'");
        assertThat(cells(get("/api/t?$format=xlsx"))).containsExactly("'t", "0.5", "'24:00:00");
    }

    @Test
    void xlsxRefusesWhatAWorksheetCannotHold() throws Exception {
        sql("COPY (SELECT range AS id, repeat('x', CASE range WHEN 150000 THEN 32768 ELSE 1 END) AS s"
                + " FROM range(1048576)) TO '" + source() + "'");
        get("/api/t?$format=xlsx&$select=id").assertError(ErrorCode.LIMIT_EXCEEDED, "1048575 rows");
        get("/api/t?$format=xlsx&$top=150001").assertError(ErrorCode.LIMIT_EXCEEDED, "'s'", "32767 characters");
        get("/api/t?$format=xlsx&$select=id&$skip=1").ok();
    }

    @Test
    void choosesByOptionThenByAccept() {
        ParquetFixture.write(source(), schema("id", INT32), rows(3, FormatsTest::row));
        assertThat(get("/api/t", "Accept", "text/csv;q=0.5, application/vnd.apache.parquet")
                        .header("Content-Type"))
                .isEqualTo("application/vnd.apache.parquet");
        Response csv = get("/api/t?$format=CSV&$count=true&$top=1", "Accept", "application/json");
        assertThat(csv.text()).isEqualTo("id\n0\n");
        assertThat(csv.header("Sluice-Count")).isEqualTo("3");
        get("/api/t?$format=yaml").assertError(ErrorCode.NOT_ACCEPTABLE, "'yaml'", "csv-exact");
    }

    /** Has DuckDB compare both binary formats, row by row and in their types, with a SELECT on the source. */
    private void assertReadsBack(String options, String columns, String filter) throws Exception {
        Path parquet = Files.write(
                cacheFolder.resolve("copy"),
                get("/api/t?$format=parquet" + options).ok().bytes());
        byte[] arrow = get("/api/t?$format=arrow" + options).ok().bytes();
        try (var memory = new RootAllocator();
                var stream = ArrowArrayStream.allocateNew(memory);
                var connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:")) {
            Data.exportArrayStream(memory, new ArrowStreamReader(new ByteArrayInputStream(arrow), memory), stream);
            connection.registerArrowStream("arrow", stream);
            sql(connection, "CREATE TABLE wanted AS SELECT " + columns + " FROM '" + source() + "' WHERE " + filter);
            sql(connection, "CREATE TABLE from_parquet AS FROM read_parquet('" + parquet + "')");
            sql(connection, "CREATE TABLE from_arrow AS FROM arrow");
            for (String query :
                    List.of("SELECT column_name || column_type FROM (DESCRIBE ?)", "SELECT r::VARCHAR FROM ? r")) {
                List<String> wanted = sql(connection, query.replace("?", "wanted"));
                assertThat(sql(connection, query.replace("?", "from_parquet"))).isEqualTo(wanted);
                assertThat(sql(connection, query.replace("?", "from_arrow"))).isEqualTo(wanted);
            }
        }
    }

    /** Runs a statement in a DuckDB of its own, and gives the first column of its result. */
    static List<String> sql(String statement) throws SQLException {
        try (var connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:")) {
            return sql(connection, statement);
        }
    }

    private static List<String> sql(DuckDBConnection connection, String text) throws SQLException {
        List<String> values = new ArrayList<>();
        try (var statement = connection.createStatement()) {
            if (statement.execute(text)) {
                for (var rows = statement.getResultSet(); rows.next(); ) {
                    values.add(rows.getString(1));
                }
            }
        }
        return values;
    }

    /** Every cell in turn, with an apostrophe before text. Each part of the file must be XML. */
    private static List<String> cells(Response response) throws Exception {
        Document part = null;
        try (var zip = new ZipInputStream(new ByteArrayInputStream(response.ok().bytes()), UTF_8)) {
            while (zip.getNextEntry() != null) {
                part = DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(new ByteArrayInputStream(zip.readAllBytes()));
            }
        }
        NodeList cells = part.getElementsByTagName("c");
        return IntStream.range(0, cells.getLength())
                .mapToObj(i -> (Element) cells.item(i))
                .map(cell -> (cell.getAttribute("t").equals("inlineStr") ? "'" : "") + cell.getTextContent())
                .toList();
    }
}
