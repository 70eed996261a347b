package io.sluice.server;

import static io.sluice.model.type.Primitive.DATE;
import static io.sluice.model.type.Primitive.DOUBLE;
import static io.sluice.model.type.Primitive.INT32;
import static io.sluice.model.type.Primitive.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.EngineSettings;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.server.route.ParameterType;
import io.sluice.server.route.Route;
import io.sluice.server.route.Routes;
import io.sluice.testkit.DeltaFixture;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RouteTest extends ServerTestBase {
    /** Builds a route over {@link #TABLE}, or over SQL. */
    private static final class Draft {
        final String path;
        final Map<String, Route.Parameter> parameters = new HashMap<>();
        String sql;
        String filter;
        String orderby;
        String expand;
        List<String> ignore = List.of();
        List<String> select = List.of();
        Map<String, String> rename = Map.of();
        boolean envelope = true;

        Draft(String path) {
            this.path = path;
        }

        /** All but the name may be null. */
        void parameter(String name, ParameterType type, String column, String fallback, Boolean required) {
            parameters.put(
                    name,
                    new Route.Parameter(
                            Optional.ofNullable(type),
                            Optional.ofNullable(column),
                            Optional.ofNullable(fallback),
                            Optional.ofNullable(required)));
        }
    }

    @BeforeEach
    void makeTable() {
        DeltaFixture.create(folder(), schema("id", INT32, "kind", STRING, "trip_distance", DOUBLE, "day", DATE))
                .append(List.of(
                        row(1, "a&b", 5.0, LocalDate.of(2024, 1, 1)),
                        row(2, "x/y", 5.0, LocalDate.of(2024, 1, 2)),
                        row(3, "it's", 0.5, LocalDate.of(2024, 1, 2)),
                        row(4, "a&b", 7.25, null)));
    }

    @Test
    void keepsUrlsWithAmpersandsInThePath() {
        add("/api/Id/{Id}&Category/{Category}", route -> route.parameter("Category", null, "kind", null, null));
        add("/api/VendorId/{id}&TripDistance/{trip_distance}", _ -> {});
        assertThat(follow("/api/Id/1&Category/a&b", "id")).containsExactly("1");
        assertThat(follow("/API/id/2%26category/x%2Fy/", "id")).containsExactly("2");
        assertThat(follow("/api/Id/2&Category/a&b", "id")).isEmpty();
        assertThat(follow("/api/VendorId/2&TripDistance/5.00", "id")).containsExactly("2");
        get("/api/VendorId/two&TripDistance/5").assertError(ErrorCode.INVALID_QUERY, "'two'", "number");
        assertThat(ids("")).hasSize(4);
    }

    @Test
    void theStricterPathWinsAndSluicesOwnStay() {
        add("/{kind}", _ -> {});
        add("/by/{kind}", _ -> {});
        add("/by/{id}-{kind}.json", _ -> {});
        add("/by/far", route -> route.filter = "trip_distance gt 6");
        assertThat(follow("/by/a&b", "id")).containsExactly("1", "4");
        assertThat(follow("/by/1-a&b.json", "id")).containsExactly("1");
        assertThat(follow("/by/far", "id")).containsExactly("4");
        assertThat(get("/health").ok().json().has("status")).isTrue();
    }

    @Test
    void queryParametersAreTypedAndHaveDefaults() {
        add("/trips", route -> {
            route.filter = "trip_distance ge @least and (@until eq null or day le @until)";
            route.parameter("least", ParameterType.DECIMAL, null, "1", null);
            route.parameter("until", ParameterType.DATE, null, null, false);
            route.parameter("kind", null, null, null, false);
        });
        add("/one", route -> route.parameter("number", ParameterType.INTEGER, "id", null, null));
        assertThat(follow("/trips", "id")).containsExactly("1", "2", "4");
        assertThat(follow("/trips?LEAST=0.25&until=2024-01-02&kind=", "id")).containsExactly("1", "2", "3");
        assertThat(follow("/trips?least=0&kind=it's&kind=x/y", "id")).containsExactly("2", "3");
        assertThat(follow("/one?number=3", "id")).containsExactly("3");
        get("/trips?least=1 or true").assertError(ErrorCode.INVALID_QUERY, "'least' must be a number");
        get("/trips?least=1&least=2").assertError(ErrorCode.INVALID_QUERY, "more than once");
        get("/one").assertError(ErrorCode.INVALID_QUERY, "'number' is missing");
        get("/one?number=1.5").assertError(ErrorCode.INVALID_QUERY, "whole number");
    }

    @Test
    void aValueStaysText() {
        add("/kind/{k}", route -> route.filter = "kind eq @k");
        add("/sql/{k}", route -> route.sql = "SELECT id FROM t WHERE kind = $k");
        for (String door : List.of("/kind/", "/sql/")) {
            assertThat(follow(door + "it's", "id")).containsExactly("3");
            assertThat(follow(door + "x' or '1' eq '1", "id")).isEmpty();
            assertThat(follow(door + "x' OR '1'='1", "id")).isEmpty();
        }
    }

    @Test
    void fixesTheShapeAndLetsTheCallerNarrowAndPage() {
        tables.put(
                TABLE,
                Declare.key("id")
                        .relation("alike", TABLE, Map.of("kind", "kind"), null)
                        .build());
        add("/far", route -> {
            route.filter = "trip_distance ge 5";
            route.orderby = "id desc";
            route.select = List.of("id");
            route.expand = "alike($select=id)";
            route.rename = Map.of("ID", "Number", "alike", "Like");
        });
        assertThat(get("/far?$top=1").ok().text())
                .isEqualTo("{\"value\":[{\"Number\":4,\"Like\":[{\"id\":1},{\"id\":4}]}]}");
        assertThat(follow("/far?$first=1&$filter=id gt 1 or id eq 3", "Number")).containsExactly("4", "2");
        get("/far?$orderby=id").assertError(ErrorCode.INVALID_QUERY, "sets $orderby");
        get("/far?kinds=1").assertError(ErrorCode.UNKNOWN_COLUMN, "'kind'");
    }

    @Test
    void aCallerCannotAddToTheValuesOfAColumn() {
        add("/one/{number}", route -> {
            route.parameter("number", null, "id", null, null);
            route.parameter("sort", null, "kind", null, false);
            route.rename = Map.of("id", "Key");
        });

        get("/one/1?ID=2").assertError(ErrorCode.INVALID_QUERY, "'number' already gives");
        get("/one/1?Key=2").assertError(ErrorCode.INVALID_QUERY, "'number' already gives");
        assertThat(follow("/one/3?kind=it's", "Key")).containsExactly("3");
    }

    @Test
    void aCallersOptionsMayUseTheNamesThatItSees() {
        tables.put(
                TABLE,
                Declare.key("id")
                        .relation("alike", TABLE, Map.of("kind", "kind"), null)
                        .build());
        add("/trips", route -> route.rename = Map.of("id", "No", "trip_distance", "Miles", "alike", "Like"));
        add("/swapped", route -> {
            route.rename = Map.of("id", "kind", "kind", "id");
            route.filter = "id gt 1";
            route.orderby = "id desc";
        });

        assertThat(follow("/trips?Miles=5&$orderby=No desc&$select=No&$first=1", "No"))
                .containsExactly("2", "1");
        assertThat(follow("/trips?$filter=not (No in (1)) and round(Miles) add id gt 6", "No"))
                .containsExactly("2", "4");
        assertThat(follow("/trips?$filter=Like/any(No: No/id eq 4)", "No")).containsExactly("1", "4");
        assertThat(get("/trips?No=2&$select=No&$expand=Like($select=id)").ok().text())
                .isEqualTo("{\"value\":[{\"No\":2,\"Like\":[{\"id\":2}]}]}");
        assertThat(follow("/trips?$apply=groupby((Miles),aggregate(No with max as No))&$orderby=No", "Miles"))
                .containsExactly("5.0", "0.5", "7.25");
        assertThat(follow("/swapped?$filter=kind lt 4", "kind")).containsExactly("3", "2");
    }

    @Test
    void acceptsTheNamesThatItIgnores() {
        add("/table/{version}/{id}", route -> route.ignore = List.of("version", "code"));
        add("/sql/{version}/{id}", route -> {
            route.sql = "SELECT id FROM t WHERE id = $id";
            route.ignore = List.of("version", "code");
        });

        for (String door : List.of("/table", "/sql")) {
            assertThat(follow(door + "/v1/2?Code=abc", "id")).containsExactly("2");
            assertThat(get(door + "/v1/2?cod=abc").status()).isEqualTo(400);
        }
        routes.forEach(route -> Routes.check(route, engine()));
    }

    @Test
    void aCursorIsBoundToThePathAndATagToTheRoute() {
        add("/by/{kind}", _ -> {});
        String link = get("/by/a&b?$first=1").nextLink();
        get(link.replace("a&b", "other")).assertError(ErrorCode.INVALID_CURSOR, "$after");
        String tag = get("/by/a&b").header("ETag");
        assertThat(get("/by/a&b", "If-None-Match", tag).status()).isEqualTo(304);
        stop();
        routes.clear();
        add("/by/{kind}", route -> route.select = List.of("id"));
        get("/by/a&b", "If-None-Match", tag).ok();
    }

    @Test
    void withoutAnEnvelopeGivesEveryRow() {
        DeltaFixture.create(lake.resolve("many"), schema("id", INT32)).append(rows(20_000, ServerTestBase::row));
        routes.add(new Route(
                Optional.empty(),
                "/all",
                Optional.of("many"),
                Optional.empty(),
                Map.of(),
                List.of(),
                List.of(),
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                false,
                EngineSettings.Rights.CALLER));
        assertThat(get("/all")
                        .ok()
                        .json()
                        .valueStream()
                        .map(row -> row.get("id").asInt()))
                .isEqualTo(IntStream.range(0, 20_000).boxed().toList());
    }

    @Test
    void bindsParametersIntoSql() {
        add("/days/{day}", route -> {
            route.sql = "SELECT count(*) AS trips, $label AS label FROM t WHERE day = $day AND trip_distance >= $least";
            route.parameter("least", ParameterType.DOUBLE, null, "0", null);
            route.parameter("label", ParameterType.INTEGER, null, null, false);
            route.envelope = false;
        });
        assertThat(get("/days/2024-01-02").ok().text()).isEqualTo("[{\"trips\":2,\"label\":null}]");
        assertThat(get("/days/2024-01-02?least=1&label=7&$format=csv")
                        .ok()
                        .text()
                        .lines())
                .containsExactly("trips,label", "1,7");
        get("/days/soon").assertError(ErrorCode.INVALID_QUERY, "soon");
        get("/days/2024-01-02?leest=1").assertError(ErrorCode.UNKNOWN_OPTION, "'least'");
        Routes.check(routes.getFirst(), engine());
    }

    @Test
    void faultsAreFoundWithoutTheLake() {
        assertRefused("api/x", _ -> {}, "starts with /");
        assertRefused("/x/{id", _ -> {}, "braces");
        assertRefused("/x/{id:int}", _ -> {}, "`parameters`");
        assertRefused("/x/{id?}", _ -> {}, "a route without it");
        assertRefused("/x/{kind}", route -> route.filter = "kind eq '{kind}'", "as @kind");
        assertRefused("/x/{a}{b}", _ -> {}, "no text between");
        assertRefused("/x/{a}/{a}", _ -> {}, "twice");
        assertRefused("/health", _ -> {}, "own path");
        assertRefused("/x/{id}", route -> route.parameter("id", null, null, "1", null), "always given");
        assertRefused("/x", route -> route.parameter("n", ParameterType.INTEGER, null, "many", null), "whole number");
        assertRefused("/x/{id}", route -> route.filter = "id eq @idd", "Did you mean 'id'");
        assertRefused("/x", route -> route.filter = "id = 1", "Syntax error");
        assertThatThrownBy(() -> new Routes(List.of(route("/x/{a}", _ -> {}), route("/X/{b}", _ -> {}))))
                .hasMessageContaining("same paths");
    }

    @Test
    void aCheckHoldsARouteAgainstTheLake() {
        Routes.check(route("/x/{id}/{k}", route -> route.filter = "contains(kind,@k)"), engine());
        assertMisfit("/x/{TripDistance}", _ -> {}, "'trip_distance'");
        assertMisfit("/x/{day}", route -> route.parameter("day", ParameterType.BOOLEAN, null, null, null), "date");
        assertMisfit("/x", route -> route.rename = Map.of("knd", "Kind"), "'kind'");
        assertMisfit("/x", route -> route.rename = Map.of("kind", "id"), "two columns");
        assertMisfit("/x", route -> route.expand = "zone", "no relation");
        assertMisfit("/x", route -> route.sql = "SELECT idd FROM t", "idd");
        assertMisfit("/x", route -> route.sql = "SELECT id FROM t WHERE id = $n", "'n'");
    }

    private void assertMisfit(String path, Consumer<Draft> changes, String words) {
        assertThatThrownBy(() -> Routes.check(route(path, changes), engine()))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(words);
    }

    private static void assertRefused(String path, Consumer<Draft> changes, String words) {
        assertThatThrownBy(() -> new Routes(List.of(route(path, changes)))).hasMessageContaining(words);
    }

    private void add(String path, Consumer<Draft> changes) {
        routes.add(route(path, changes));
    }

    private static Route route(String path, Consumer<Draft> changes) {
        Draft draft = new Draft(path);
        changes.accept(draft);
        return new Route(
                Optional.empty(),
                draft.path,
                draft.sql == null ? Optional.of(TABLE) : Optional.empty(),
                Optional.ofNullable(draft.sql),
                draft.parameters,
                draft.ignore,
                draft.select,
                draft.rename,
                Optional.ofNullable(draft.filter),
                Optional.ofNullable(draft.orderby),
                Optional.ofNullable(draft.expand),
                draft.envelope,
                EngineSettings.Rights.CALLER);
    }
}
