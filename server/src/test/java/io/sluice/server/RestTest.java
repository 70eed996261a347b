package io.sluice.server;

import static io.sluice.model.type.Primitive.INT32;
import static io.sluice.model.type.Primitive.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ErrorCode;
import io.sluice.testkit.DeltaFixture;
import io.sluice.testkit.ParquetFixture;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code /api} promises, on a table of ten rows whose cities go Oslo, Rome, Bern, Oslo and so on. */
class RestTest extends ServerTestBase {
    private DeltaFixture table;

    @BeforeEach
    void createTable() {
        List<String> cities = List.of("Oslo", "Rome", "Bern");
        table = DeltaFixture.create(folder(), schema("id", INT32, "City", STRING, "size", INT32))
                .append(rows(10, i -> row(i, cities.get(i % 3), i % 2)));
    }

    private void createLargeTable() {
        ParquetFixture.write(
                lake.resolve("large.parquet"),
                schema("id", INT32, "text", STRING),
                rows(20_000, i -> row(i, "row " + i)));
    }

    @Test
    void filtersByParametersAndSegments() {
        assertThat(ids("City=Oslo&size=1")).containsExactly(3, 9);
        assertThat(ids("City=Oslo&size=1&city=Rome")).containsExactly(1, 3, 7, 9);
        assertThat(ids("City=oslo")).isEmpty();
        assertThat(follow("/api/t/City/Oslo/size/1/", "id")).containsExactly("3", "9");
        assertThat(follow("/api/T/CITY/Oslo?size=0&$filter=id gt 0", "id")).containsExactly("6");
        get("/api/t/City").assertError(ErrorCode.INVALID_QUERY, "'City' has no value", "FOLDER.TABLE");
        get("/api/t/$count").assertError(ErrorCode.INVALID_QUERY, "question mark");
    }

    @Test
    void appliesEachOption() {
        assertThat(
                        get("/api/t?$filter=id ge 2&$orderby=size desc,id desc&$skip=1&$top=2&$select=City,id&$COUNT=true&$format=json")
                                .text())
                .isEqualTo("{\"value\":[{\"City\":\"Rome\",\"id\":7},{\"City\":\"Bern\",\"id\":5}],\"count\":8}");
        assertThat(get("/api/t?$apply=filter(id lt 9)/groupby((size),aggregate($count as n,id with sum as total))")
                        .text())
                .isEqualTo("{\"value\":[{\"size\":0,\"n\":5,\"total\":20},{\"size\":1,\"n\":4,\"total\":16}]}");
        assertThat(ids("%24filter=id+lt+2")).containsExactly(0, 1);
        assertThat(ids("$skip=2&$top=5&$first=2")).containsExactly(2, 3, 4, 5, 6);
        get("/api/t?$top=1&$top=2").assertError(ErrorCode.INVALID_QUERY, "more than once");
        get("/api/t?$search=x").assertError(ErrorCode.NOT_IMPLEMENTED, "$search");
    }

    @Test
    void readsOlderVersions() throws IOException {
        table.overwrite(List.of(row(99, "Riga", 0)));
        for (int version = 0; version <= 2; version++) {
            Files.setLastModifiedTime(
                    table.commitFile(version), FileTime.from(Instant.parse("202" + version + "-01-01T00:00:00Z")));
        }

        assertThat(ids("")).containsExactly(99);
        assertThat(ids("$version=1&$first=4")).hasSize(10);
        assertThat(get("/api/t?$asof=2021-06-01T00:00:00%2B02:00").ok().header("Sluice-Version"))
                .isEqualTo("1");
        get("/api/t?$version=7").assertError(ErrorCode.VERSION_NOT_FOUND, "7");
        table.vacuum();
        get("/api/t?$version=1&$first=4").assertError(ErrorCode.GONE, "vacuum");
    }

