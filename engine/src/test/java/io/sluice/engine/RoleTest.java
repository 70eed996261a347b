package io.sluice.engine;

import static io.sluice.model.type.Primitive.INT64;
import static io.sluice.model.type.Primitive.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.access.Role;
import io.sluice.model.access.Roles;
import io.sluice.model.access.TableGrant;
import io.sluice.model.bind.Access;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.StructType;
import io.sluice.testkit.DeltaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What roles show, through queries and through SQL alike. */
class RoleTest extends ViewTestBase {
    private static final StructType PEOPLE = new StructType(List.of(
            new Field("id", INT64),
            new Field("region", STRING),
            new Field("level", INT64),
            new Field("boss", INT64),
            new Field("tags", new ListType(STRING))));

    private DeltaFixture people;

    @BeforeEach
    void writePeople() {
        people = DeltaFixture.table(table, PEOPLE)
                .columnMapping(DeltaFixture.Mapping.NAME)
                .withDeletionVectors()
                .create()
                .append(List.of(
                        Arrays.asList(1L, "north", 1L, 1L, List.of("a")),
                        Arrays.asList(2L, "South", 2L, 1L, List.of()),
                        Arrays.asList(3L, null, null, null, null),
                        Arrays.asList(4L, "null", Long.MAX_VALUE, null, Arrays.asList("b", null))));
    }

    private static Role reading(Map<String, TableGrant> tables, boolean history) {
        return new Role(tables, List.of(Role.EVERY), List.of(), true, history, false);
    }

    private static Access as(Map<String, Object> claims, Role... roles) {
        Map<String, Role> named = new HashMap<>();
        Stream.of(roles).forEach(role -> named.put("role " + named.size(), role));
        return new Roles(named).grants(named.keySet(), claims).access();
    }

    /** With one role for each grant. */
    private static Access as(Map<String, Object> claims, TableGrant... grants) {
        return as(
                claims,
                Stream.of(grants)
                        .map(grant -> reading(Map.of("t", grant), false))
                        .toArray(Role[]::new));
    }

    private static TableGrant only(String rule, String... columns) {
        return new TableGrant(List.of(columns), List.of(), Optional.ofNullable(rule));
    }

    private void assertShows(String rule, Map<String, Object> claims, long... ids) {
        Access access = as(claims, rowsWhere(rule));
        List<Long> wanted = LongStream.of(ids).boxed().toList();
        assertThat(get("t", "$select=id", access).ids()).as(rule).isEqualTo(wanted);
        assertThat(sql("SELECT coalesce(list(id ORDER BY id), []) AS ids FROM t", access))
                .as(rule)
                .isEqualTo("{'ids':" + wanted.toString().replace(" ", "") + "}");
    }

    private void assertDenied(Access access, ErrorCode code, String words) {
        assertRefused(() -> get("t", "", access), code, words);
        assertRefused(() -> sql("FROM t", access), code, words);
        assertThat(catalog(access)).isEmpty();
    }

    private List<Inventory.Table> catalog(Access access) {
        return engine().list(access, new Cancellation()).join().tables();
    }

    @ParameterizedTest
    @EnumSource(names = {"INDEX", "DUCKDB"})
    void aComparisonWithNullHidesTheRow(EngineChoice engine) {
        choice = engine;
        Map<String, Object> none = Map.of();
        assertShows("region ne 'north'", none, 2, 4);
        assertShows("not (region eq 'north')", none, 2, 4);
        assertShows("not (level gt 1 and region eq 'north')", none, 1, 2, 4);
        assertShows("not (region in ('north'))", none, 2, 4);
        assertShows("not contains(region, 'rth')", none, 2, 4);
        assertShows("startswith(region, 'n') ne true", none, 2);
        assertShows("level eq boss", none, 1);
        assertShows("level ne boss", none, 2);
        assertShows("level le boss", none, 1);
        assertShows("1 div (level sub 1) ne 7", none, 2, 4);
        assertShows("tags/all(tag: tag ne 'x')", none, 1, 2);
        assertShows("not tags/any(tag: tag eq 'a')", none, 2);
        assertShows("length(tags) eq 0", none, 2);

        assertShows("region eq null or region eq 'north'", none, 1, 3);
        assertShows("region in (null, 'north')", none, 1, 3);
        assertShows("not (boss eq null)", none, 1, 2);
    }

    @Test
    void aRowOnWhichARuleOverflowsIsHidden() {
        assertShows("level mul level mul level gt 1", Map.of(), 2);
        assertShows("not (level mul level mul level lt 2)", Map.of(), 2);
    }

