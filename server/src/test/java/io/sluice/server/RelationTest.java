package io.sluice.server;

import static io.sluice.model.type.Primitive.INT32;
import static io.sluice.model.type.Primitive.INT64;
import static io.sluice.model.type.Primitive.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.EngineChoice;
import io.sluice.engine.EngineSettings;
import io.sluice.model.ErrorCode;
import io.sluice.model.type.Primitive;
import io.sluice.testkit.DeltaFixture;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Orders lead to customers, and customers to cities. */
@ParameterizedClass
@EnumSource(names = {"INDEX", "DUCKDB"})
class RelationTest extends ServerTestBase {
    @Parameter
    EngineChoice engineChoice;

    private DeltaFixture customers;
    private DeltaFixture orders;

    @BeforeEach
    void makeLake() {
        choice = engineChoice;
        DeltaFixture.create(lake.resolve("cities"), schema("country", STRING, "code", STRING, "name", STRING))
                .append(List.of(row("NO", "a", "Oslo"), row("NO", "b", "Bergen"), row("SE", "a", "Lund")));
        customers = DeltaFixture.create(
                        lake.resolve("customers"),
                        schema("id", INT32, "name", STRING, "country", STRING, "city", STRING))
                .append(List.of(
                        row(1, "Ann", "NO", "a"),
                        row(2, "Bo", "SE", "a"),
                        row(3, null, "SE", "b"),
                        row(4, "Di", "no", "b")));
        orders = DeltaFixture.create(folder(), schema("id", INT32, "buyer", INT64, "price", INT32))
                .append(List.of(row(10, 1L, 5), row(11, 2L, 7), row(12, 1L, 9), row(13, null, 1)))
                .append(List.of(row(14, 5_000_000_000L, 2), row(15, 3L, null), row(16, 1L, 7)));
        tables.put("cities", Declare.key("country", "code").build());
        tables.put(
                "customers",
                Declare.key("id")
                        .relation("home", "cities", Map.of("country", "country", "city", "code"), "people")
                        .build());
        tables.put(
                TABLE,
                Declare.key("id")
                        .relation("customer", "customers", Map.of("buyer", "id"), "orders")
                        .build());
    }

    @Test
    void expandsToOneWithNullWhereThereIsNone() {
        assertRows("t?$select=id&$expand=customer($select=name)&$skip=1&$top=5", """
                [{"id":11,"customer":{"name":"Bo"}},{"id":12,"customer":{"name":"Ann"}},{"id":13,"customer":null},
                 {"id":14,"customer":null},{"id":15,"customer":{"name":null}}]""");
        assertRows("t?id=13&$select=customer&$expand=CUSTOMER", "[{\"customer\":null}]");
        assertRows("t?id=99&$expand=customer", "[]");
        assertRows("t?$top=2&$select=id&$expand=customer($select=id;$filter=name eq 'Bo')", """
                [{"id":10,"customer":null},{"id":11,"customer":{"id":2}}]""");
    }

    @Test
    void aTestFailsOnARepeatedKeyOfWhichOneRowPasses() {
        customers.append(List.of(row(2, "Cy", "SE", "a")));

        get("/api/t?$filter=customer/name eq 'Bo'").assertError(ErrorCode.DUPLICATE_KEY, "customers");
        get("/api/t?$filter=customer/name ne 'Bo'").assertError(ErrorCode.DUPLICATE_KEY, "customers");
        assertThat(ids("$filter=customer/name eq 'Ann'")).containsExactly(10, 12, 16);
    }

    @Test
    void aRelationToAViewSpoilsAsOfOnlyWhereItIsUsed() {
        views.put(
                "names",
                new EngineSettings.View("SELECT id, name FROM customers", false, EngineSettings.Rights.CALLER));
        tables.put(
                TABLE,
                Declare.key("id")
                        .relation("buyer", "names", Map.of("buyer", "id"), null)
                        .build());

        assertThat(ids("$asof=2999-01-01&$filter=buyer eq 2&$select=id,buyer")).containsExactly(11);
        get("/api/t?$asof=2999-01-01&$expand=buyer").assertError(ErrorCode.INVALID_QUERY, "no older versions");
    }

    @Test
    void theSettingsOfAViewAreNotThoseOfItsNamesakeInDbo() {
        DeltaFixture.create(lake.resolve("dbo/people"), schema("name", STRING)).append(List.of(row("Ann")));
        views.put(
                "people",
                new EngineSettings.View("SELECT name AS label FROM dbo.people", false, EngineSettings.Rights.CALLER));
        tables.put("people", Declare.key("label").ignoreCase("label").build());

        assertRows("people?label=ANN", "[{\"label\":\"Ann\"}]");
        assertRows("dbo.people", "[{\"name\":\"Ann\"}]");
    }

