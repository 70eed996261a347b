package io.sluice.model.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryParserTest {
    @Test
    void readsEveryOption() {
        Query query = QueryParser.parse(List.of(
                Map.entry("zone", "7"),
                Map.entry("$TOP", "5"),
                Map.entry("$skip", "2"),
                Map.entry("$first", "-1"),
                Map.entry("$count", "True"),
                Map.entry("$after", "abc"),
                Map.entry("$format", "json"),
                Map.entry("$asof", "1970-01-01T00:59:59.5+01:00"),
                Map.entry("$orderby", "a DESC,\t\"b \"\"c\"\"\" asc"),
                Map.entry("$filter", "at lt now()")));

        assertThat(query.equalities()).containsExactly(Map.entry("zone", "7"));
        assertThat(query.top()).hasValue(5);
        assertThat(query.skip()).isEqualTo(2);
        assertThat(query.pageSize()).isEqualTo(QueryLimits.MAX_PAGE_SIZE);
        assertThat(query.count()).isTrue();
        assertThat(query.after()).contains("abc");
        assertThat(query.format()).contains("json");
        assertThat(query.asOf()).contains(Instant.ofEpochMilli(-500));
        assertThat(query.orderBy())
                .map(key -> key.key() + ":" + key.descending())
                .containsExactly("a:true", "b \"c\":false");
        assertThat(query.usesClock()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            $filtr   | a eq 1                      | UNKNOWN_OPTION  | Did you mean '$filter'?
            $filter  | a eq                        | INVALID_QUERY   | position 5
            $filter  | a = 1                       | INVALID_QUERY   | position 3
            $filter  | a eq 'O'Neil'               | INVALID_QUERY   | position 9
            $filter  | a eq 'open                  | INVALID_QUERY   | closing '
            $filter  | a eq 2023-02-29             | INVALID_QUERY   | position 6
            $filter  | a eq 2011-12-31T24:00Z      | INVALID_QUERY   | position 6
            $filter  | a eq 42.                    | INVALID_QUERY   | position 6
            $filter  | a in (b)                    | INVALID_QUERY   | a literal
            $filter  | a/all()                     | INVALID_QUERY   | position 7
            $filter  | a eq 1e999999999999         | LIMIT_EXCEEDED  | 1000 digits
            $filter  | a eq @p                     | NOT_IMPLEMENTED | aliases
            $filter  | cast(a,Edm.String) eq '1'   | NOT_IMPLEMENTED | cast
            $filter  | a has Sales.Color'Red'      | NOT_IMPLEMENTED | has
            $search  | zone                        | NOT_IMPLEMENTED | $search
            $expand  | zone/city                   | NOT_IMPLEMENTED | a($expand=b)
            $expand  | zone($count=true)           | INVALID_QUERY   | one of $select
            $expand  | zone($top=1;$top=2)         | INVALID_QUERY   | more than once
            $expand  | zone($top=-1)               | INVALID_QUERY   | whole number
            $expand  | zone($top=1,$skip=2)        | INVALID_QUERY   | $top=3
            $apply   | topcount(2,a)               | NOT_IMPLEMENTED | topcount
            $apply   | aggregate(a with avg as b)  | INVALID_QUERY   | average
            $select  | a,                          | INVALID_QUERY   | position 3
            $top     | -1                          | INVALID_QUERY   | 0 or more
            $first   | 0                           | INVALID_QUERY   | page size
            $first   | 100001                      | LIMIT_EXCEEDED  | 100000
            $count   | yes                         | INVALID_QUERY   | true or false
            $version | 99999999999999999999        | INVALID_QUERY   | snapshot id
            $asof    | yesterday                   | INVALID_QUERY   | a time such as
            """)
    void refusesWithTheCause(String option, String value, ErrorCode code, String cause) {
        assertRefused(List.of(Map.entry(option, value)), code, cause);
    }

    @Test
    void refusesOptionsThatClash() {
        assertRefused(
                List.of(Map.entry("$top", "1"), Map.entry("$Top", "1")), ErrorCode.INVALID_QUERY, "more than once");
        assertRefused(
                List.of(Map.entry("$version", "1"), Map.entry("$asof", "2024-01-01")),
                ErrorCode.INVALID_QUERY,
                "not both");
    }

    @Test
    void namesTheLimitThatAHugeFilterIsOver() {
        int many = 100_000;
        Map.of(
                        "(".repeat(many),
                        "nesting",
                        "not ".repeat(many),
                        "nesting",
                        "f(".repeat(many),
                        "nesting",
                        "a/".repeat(many),
                        "nesting",
                        "a add ".repeat(many),
                        "operations",
                        "a eq ".repeat(many),
                        "operations",
                        "a eq 1 or ".repeat(many),
                        "names and values",
                        "a in (" + "1,".repeat(many),
                        "values in a list",
                        "a eq " + "9".repeat(many),
                        "digits")
                .forEach((filter, limit) ->
                        assertRefused(List.of(Map.entry("$filter", filter)), ErrorCode.LIMIT_EXCEEDED, limit));
    }

    private static void assertRefused(List<Map.Entry<String, String>> parameters, ErrorCode code, String cause) {
        assertThatThrownBy(() -> QueryParser.parse(parameters))
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(cause);
    }
}