    @Test
    void noQueryOverflowsOnARowThatIsHiddenOrDeleted() {
        choice = EngineChoice.DUCKDB;
        Stream.of("region ne 'null'", "id eq 1 or boss eq 1", "id mod 4 ne 0", "id le level and level le id")
                .forEach(rule -> assertCubesAreRead(as(Map.of(), rowsWhere(rule)), rule));

        people.delete(row -> (Long) row.getFirst() > 2);

        assertCubesAreRead(Access.ALL, "deleted");
    }

    private void assertCubesAreRead(Access access, String cause) {
        String cube = "(level mul level mul level)";
        String many = LongStream.range(1, 1500).mapToObj(n -> "" + n * n * n).collect(Collectors.joining(","));
        for (String test : List.of(" gt 0", " in (1,8,27,64,125,216,343)", " in (" + many + ")")) {
            assertThatCode(() -> assertThat(
                                    get("t", "$filter=" + cube + test, access).ids())
                            .containsExactly(1L, 2L))
                    .as("%s: %.20s", cause, test)
                    .doesNotThrowAnyException();
        }
        Ask sorted = Ask.of("$first=1&$orderby=" + cube + " desc");
        assertThat(Reply.of(answer(sorted.after(Reply.of(answer(sorted, access))), access))
                        .ids())
                .containsExactly(1L);
    }

    @Test
    void aRuleIgnoresIgnoreCase() {
        tables.put("t", new EngineSettings.Table(List.of(), Optional.empty(), List.of(), List.of("region"), Map.of()));
        assertShows("region eq 'south'", Map.of());
        assertShows("tolower(region) eq 'south'", Map.of(), 2);
        assertThat(get("t", "region=SOUTH", as(Map.of(), rowsWhere("region eq 'South'")))
                        .ids())
                .containsExactly(2L);
    }

    @Test
    void claimsAreValues() {
        assertShows("region eq @claims.region", Map.of("region", "north"), 1);
        assertShows("region eq @claims.region", Map.of("region", "x' or true or 'x"));
        assertShows("level eq @claims.level", Map.of("level", "2"), 2);
        assertShows("level le @claims.org.level", Map.of("org", Map.of("level", 1.5)), 1);
        assertShows("id eq @claims.\"https://example.com/id\"", Map.of("https://example.com/id", 3), 3);
        assertShows("id in @claims.ids", Map.of("ids", List.of(1, "4")), 1, 4);
        assertShows("id in (2, @claims.ids)", Map.of("ids", 3), 2, 3);
        assertShows("id in @claims.ids", Map.of("ids", List.of()));
        assertShows("@claims.tag in tags", Map.of("tag", "b"), 4);
        assertShows("'hr' in @claims.groups or id eq 1", Map.of("groups", List.of("hr")), 1, 2, 3, 4);
        assertShows("@claims.admin or id eq 1", Map.of("admin", false), 1);
    }

    @Test
    void aClaimThatIsMissingOrOfTheWrongTypeGrantsNothing() {
        TableGrant grant = rowsWhere("level ne @claims.level or id eq 1");
        assertDenied(as(Map.of(), grant), ErrorCode.TABLE_NOT_FOUND, "@claims.level");
        for (Object value : List.of("null", "NULL", "", List.of(1), Map.of("a", 1), Double.NaN)) {
            assertDenied(as(Map.of("level", value), grant), ErrorCode.TABLE_NOT_FOUND, "@claims.level");
        }
        for (Object value : List.of("high", true)) {
            assertDenied(as(Map.of("level", value), grant), ErrorCode.FORBIDDEN, "do not fit");
        }
        assertDenied(
                as(Map.of("ids", Arrays.asList(1, null)), rowsWhere("boss in @claims.ids")),
                ErrorCode.TABLE_NOT_FOUND,
                "@claims.ids");
        Role widest = reading(Map.of("*", TableGrant.WHOLE, "T", grant), false);
        assertDenied(as(Map.of(), widest), ErrorCode.TABLE_NOT_FOUND, "@claims.level");
    }

    @Test
    void aColumnThatHasGoneDeniesTheTable() {
        List<TableGrant> grants =
                List.of(rowsWhere("level eq 1"), rowsWhere("true", "level"), only(null, "id", "LEVEL"));
        grants.forEach(grant ->
                assertThat(get("t", "", as(Map.of(), grant)).ids()).contains(1L));

        people.renameColumn("level", "rank");

        for (TableGrant grant : grants) {
            assertDenied(as(Map.of(), grant), ErrorCode.FORBIDDEN, "do not fit");
            assertThat(engine().check(reading(Map.of("t", grant), false)))
                    .singleElement()
                    .satisfies(fault -> assertThat(fault.cause()).containsIgnoringCase("no column 'level'"));
        }
        assertThat(get("t", "", as(Map.of(), grants.getFirst(), rowsWhere("id eq 2")))
                        .ids())
                .containsExactly(2L);
    }