    @Test
    void appliesOptionsToEachRowsRelatedRows() {
        assertRows("customers?$select=id&$expand=orders($select=id)", """
                [{"id":1,"orders":[{"id":10},{"id":12},{"id":16}]},{"id":2,"orders":[{"id":11}]},
                 {"id":3,"orders":[{"id":15}]},{"id":4,"orders":[]}]""");
        assertRows(
                "customers?$top=3&$select=id&$expand=orders($select=id;$filter=price gt 5;$orderby=price desc;$top=1)",
                """
                [{"id":1,"orders":[{"id":12}]},{"id":2,"orders":[{"id":11}]},{"id":3,"orders":[]}]""");
        assertRows("customers?$top=2&$select=id&$expand=orders($select=id;$orderby=price;$skip=1;$top=1)", """
                [{"id":1,"orders":[{"id":16}]},{"id":2,"orders":[]}]""");
        assertRows("customers?$top=1&$select=id&$expand=orders($top=0)", "[{\"id\":1,\"orders\":[]}]");
    }

    @Test
    void theFirstRelatedRowsKeepTheSignOfZero() {
        DeltaFixture.create(lake.resolve("refunds"), schema("buyer", INT32, "sum", Primitive.DOUBLE))
                .append(List.of(row(1, -0.0), row(1, 2.5)));
        tables.put(
                "refunds",
                Declare.key()
                        .relation("customer", "customers", Map.of("buyer", "id"), "refunds")
                        .build());
        views.put(
                "doubled",
                new EngineSettings.View(
                        "SELECT buyer, sum * 2 AS sum FROM refunds", false, EngineSettings.Rights.CALLER));
        tables.put(
                "doubled",
                Declare.key()
                        .relation("customer", "customers", Map.of("buyer", "id"), "doubled")
                        .build());
        assertThat(get("/api/customers?id=1&$select=id&$expand=refunds($top=1),doubled($top=1)")
                        .ok()
                        .text())
                .contains("\"refunds\":[{\"buyer\":1,\"sum\":-0.0}]", "\"doubled\":[{\"buyer\":1,\"sum\":-0.0}]");
    }

    @Test
    void nestsOverSeveralColumnsInBothDirections() {
        assertRows(
                "t?$filter=id in (11,15)&$select=id&$expand=customer($select=home;$expand=home($select=name;$expand=people($select=id)))",
                """
                [{"id":11,"customer":{"home":{"name":"Lund","people":[{"id":2}]}}},{"id":15,"customer":{"home":null}}]""");
        assertRows("customers?id=2&$select=id&$expand=*,orders($select=id)", """
                [{"id":2,"orders":[{"id":11}],"home":{"country":"SE","code":"a","name":"Lund"}}]""");
    }

    @Test
    void expandsGroupsByTheirKey() {
        assertRows(
                "t?$apply=filter(buyer le 2)/groupby((buyer),aggregate(price with sum as total))&$select=total&$expand=customer($select=name)",
                """
                [{"total":21,"customer":{"name":"Ann"}},{"total":7,"customer":{"name":"Bo"}}]""");
        get("/api/t?$apply=groupby((price))&$expand=customer").assertError(ErrorCode.INVALID_QUERY, "group by 'buyer'");
    }

    @Test
    void aMissingRelatedRowIsAllNullsInAFilter() {
        assertThat(ids("$filter=customer/name eq 'Ann'")).containsExactly(10, 12, 16);
        assertThat(ids("$filter=customer/name ne 'Ann'")).containsExactly(11, 13, 14, 15);
        assertThat(ids("$filter=customer/name eq null")).containsExactly(13, 14, 15);
        assertThat(ids("$filter=customer eq null")).containsExactly(13, 14);
        assertThat(ids("$filter=not contains(customer/name,'n')")).containsExactly(11);
        assertThat(ids("$filter=tolower(customer/name) ne 'ann' and customer ne null"))
                .containsExactly(11, 15);
        assertThat(ids("$filter=customer/home/name eq 'Lund' or price eq 1")).containsExactly(11, 13);
        assertThat(ids("$filter=customer/home eq null")).containsExactly(13, 14, 15);
    }

