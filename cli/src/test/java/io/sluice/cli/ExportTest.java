package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.cloud.Clouds;
import io.sluice.cloud.Credentials;
import io.sluice.cloud.StorageUrl;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.storage.remote.Container;
import io.sluice.testkit.DeltaFixture;
import io.sluice.testkit.ParquetFixture;
import io.sluice.testkit.cloud.Emulator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ExportTest {
    private static final StructType IDS = new StructType(List.of(new Field("id", Primitive.INT64)));

    @TempDir
    Path home;

    private Run run;

    @BeforeEach
    void writeLake() {
        run = new Run(home, Map.of());
        DeltaFixture.table(home.resolve("lake/sales/orders"), IDS)
                .withDeletionVectors()
                .create()
                .append(List.of(List.of(1L), List.of(2L)))
                .append(List.of(List.of(3L)))
                .delete(row -> row.getFirst().equals(2L));
    }

    @Test
    void replacesTheFileWithTheCurrentRowsInTheirTypes() throws Exception {
        StructType types = new StructType(List.of(
                new Field("at", Primitive.TIMESTAMP),
                new Field("price", new DecimalType(10, 2)),
                new Field("places", new ListType(new StructType(List.of(new Field("Zip Code", Primitive.INT16)))))));
        DeltaFixture.create(home.resolve("lake/empty"), types);
        Files.writeString(home.resolve("out.duckdb"), "earlier");

        assertThat(run.toEnd("export", "lake", "--to", "out.duckdb"))
                .as(run.err::toString)
                .isZero();

        assertThat(column("SELECT id FROM sales.orders ORDER BY id")).containsExactly("1", "3");
        assertThat(column("SELECT column_type FROM (DESCRIBE empty)"))
                .containsExactly("TIMESTAMP WITH TIME ZONE", "DECIMAL(10,2)", "STRUCT(\"Zip Code\" SMALLINT)[]");
        assertThat(run.err.toString()).contains("[2/2] sales.orders, 2 rows");
        assertThat(run.out.toString()).isEmpty();
    }

    @Test
    void namesThatClashAreRenamedAndReported() throws Exception {
        StructType twins = new StructType(List.of(new Field("a", Primitive.INT64), new Field("A", Primitive.INT64)));
        for (String table : List.of("T", "t", "main/t", "information_schema/t")) {
            ParquetFixture.write(home.resolve("lake/" + table + "/a.parquet"), twins, List.of(List.of(1L, 2L)));
        }

        assertThat(run.toEnd("export", "lake", "--to", "out.duckdb"))
                .as(run.err::toString)
                .isZero();

        assertThat(column("SELECT a || '-' || A_1 FROM t_1")).containsExactly("1-2");
        assertThat(column("SELECT table_name FROM duckdb_tables()"))
                .containsExactlyInAnyOrder("T", "t_1", "main.t", "information_schema.t", "orders");
        assertThat(run.err.toString()).contains("Table 't' is renamed 't_1'", "Column 't.A' is renamed 'A_1'");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUnreadableTableFailsItUnlessLeftOut(boolean foundOnlyWhenRead) throws Exception {
        DeltaFixture broken =
                DeltaFixture.create(home.resolve("lake/zones"), IDS).append(List.of(List.of(1L)));
        try (Stream<Path> files = Files.list(home.resolve("lake/zones"))) {
            Path data = files.filter(file -> file.toString().endsWith(".parquet"))
                    .findAny()
                    .orElseThrow();
            Files.writeString(foundOnlyWhenRead ? data : broken.commitFile(1), "{damaged");
        }
        Path earlier =
                Files.writeString(Files.createDirectory(home.resolve("out")).resolve("a.duckdb"), "earlier");

        assertThat(run.toEnd("export", "lake", "--to", "out/a.duckdb")).isOne();

        assertThat(run.err.toString()).contains("zones", "--table").doesNotContain("Exception");
        assertThat(earlier).hasContent("earlier");
        assertThat(home.resolve("out").toFile().list()).containsExactly("a.duckdb");
        assertThat(run.toEnd(
                        "export", "lake", "--to", "out.duckdb", "--table", "SALES.orders", "--table", "sales.orders"))
                .isZero();
        assertThat(column("SELECT table_name FROM duckdb_tables()")).containsExactly("orders");
    }

    @Test
    void aFailureToWriteIsNotBlamedOnTheTable() throws IOException {
        StructType texts = new StructType(List.of(new Field("text", Primitive.STRING)));
        ParquetFixture.write(home.resolve("lake/long/a.parquet"), texts, List.of(List.of("x".repeat(40 << 20))));
        Files.writeString(home.resolve("s.yaml"), "{lake: lake, limits: {sql_memory: 64MB}}");

        assertThat(run.toEnd("export", "--config", "s.yaml", "--to", "out.duckdb"))
                .isOne();

        assertThat(run.err.toString())
                .contains("Cannot write", "limits.sql_memory")
                .doesNotContain("--table");
    }

    @Test
    void saysThatAViewIsNotExported() throws IOException {
        Files.writeString(home.resolve("s.yaml"), "{lake: lake, views: {one: {sql: SELECT 1}}}");

        assertThat(run.toEnd("export", "--config", "s.yaml", "--to", "out.duckdb", "--table", "one"))
                .isEqualTo(2);

        assertThat(run.err.toString()).contains("'one' is a view");
    }

    @Test
    void refusesWhatWouldHarmAnotherFile() throws IOException {
        assertThat(run.toEnd("export", "lake", "--to", "lake/data.parquet")).isEqualTo(2);
        Files.createFile(home.resolve("out.duckdb.wal"));
        assertThat(run.toEnd("export", "lake", "--to", "out.duckdb")).isOne();
        assertThat(run.err.toString()).contains("ends in .duckdb", ".wal file");
        assertThat(home.resolve("out.duckdb")).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource(Emulator.Kind.class)
    void uploadsToAStore(Emulator.Kind kind) throws Exception {
        assumeTrue(kind.isInstalled(), kind + " is not installed");
        try (Emulator emulator = Emulator.start(kind, home.resolve("emulator"))) {
            run.variables.putAll(emulator.environment(emulator.port()));

            assertThat(run.toEnd("export", "lake", "--to", emulator.url() + "-missing/a.duckdb"))
                    .isOne();
            assertThat(run.err.toString()).contains("Cannot write", "-missing").doesNotContain("sales.orders");

            assertThat(run.toEnd("export", "lake", "--to", emulator.url() + "/exports/a.duckdb"))
                    .as(run.err::toString)
                    .isZero();

            Container store = new Clouds(run.variables).open(StorageUrl.parse(emulator.url()), Credentials.NONE);
            try (InputStream bytes =
                    store.read("exports/a.duckdb", 0, Long.MAX_VALUE).bytes()) {
                Files.copy(bytes, home.resolve("out.duckdb"));
            }
        }
        assertThat(column("SELECT id FROM sales.orders ORDER BY id")).containsExactly("1", "3");
    }

    private List<String> column(String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:" + home.resolve("out.duckdb"));
                Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }
}