    @Test
    void severalRolesShowNoCellThatNoneOfThemShows() {
        TableGrant first = only("id eq 1", "id", "region");
        BiFunction<TableGrant, TableGrant, String> both =
                (one, other) -> sql("FROM t ORDER BY ALL", as(Map.of(), one, other));

        assertThat(both.apply(first, only("id eq 2", "id", "level"))).isEqualTo("{'id':1},{'id':2}");
        assertThat(both.apply(first, only("id eq 1", "level"))).isEqualTo("{'id':1,'region':'north','level':1}");
        assertThat(both.apply(first, only("id le 2", "level"))).isEqualTo("{'level':1},{'level':2}");
        assertThat(both.apply(first, only("false", "level"))).isEqualTo("{'id':1,'region':'north'}");
        assertDenied(as(Map.of(), first, only("id eq 2", "level")), ErrorCode.FORBIDDEN, "no column");
    }

    @Test
    void olderVersionsAreSeenOnlyThroughRolesWithHistory() {
        people.delete(row -> row.getFirst().equals(1L) || row.getFirst().equals(2L));
        Role present = reading(Map.of("t", TableGrant.WHOLE), false);
        Role elsewhere = reading(Map.of("other", TableGrant.WHOLE), true);
        Role past = reading(Map.of("t", rowsWhere("id eq 1")), true);

        for (String query : List.of("$version=1", "$version=99", "$asof=2999-01-01T00:00:00Z")) {
            assertRefused(() -> get("t", query, as(Map.of(), present, elsewhere)), ErrorCode.FORBIDDEN, "`history`");
        }
        assertThat(get("t", "$version=1", as(Map.of(), present, past)).ids()).containsExactly(1L);
    }

    @Test
    void withoutHistoryAChainOfCursorsHoldsAnOldVersionForAnHour() {
        List<Ask> late = new ArrayList<>();
        for (boolean history : List.of(false, true)) {
            Ask ask = Ask.of("$first=1").as(as(Map.of(), reading(Map.of("t", TableGrant.WHOLE), history)));
            late.add(ask.after(later(50).get(ask.after(later(0).get(ask)))));
        }
        assertThat(later(70).get(late.getFirst()).ids()).containsExactly(3L);

        people.delete(row -> row.getFirst().equals(3L));

        assertThat(later(55).get(late.getFirst()).ids()).containsExactly(3L);
        assertFails(later(70).send(late.getFirst()), ErrorCode.GONE, "first page");
        assertThat(later(70).get(late.getLast()).ids()).containsExactly(3L);
    }