    @Test
    void testsManyRowsWithAnyAllAndCount() {
        assertThat(customers("orders/any()")).containsExactly("1", "2", "3");
        assertThat(customers("orders/any(o: o/price gt 5 and o/id lt 12)")).containsExactly("2");
        assertThat(customers("orders/all(o: o/price ge 7)")).containsExactly("2", "4");
        assertThat(customers("not orders/all(o: o/price ge 7)")).containsExactly("1", "3");
        assertThat(customers("orders/$count lt 2")).containsExactly("2", "3", "4");
        assertThat(customers("1 lt orders/$count")).containsExactly("1");
        assertThat(ids("$filter=customer/orders/any(o: o/price eq 9)")).containsExactly(10, 12, 16);
        assertThat(follow("/api/cities?$filter=people/any(p: p/orders/any(o: o/id eq 11))", "name"))
                .containsExactly("Lund");
    }

    @Test
    void ignoresCaseInFiltersAndRelations() {
        tables.put(
                "customers",
                Declare.key("id")
                        .ignoreCase("name", "COUNTRY")
                        .relation("home", "cities", Map.of("country", "country", "city", "code"), "people")
                        .build());
        customers.append(List.of(row(5, "ΟΔΟΣ", "Se", "A")));
        assertThat(follow("/api/customers?country=No", "id")).containsExactly("1", "4");
        assertThat(customers("name in ('ANN','" + encode("οδος") + "')")).containsExactly("1", "5");
        assertThat(customers("startswith(name,'b') or endswith(trim(name),'NN')"))
                .containsExactly("1", "2");
        assertThat(customers("name gt 'b' and name lt 'e'")).containsExactly("2", "4");
        assertThat(customers("city eq 'A'")).containsExactly("5");
        assertThat(customers("home/name eq 'Bergen'")).containsExactly("4");
        assertThat(ids("$filter=customer/name eq 'bO'")).containsExactly(11);
        assertRows(
                "cities?code=b&$select=name&$expand=people($select=country)",
                "[{\"name\":\"Bergen\",\"people\":[{\"country\":\"no\"}]}]");
        assertThat(follow("/api/customers?$apply=groupby((country))&$filter=country eq 'nO'", "country"))
                .containsExactly("NO", "no");
    }

    @Test
    void aKeyThatIsNotUniqueIsAnError() {
        customers.append(List.of(row(2, "Bo again", "SE", "a")));
        get("/api/t?$expand=customer").assertError(ErrorCode.DUPLICATE_KEY, "'customers'", "{\"id\":2}");
        get("/api/t?$filter=customer/country eq 'SE'").assertError(ErrorCode.DUPLICATE_KEY, "{\"id\":2}");
        assertThat(engine().check("customers")).singleElement().satisfies(fault -> {
            assertThat(fault.path()).containsExactly("key");
            assertThat(fault.cause()).contains("{\"id\":2}");
        });
        assertThat(engine().check(TABLE)).isEmpty();
    }

    @Test
    void pagesKeepTheRelatedTablesOfTheFirst() {
        Response first = get("/api/t?$first=1&$filter=customer/name eq 'Ann'&$expand=customer");
        customers.overwrite(List.of(row(1, "Anna", "NO", "a"), row(2, "Ann", "SE", "a")));
        assertThat(first.nextLink().substring(first.nextLink().indexOf("$after=")))
                .hasSizeLessThan(300);
        assertThat(follow(first.nextLink(), "id")).containsExactly("12", "16");
        assertThat(get(first.nextLink()).json().at("/value/0/customer/name").asText())
                .isEqualTo("Ann");
        assertThat(ids("$filter=customer/name eq 'Ann'")).containsExactly(11);
        customers.vacuum();
        get(first.nextLink()).assertError(ErrorCode.GONE, "first page");
    }

    @Test
    void theTagChangesWithARelatedTable() {
        String tag = get("/api/t?$expand=customer").ok().header("ETag");
        assertThat(get("/api/t?$expand=customer", "If-None-Match", tag).status())
                .isEqualTo(304);
        customers.append(List.of(row(9, "Eve", null, null)));
        get("/api/t?$expand=customer", "If-None-Match", tag).ok();
    }