    @Test
    void suggestsWhatWasMeant() {
        createLargeTable();
        get("/api/larg").assertError(ErrorCode.TABLE_NOT_FOUND, "Did you mean 'large'?");
        get("/large").assertError(ErrorCode.NOT_FOUND, "/api/TABLE");
        get("/api/t?$fitler=1").assertError(ErrorCode.UNKNOWN_OPTION, "'$filter'");
        get("/api/t?$offset=1").assertError(ErrorCode.UNKNOWN_OPTION, "'$skip'");
        Map.of(
                        "citty=Oslo",
                        "Did you mean 'City'?",
                        "$select=siz",
                        "Did you mean 'size'?",
                        "filter=id eq 1",
                        "the option $filter",
                        "limit=1",
                        "the option $top",
                        "$filter=id gt 1 && id lt 5",
                        "'and'",
                        "=id eq 1",
                        "shell",
                        "id%3E=1",
                        "$filter=COLUMN gt VALUE",
                        "$filter=City eq Oslo",
                        "single quotes")
                .forEach((query, advice) -> get("/api/t?" + query).assertError(ErrorCode.UNKNOWN_COLUMN, advice));
        Map.of(
                        "id >= 1", "eq, ne, gt",
                        "id eq 1 || id eq 2", "and, or and not",
                        "id is null", "eq null",
                        "id not in (1)", "not (a in",
                        "City like 'O%'", "startswith",
                        "City eq 'O'Neil'", "twice",
                        "City in (\"Oslo\")", "single quotes",
                        "id gt 2024-01-01 10:00:00", "T10:00:00Z",
                        "Ship City eq 'Oslo'", "\"Ship City\"")
                .forEach((filter, advice) -> get("/api/t?$filter=" + encode(filter))
                        .assertError(ErrorCode.INVALID_QUERY, "position", advice));
        get("/api/t?$orderby=-City").assertError(ErrorCode.INVALID_QUERY, "write desc");
        get("/api/t?$orderby=id down").assertError(ErrorCode.INVALID_QUERY, "asc, desc");
        get("/api/t?$apply=groupby(City)").assertError(ErrorCode.INVALID_QUERY, "groupby((city)");
    }

    @Test
    void linksToTheNextPageUntilTheLast() {
        Response first = get("/api/t?$first=5&$count=true");
        assertThat(first.nextLink())
                .matches("http://127.0.0.1:\\d+/api/t\\?\\$first=5&\\$count=true&\\$after=[\\w-]{1,299}");
        assertThat(first.header("Link")).isEqualTo("<" + first.nextLink() + ">; rel=\"next\"");

        Response last = get(first.nextLink());
        assertThat(last.column("id")).containsExactly("5", "6", "7", "8", "9");
        assertThat(last.json().get("count").intValue()).isEqualTo(10);
        assertThat(last.json().has("nextLink")).isFalse();
        assertThat(last.header("Link")).isNull();
    }

    @Test
    void aCursorFitsOnlyItsQueryAndOutlastsARestart() {
        String link = get("/api/t?size=0&$first=2").nextLink();
        String cursor = link.substring(link.lastIndexOf('=') + 1);
        stop();
        table.append(List.of(row(10, "Riga", 0)));

        assertThat(ids("%24after=" + cursor + "&$first=1&size=0")).containsExactly(4, 6, 8);
        get("/api/t?size=1&$after=" + cursor).assertError(ErrorCode.INVALID_CURSOR, "nextLink");
        get("/api/t?size=0&$after=" + cursor.substring(1)).assertError(ErrorCode.INVALID_CURSOR, "nextLink");
        table.drop();
        get("/api/t?size=0&$after=" + cursor).assertError(ErrorCode.GONE, "not there any more");
    }

    @Test
    void answers304UntilTheTableChanges() {
        for (String target : List.of("/api/t", "/api/t?$first=1")) {
            Response first = get(target).ok();
            String tag = first.header("ETag");
            assertThat(first.header("Cache-Control")).isEqualTo("no-cache");
            for (String held : List.of(tag, "\"other\", " + tag, tag.substring(2))) {
                Response again = get(target, "If-None-Match", held);
                assertThat(again.status()).isEqualTo(304);
                assertThat(again.header("ETag")).isEqualTo(tag);
                assertThat(again.header("Sluice-Version")).isEqualTo("" + table.version());
            }
            get("/api/t?id=1", "If-None-Match", tag).ok();
            table.append(List.of(row(10, "Riga", 0)));
            assertThat(get(target, "If-None-Match", tag).ok().header("ETag")).isNotEqualTo(tag);
        }
        assertThat(get("/api/t?$filter=year(now()) gt id").ok().header("ETag")).isNull();
    }

    @Test
    void noCacheBypassesStoredResults() {
        String target = "/api/t?$apply=groupby((City))/aggregate($count as cities)";
        String computed = "(duckdb|mixed);dur=\\d+\\.\\d{3}(, .*)?";
        assertThat(get(target).header("Server-Timing")).matches(computed);
        assertThat(get(target).header("Server-Timing")).startsWith("cache;");
        assertThat(get(target, "Cache-Control", "no-cache").header("Server-Timing"))
                .matches(computed);
        assertThat(get(target, "Cache-Control", "max-age=0, No-Cache").header("Server-Timing"))
                .matches(computed);
    }

    @Test
    void aResultStoredAcrossACommitIsNotServedAfterIt() throws Exception {
        table.drop();
        assertRepeatSeesCommitMadeDuringQuery();
    }