    private Node later(int minutes) {
        return start(
                EngineChoice.DUCKDB,
                options -> options.clock = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(minutes)));
    }

    @Test
    void aRuleThatReadsTheClockIsNeverServedStale() {
        Instant end = Instant.now().plusMillis(1500);
        view("counted", "SELECT count(*) AS n FROM t");
        view("picked", "SELECT id FROM t");
        Access access = as(Map.of(), rowsWhere("id eq 1 or now() lt " + end));
        Answer.Rows before = answer(Ask.of("").cached(), access);
        List.of("counted", "picked").forEach(view -> get(view, "", access));

        Node.await(() -> Instant.now().isAfter(end));

        Answer.Rows after = answer(Ask.of("").cached(), access);
        assertThat(after.state()).isNotEqualTo(before.state());
        assertThat(List.of(Reply.of(after), get("counted", "", access), get("picked", "", access)))
                .allSatisfy(reply -> assertThat(reply.ids()).containsExactly(1L));
    }

    @Test
    void aGrantReachesOnlyTheTableThatItsNameLeadsTo() throws IOException {
        lake = Files.createDirectory(temporary.resolve("Sales.Lakehouse"));
        Files.createDirectory(lake.resolve("Files"));
        List<String> folders = List.of("dbo/orders", "dbo/Lines", "dbo/lines", "hr/pay", "hr/staff", "hrm/pay");
        for (int i = 0; i < folders.size(); i++) {
            DeltaFixture.create(lake.resolve("Tables").resolve(folders.get(i)), TRIPS)
                    .append(trips(i, i + 1));
        }
        Access access = role(
                Map.of(
                        "ORDERS",
                        TableGrant.WHOLE,
                        "lines",
                        TableGrant.WHOLE,
                        "hr.*",
                        TableGrant.WHOLE,
                        "hr.pay",
                        rowsWhere("false")),
                Set.of());

        assertThat(catalog(access))
                .map(Inventory.Table::name)
                .containsExactly("dbo.lines", "dbo.orders", "hr.pay", "hr.staff");
        Map.of("orders", 0L, "DBO.Orders", 0L, "lines", 2L, "dbo.Lines", 2L, "LINES", 2L, "HR.staff", 4L)
                .forEach((name, id) -> {
                    assertThat(get(name, "", access).ids()).as(name).containsExactly(id);
                    assertThat(sql("SELECT id FROM " + name, access)).isEqualTo("{'id':" + id + "}");
                });
        assertThat(get("hr.pay", "", access).size()).isZero();
        assertRefused(() -> get("hrm.pay", "", access), ErrorCode.TABLE_NOT_FOUND, "Did you mean 'hr.pay'?");
        assertThat(get("orders", "", role(Map.of("dbo.*", TableGrant.WHOLE), Set.of()))
                        .ids())
                .containsExactly(0L);
        assertThat(catalog(role(Map.of("LINES", TableGrant.WHOLE), Set.of()))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hr", "hr.pay", "HR.*"})
    void aPatternDoesNotWidenAnEntryWhoseFileChangesItsTablesName(String entry) throws IOException {
        lake = Files.createDirectory(temporary.resolve("files"));
        for (String folder : List.of("alone", "beside")) {
            Files.writeString(
                    Files.createDirectories(lake.resolve(folder + "/hr")).resolve("pay.csv"), "id,pay\n1,500\n");
            Files.writeString(lake.resolve(folder + "/hrm.csv"), "id\n2\n");
        }
        Files.writeString(lake.resolve("beside/hr/desks.csv"), "floor,seat\n1,2\n");
        Access access = role(
                Map.of("*", TableGrant.WHOLE, "alone." + entry, only(null, "id"), "beside." + entry, only(null, "id")),
                Set.of());

        assertThat(catalog(Access.ALL)).map(Inventory.Table::name).contains("alone.hr", "beside.hr.pay");
        assertThat(catalog(access)).map(Inventory.Table::name).contains("alone.hrm", "beside.hrm");
        assertThat(catalog(access))
                .flatMap(Inventory.Table::columns)
                .noneMatch(column -> column.name().equals("pay"));
        for (String name : List.of("alone.hr", "alone.hr.pay", "beside.hr.pay")) {
            assertThat(get(name, "$select=pay").size()).isOne();
            assertThatCode(() -> get(name, "$select=pay", access)).as(name).hasMessageContaining("There is no");
            assertThatCode(() -> sql("SELECT pay FROM \"" + name + "\"", access))
                    .as(name)
                    .hasMessageMatching("(?s).*(There is no|not found).*");
        }
        assertThat(engine().check(reading(Map.of("alone.hr.pay", TableGrant.WHOLE), false)))
                .map(Engine.Fault::cause)
                .containsExactly("Write the table's name as 'alone.hr'.");
    }

    @Test
    void theCatalogCountsNoHiddenRow() {
        assertThat(catalog(as(Map.of(), rowsWhere("id eq 1", "region", "level", "boss", "tags"))))
                .singleElement()
                .satisfies(listed -> {
                    assertThat(listed.rows()).isEmpty();
                    assertThat(listed.columns()).map(Field::name).containsExactly("id");
                });
        assertThat(catalog(as(Map.of(), only(null, "id"))).getFirst().rows()).hasValue(4);
    }

    @Test
    void aDamagedFileIsNotNamed() throws IOException {
        try (Stream<Path> files = Files.walk(table)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".parquet")).toList()) {
                Files.writeString(file, "damaged");
            }
        }
        Access access = as(Map.of(), rowsWhere("id eq 1"));

        assertRefused(() -> get("t", ""), ErrorCode.TABLE_UNREADABLE, ".parquet");
        assertThat(List.of(
                        assertRefused(() -> get("t", "", access), ErrorCode.TABLE_UNREADABLE, "log"),
                        assertRefused(() -> sql("FROM t", access), ErrorCode.TABLE_UNREADABLE, "log")))
                .noneMatch(message -> message.contains(".parquet"));
    }

    @Test
    void checkFindsWhatDoesNotFitTheLake() {
        view("v", "FROM t");
        Role sound = reading(
                Map.of(
                        "t",
                        rowsWhere("@claims.n in (1, 2) and level in @claims.levels and @claims.tag in tags"),
                        "*",
                        rowsWhere("x eq 1")),
                false);
        Role faulty = new Role(
                Map.of(
                        "T",
                        rowsWhere("level eq 'high'"),
                        "t",
                        new TableGrant(List.of("id"), List.of("ID"), Optional.empty()),
                        "u",
                        TableGrant.WHOLE,
                        "v",
                        TableGrant.WHOLE),
                List.of("V", "w"),
                List.of(),
                false,
                false,
                false);

        assertThat(engine().check(sound)).isEmpty();
        assertThat(engine().check(faulty))
                .map(fault -> String.join("/", fault.path()))
                .containsExactly("tables/T/rows", "tables/t", "tables/t/exclude", "tables/u", "tables/v", "views");
    }
}
