package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ErrorCode;
import io.sluice.model.access.TableGrant;
import io.sluice.model.bind.Access;
import io.sluice.testkit.DeltaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** SQL reaches the tables that its caller may see, and nothing else. DuckDB itself may read every file here. */
class SelectGuardTest extends SqlTestBase {
    private Path note;

    @BeforeEach
    void writeFiles() throws IOException {
        createTrips(10);
        note = Files.writeString(temporary.resolve("note.csv"), "word\nprivate\n");
    }

    private void assertAllRefused(ErrorCode code, String words, String... statements) {
        for (String statement : statements) {
            assertThat(assertRefused(() -> sql(statement.replace("FILE", note.toString())), code, words))
                    .doesNotContain("private");
        }
    }

    @Test
    void refusesTableFunctions() {
        assertAllRefused(
                ErrorCode.INVALID_QUERY,
                "is not allowed; generate_series",
                "FROM read_csv('FILE')",
                "FROM \"READ_TEXT\"('FILE')",
                "FROM system.main.read_blob('FILE')",
                "FROM glob('FILE')",
                "FROM query('SELECT 1')",
                "FROM query_table('FILE')",
                "FROM histogram('FILE', word)",
                "FROM json_execute_serialized_sql('')",
                "FROM duckdb_settings()",
                "FROM duckdb_secrets()",
                "FROM duckdb_databases()",
                "FROM pragma_database_size()",
                "FROM enable_logging()",
                "FROM range((SELECT count(*) FROM read_csv('FILE')))",
                "SELECT 1 LIMIT (SELECT count(*) FROM read_csv('FILE'))",
                "SELECT * REPLACE ((FROM read_csv('FILE')) AS id) FROM t",
                "SELECT sum(id) OVER (ORDER BY (FROM read_csv('FILE'))) FROM t",
                "WITH unused AS (FROM read_csv('FILE')) SELECT 1",
                "FROM t, LATERAL (VALUES ((FROM read_csv('FILE'))))",
                "PIVOT read_csv('FILE') ON word IN ('a')");
        assertThat(sql("SELECT count(*) AS n FROM range(2), generate_series(1, 2), unnest([1, 2]), json_each('[1]')"))
                .isEqualTo("{'n':8}");
    }

    @Test
    void findsNoFileOrCatalogByName() {
        assertAllRefused(
                ErrorCode.TABLE_NOT_FOUND,
                "There is no table",
                "FROM 'FILE'",
                "FROM \"FILE\"",
                "FROM '../note.csv'",
                "FROM note.csv",
                "TABLE 'FILE'",
                "FROM duckdb_databases",
                "FROM pragma_database_list",
                "FROM information_schema.tables",
                "FROM pg_catalog.pg_settings",
                "FROM pg_settings",
                "FROM sqlite_master",
                "FROM memory.main.t",
                "FROM copy_1.main.held",
                "FROM temp.main.guarded_0",
                "FROM guarded_0",
                "FROM scratch_1",
                "FROM sluice_input");
    }

    @Test
    void aCommonTableExpressionCoversOnlyItsScope() {
        assertAllRefused(
                ErrorCode.TABLE_NOT_FOUND,
                "There is no table",
                "WITH pg_settings AS (FROM pg_settings) FROM pg_settings",
                "WITH a AS (FROM pg_settings), pg_settings AS (SELECT 1) FROM a",
                "WITH RECURSIVE pg_settings AS (FROM pg_settings) FROM pg_settings",
                "WITH RECURSIVE pg_settings AS (FROM pg_settings UNION FROM pg_settings) FROM pg_settings",
                "WITH RECURSIVE \"FILE\" AS (SELECT '' EXCEPT FROM \"FILE\") FROM \"FILE\"",
                "FROM (WITH pg_settings AS (SELECT 1) SELECT 1), pg_settings",
                "(WITH \"FILE\" AS (SELECT '') SELECT '') UNION FROM \"FILE\"",
                "WITH pg_settings AS (SELECT 1) FROM pg_catalog.pg_settings",
                "WITH \"pg_catalog.pg_settings\" AS (SELECT 1) FROM pg_catalog.pg_settings",
                "WITH \"s\u212Aipped\" AS (SELECT 1) FROM skipped");
    }