    @Test
    void compressesOnRequest() throws IOException {
        createLargeTable();
        for (String target : List.of("/api/large?$top=100", "/api/large?$first=-1")) {
            Response plain = get(target, "Accept-Encoding", "br, gzip;q=0");
            Response packed = get(target, "Accept-Encoding", "br, GZIP;q=0.5");
            assertThat(plain.header("Content-Encoding")).isNull();
            assertThat(packed.header("Content-Encoding")).isEqualTo("gzip");
            assertThat(packed.header("Vary")).contains("accept-encoding");
            assertThat(new GZIPInputStream(new ByteArrayInputStream(packed.bytes())).readAllBytes())
                    .isEqualTo(plain.bytes());
        }
        assertThat(get("/api/large?$first=-1").column("id")).hasSize(20_000);
        assertThat(get("/api/large").column("id")).hasSize(1_000);
    }

    @Test
    void headSendsTheHeadersAlone() throws IOException {
        createLargeTable();
        Response whole = get("/api/t");
        try (Wire wire = new Wire(port())) {
            Response head = wire.send(Wire.request("HEAD /api/t")).readHead();
            assertThat(head.header("Content-Length")).isEqualTo("" + whole.bytes().length);
            assertThat(head.header("ETag")).isEqualTo(whole.header("ETag"));
            wire.send(Wire.request("HEAD /api/large?$first=-1")).readHead().ok();
            assertThat(wire.send(Wire.request("HEAD /api/none")).readHead().status())
                    .isEqualTo(404);
            assertThat(wire.send(Wire.request("GET /api/t")).read().text()).isEqualTo(whole.text());
        }
    }

    @Test
    void refusesOtherMethodsAndFormats() {
        for (String method : List.of("POST", "PUT", "PATCH", "DELETE", "OPTIONS")) {
            assertThat(send(method, "/api/t")
                            .assertError(ErrorCode.METHOD_NOT_ALLOWED, "GET")
                            .header("Allow"))
                    .isEqualTo("GET, HEAD");
        }
        get("/api/t?$format=xml").assertError(ErrorCode.NOT_ACCEPTABLE, "$format");
        get("/api/t?$format=").assertError(ErrorCode.NOT_ACCEPTABLE, "$format");
        get("/api/t", "Accept", "text/xml, application/json;q=0").assertError(ErrorCode.NOT_ACCEPTABLE, "Accept");
        get("/api/t", "Accept", "text/html,\t*/*;q=0.8").ok();
        get("/api/t?$format=JSON", "Accept", "text/xml").ok();
    }

    @Test
    void servesOddNames() {
        String name = "Caf\u00e9 100% #1+2;x";
        ParquetFixture.write(lake.resolve(name + ".parquet"), schema("id", INT32), List.of(row(1), row(2)));
        List<String> columns =
                List.of("Order Date", "a/b", "50%", "\u6570\u91cf", "say \"hi\"", "a\r\nInjected: 1", "a&b=c");
        ParquetFixture.write(
                lake.resolve("odd.parquet"),
                schema(columns.stream()
                        .flatMap(column -> row(column, STRING).stream())
                        .toArray()),
                rows(2, i -> List.<Object>copyOf(columns)));

        assertThat(follow("/api/" + encode(name) + "?$first=1", "id")).containsExactly("1", "2");
        for (String column : columns) {
            String bare = encode(column);
            String quoted = encode('"' + column.replace("\"", "\"\"") + '"');
            String target = "/api/odd/%s/%s?%s=%s&$select=%s&$orderby=%s&$first=1"
                    .formatted(bare, bare, bare, bare, quoted, quoted);
            assertThat(get(target).header("Injected")).isNull();
            assertThat(follow(target, column)).containsExactly(column, column);
        }
        assertThat(get("/api/x%0D%0AInjected:%201")
                        .assertError(ErrorCode.TABLE_NOT_FOUND, "Injected")
                        .header("Injected"))
                .isNull();
    }

    @Test
    void escapesInALinkWhatTheClientSentBare() {
        String link = Wire.exchange(port(), Wire.request("GET /api/t?City=Oslo&City=<\u00e9\"[;]>&$first=1"))
                .nextLink();

        assertThat(URI.create(link).getRawQuery()).startsWith("City=Oslo&City=%3C%C3%A9%22%5B%3B%5D%3E&$first=1&");
    }

    @Test
    void refusesBadPercentEncoding() {
        for (String target :
                List.of("/api/t?City=100%", "/api/t?City=%2", "/api/t?City=%zz", "/api/t?City=%E9", "/api/%")) {
            Wire.exchange(port(), Wire.request("GET " + target)).assertError(ErrorCode.INVALID_QUERY, "%25");
        }
        Wire.exchange(port(), Wire.request("GET /api/t?$filter=id eq 1")).assertError(ErrorCode.INVALID_QUERY, "%20");
    }
}