    @Test
    void tooManyRelatedRowsShortenThePageAndNeverCutARow() {
        orders.append(rows(120_000, i -> row(100 + i, i % 2 + 1L, i)));
        Response first = get("/api/customers?$expand=orders($select=id)").ok();
        assertThat(first.column("id")).containsExactly("1");
        assertThat(first.json().at("/value/0/orders")).hasSize(60_003);
        assertThat(follow(first.nextLink(), "id")).containsExactly("2", "3", "4");
        assertThat(get("/api/customers?$expand=orders($select=id)&$format=ndjson")
                        .ok()
                        .text()
                        .lines()
                        .map(line -> line.split("\"id\"", -1).length - 2))
                .containsExactly(60_003, 60_001, 1, 0);

        orders.append(rows(50_000, i -> row(200_000 + i, 1L, -i)));
        get("/api/customers?$expand=orders").assertError(ErrorCode.LIMIT_EXCEEDED, "100000 related rows", "$top");
        assertRows("customers?$top=2&$select=id&$expand=orders($select=price;$orderby=price desc;$top=2)", """
                [{"id":1,"orders":[{"price":119998},{"price":119996}]},{"id":2,"orders":[{"price":119999},{"price":119997}]}]""");
    }

    @Test
    void streamsEveryRowWithItsRelatedRow() {
        orders.overwrite(rows(30_000, i -> row(i, i % 3L, i)));
        assertThat(get("/api/t?$select=id&$expand=customer($select=id)&$format=ndjson")
                        .ok()
                        .text()
                        .lines()
                        .toList())
                .isEqualTo(IntStream.range(0, 30_000)
                        .mapToObj(i -> "{\"id\":" + i + ",\"customer\":"
                                + (i % 3 == 0 ? "null" : "{\"id\":" + i % 3 + "}") + "}")
                        .toList());
    }

    @Test
    void misuseIsNamed() {
        get("/api/t?$expand=custmer").assertError(ErrorCode.UNKNOWN_COLUMN, "no relation 'custmer'", "'customer'");
        get("/api/t?$expand=customer,Customer").assertError(ErrorCode.INVALID_QUERY, "twice");
        get("/api/t?$expand=customer($top=1)").assertError(ErrorCode.INVALID_QUERY, "one row");
        get("/api/t?$expand=customer($select=nme)").assertError(ErrorCode.UNKNOWN_COLUMN, "'name'");
        get("/api/t?$select=customer/name").assertError(ErrorCode.INVALID_QUERY, "$expand=customer($select=");
        get("/api/t?$orderby=customer/name").assertError(ErrorCode.NOT_IMPLEMENTED, "view");
        get("/api/t?$filter=customer/id eq price").assertError(ErrorCode.NOT_IMPLEMENTED, "view");
        get("/api/t?$filter=customer/any()").assertError(ErrorCode.INVALID_QUERY, "one row");
        get("/api/customers?$filter=orders/price eq 1").assertError(ErrorCode.INVALID_QUERY, "orders/any(");
        get("/api/customers?$filter=orders/any(o: o/price eq id)").assertError(ErrorCode.NOT_IMPLEMENTED, "o/COLUMN");
        get("/api/t?$expand=" + "customer($expand=orders($expand=".repeat(9) + "customer" + "))".repeat(9))
                .assertError(ErrorCode.LIMIT_EXCEEDED, "16 relations");
    }

    @Test
    void settingsThatDoNotFitAreNamedAndSpoilNoOtherQuery() {
        tables.put(
                TABLE,
                Declare.key("idd")
                        .relation("lost", "nowhere", Map.of("buyer", "id"), null)
                        .relation("odd", "customers", Map.of("buyer", "name"), null)
                        .build());
        tables.put("cities", Declare.key().ignoreCase("nam").build());
        assertThat(ids("price=7")).containsExactly(11, 16);
        get("/api/t?$expand=lost").assertError(ErrorCode.TABLE_UNREADABLE, "'lost'", "'nowhere'");
        get("/api/t?$filter=odd/id eq 1").assertError(ErrorCode.TABLE_UNREADABLE, "int64", "string");
        get("/api/cities?name=oslo").assertError(ErrorCode.TABLE_UNREADABLE, "ignore_case", "'name'");
        assertThat(engine().check(TABLE))
                .extracting(fault -> String.join(".", fault.path()))
                .containsExactly("key", "relations.lost", "relations.odd");
        assertThat(engine().check("nowhere"))
                .singleElement()
                .satisfies(fault -> assertThat(fault.path()).isEmpty());
    }

    private List<String> customers(String filter) {
        return follow("/api/customers?$filter=" + filter, "id");
    }

    private void assertRows(String target, String json) {
        assertThat(get("/api/" + target).ok().json().get("value").toString()).isEqualTo(json.replaceAll("\n *", ""));
    }
}