    @Test
    void refusesEveryOtherStatement() {
        assertAllRefused(
                ErrorCode.INVALID_QUERY,
                "Only one SELECT",
                "COPY t TO 'FILE'",
                "COPY (SELECT 1) TO 'FILE'",
                "ATTACH 'FILE.db'",
                "EXPORT DATABASE 'FILE.d'",
                "PRAGMA database_list",
                "SET threads = 1",
                "SET VARIABLE a = 1",
                "LOAD json",
                "CALL duckdb_settings()",
                "EXPLAIN FROM t",
                "CREATE MACRO m() AS 1",
                "CREATE TABLE u AS FROM t",
                "DELETE FROM t",
                "SELECT 1; COPY t TO 'FILE'",
                "PIVOT t ON zone");
        assertAllRefused(ErrorCode.INVALID_QUERY, "exactly one SELECT", "SELECT 1; SELECT 2", ";", "-- nothing");
        assertAllRefused(ErrorCode.INVALID_QUERY, "NUL", "SELECT 1\0; COPY t TO 'FILE'");
        assertAllRefused(ErrorCode.INVALID_QUERY, "syntax error", "SELECT 1) AS a, read_csv('FILE') --");
        assertAllRefused(
                ErrorCode.INVALID_QUERY,
                "not allowed",
                "WITH d AS (DELETE FROM t RETURNING *) FROM d",
                "WITH d AS (INSERT INTO t VALUES (1) RETURNING *) FROM d",
                "DESCRIBE t",
                "DESCRIBE 'FILE'",
                "SHOW ALL TABLES",
                "FROM (SUMMARIZE t)",
                "FROM t AT (VERSION => 0)");
        assertThat(note).hasContent("word\nprivate\n");
    }

    @Test
    void refusesFunctionsThatReachPastTheirArguments() {
        assertAllRefused(
                ErrorCode.INVALID_QUERY,
                "is unknown or not allowed",
                "SELECT current_setting('temp_directory')",
                "SELECT ('temp_directory').current_setting()",
                "SELECT name.CURRENT_SETTING() FROM t",
                "SELECT list_transform(['threads'], lambda x: system.main.current_setting(x))",
                "SELECT getenv('HOME')",
                "SELECT getvariable('a')",
                "SELECT current_query()",
                "SELECT pg_catalog.pg_get_viewdef(1)",
                "SELECT get_block_size('memory')",
                "SELECT json_serialize_plan('FROM ''FILE''')",
                "SELECT stats(id) FROM t",
                "SELECT sleep_ms(1)",
                "SELECT sluice_test(1, id) FROM t");
    }

    @Test
    void tablesHaveNoVirtualColumns() {
        for (String column : List.of("filename", "file_row_number", "file_index", "rowid", "pos", "c0")) {
            assertAllRefused(
                    ErrorCode.UNKNOWN_COLUMN, column, "SELECT " + column + " FROM t", "SELECT t." + column + " FROM t");
        }
    }

    @Test
    void whatIsHiddenLooksAbsent() {
        DeltaFixture.create(lake.resolve("salaries"), TRIPS);
        Access partner = role(Map.of("t", rowsWhere("name eq 'trip 1'", "name")), Set.of());

        assertThat(sql("FROM t", partner)).isEqualTo("{'id':1,'zone':1},{'id':8,'zone':8}");
        assertThat(assertRefused(() -> sql("SELECT nam FROM t", partner), ErrorCode.UNKNOWN_COLUMN, "nam"))
                .doesNotContain("name");
        assertRefused(() -> sql("FROM t WHERE name = ''", partner), ErrorCode.UNKNOWN_COLUMN, "not found");
        String hidden = assertRefused(() -> sql("FROM salaries", partner), ErrorCode.TABLE_NOT_FOUND, "'t'");
        assertThat(assertRefused(() -> sql("FROM salariez", partner), ErrorCode.TABLE_NOT_FOUND, "'t'"))
                .isEqualTo(hidden.replace("salaries", "salariez"));
    }

    @Test
    void noExpressionMeetsARowThatIsHiddenOrDeleted() {
        DeltaFixture codes = DeltaFixture.table(lake.resolve("codes"), TRIPS)
                .withDeletionVectors()
                .create()
                .append(LongStream.range(0, 3000)
                        .mapToObj(id -> List.<Object>of(id, (int) (id % 2), id % 2 == 0 ? "7" : "private"))
                        .toList());
        tables.put("codes", tables.get(Ask.TABLE));
        views.put(
                "shown",
                new EngineSettings.View(
                        "FROM codes WHERE zone::VARCHAR || '' = '0'", false, EngineSettings.Rights.OWNER));
        TableGrant even = rowsWhere("id mod 2 eq 0");
        Access partner = role(Map.of("codes", even), Set.of("shown"));
        List<String> tests = List.of(
                "name::INTEGER = 7",
                "CASE WHEN name = 'private' THEN error(name) ELSE true END",
                "ln(1 - zone) = 0",
                "9223372036854775807 + zone > 0",
                "strptime(name, '%d') IS NOT NULL",
                "name::INTEGER IN (FROM range(9))");

        for (String source : List.of("codes", "shown")) {
            tests.forEach(test -> assertThat(sql("SELECT count(*) AS n FROM " + source + " WHERE " + test, partner))
                    .isEqualTo("{'n':1500}"));
            assertRefused(() -> sql("SELECT name::DATE FROM " + source, partner), ErrorCode.INVALID_QUERY, "not shown");
        }
        codes.delete(row -> row.get(1).equals(1));
        tests.forEach(test ->
                assertThat(sql("SELECT count(*) AS n FROM codes WHERE " + test)).isEqualTo("{'n':1500}"));
    }

    @Test
    void anErrorInAScanNamesNoPath() {
        assertRefused(() -> sql("FROM t WHERE name::INTEGER = 1"), ErrorCode.INVALID_QUERY, "'trip 0'");
    }
}
