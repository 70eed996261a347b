package io.sluice.model.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryParser;
import io.sluice.model.query.Rule;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.model.type.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
    private static final StructType SCHEMA = new StructType(List.of(
            new Field("n", Primitive.INT32),
            new Field("ratio", Primitive.FLOAT),
            new Field("money", new DecimalType(9, 2)),
            new Field("name", Primitive.STRING),
            new Field("flag", Primitive.BOOLEAN),
            new Field("day", Primitive.DATE),
            new Field("at", Primitive.TIMESTAMP),
            new Field("tags", new ListType(Primitive.STRING)),
            new Field("twin", Primitive.INT32),
            new Field("TWIN", Primitive.INT32)));
    private static final Binder BINDER = new Binder(SCHEMA, Policy.ALLOW_ALL);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            5 lt N                                   | n gt 5
            n ge 2.5                                 | n gt 2
            n eq 2.5 or n gt 1e30 or n eq NaN        | false
            n lt 1e30                                | n ne null
            n eq 7 div 2 add 1 mul -2                | n eq 1
            n eq 1 or (n eq 3 or n eq 1)             | n in (3, 1)
            n gt 5 and n lt 6                        | false
            not (n gt 5)                             | n le 5 or n eq null
            not (n eq 1 or flag)                     | n ne 1 and flag eq false
            (n eq 1 or flag) eq true                 | n eq 1 or flag
            n ge null                                | n eq null
            ratio eq -0.0                            | ratio eq 0
            ratio eq 0.1                             | ratio eq 0.100000001490116
            ratio eq 1e39 or ratio eq 1e-60          | false
            money lt 1.005                           | money le 1
            day ge 2024-01-31T00:00:01Z              | day gt '2024-01-31'
            at eq 2024-01-31T02:00+02:00             | at eq 2024-01-31
            at lt 2024-01-31T00:00:00.0000001Z       | at le 2024-02-01 sub duration'P1D'
            startswith(name,'ab')                    | name ge 'ab' and name lt 'ac'
            not startswith(name,'ab')                | name lt 'ab' or name ge 'ac'
            contains(name,'a') eq true               | contains(name,'a')
            contains(name,'a') ne true               | not contains(name,'a') or name eq null
            'a' in tags                              | tags/any(t: t eq 'a')
            1 eq 1.0 and 'a' lt 'b' and null eq null | true
            """)
    void filtersThatMeanTheSameGetOnePlan(String written, String plain) {
        assertThat(bind("$filter", written)).isEqualTo(bind("$filter", plain));
    }

    @Test
    void keepsConstantsOutOfTerms() {
        Condition.In first = (Condition.In) bind("$filter", "year(at) eq 2023").filter();
        Condition.In second =
                (Condition.In) bind("$filter", "not (2020 lt year(at))").filter();
        assertThat(first.term().identity()).isEqualTo(second.term().identity());
        assertThat(first.values()).isEqualTo(ValueSets.equalTo(Value.of(2023), Primitive.INT32));
    }

    @Test
    void readsAnEqualityInItsColumnsType() {
        assertThat(bind("n", "007", "N", "8", "name", "007", "at", "2024-01-31 10:00:00"))
                .isEqualTo(bind("$filter", "n in (7,8) and name eq '007' and at eq 2024-01-31T10:00Z"));
    }

    @Test
    void aLongChainOfAlternativesIsOneTest() {
        String chain = IntStream.range(0, 2000).mapToObj(i -> "n eq " + i).collect(Collectors.joining(" or "));
        assertThat(((Condition.In) bind("$filter", chain).filter()).values().ranges())
                .hasSize(2000);
    }

    @Test
    void limitsNestedLambdas() {
        assertThatThrownBy(() -> bind("$filter", "tags/any(t: ".repeat(5) + "true" + ")".repeat(5)))
                .hasMessageContaining("limit of 4");
    }

    @Test
    void sharesTheColumnsOfPlansWithoutSelect() {
        assertThat(bind("n", "1").columns()).isSameAs(bind("$top", "1").columns());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            mony     | 1                                 | UNKNOWN_COLUMN | Did you mean 'money'?
            Twin     | 1                                 | UNKNOWN_COLUMN | exact case
            n        | abc                               | INVALID_QUERY  | 'n' has type int32
            $select  | *,nme                             | UNKNOWN_COLUMN | Did you mean 'name'?
            $filter  | name eq 5                         | INVALID_QUERY  | single quotes
            $filter  | n eq name                         | INVALID_QUERY  | cannot be compared
            $filter  | not n gt 1                        | INVALID_QUERY  | in parentheses
            $filter  | n div 0 eq 1                      | INVALID_QUERY  | divides by zero
            $filter  | n eq 1e900 mul 1e900              | LIMIT_EXCEEDED | digits
            $filter  | lenght(name) eq 1                 | INVALID_QUERY  | Did you mean 'length'?
            $filter  | year(name) eq 1                   | INVALID_QUERY  | a date or timestamp
            $filter  | tags eq 'a'                       | INVALID_QUERY  | null only
            $orderby | tags                              | INVALID_QUERY  | no order
            $apply   | aggregate(name with sum as s)     | INVALID_QUERY  | take numbers
            $apply   | groupby((n),aggregate($count as n)) | INVALID_QUERY | another alias
            $apply   | groupby((n))/filter(flag)         | UNKNOWN_COLUMN | 'flag'
            """)
    void refusesWithTheCause(String name, String value, ErrorCode code, String cause) {
        assertThatThrownBy(() -> bind(name, value))
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(cause);
    }

    @Test
    void aPolicyHidesColumnsAndFiltersRowsBeforeGrouping() {
        Binder binder = new Binder(
                SCHEMA,
                new Policy(List.of(new Permit(
                        "partner", List.of("n"), List.of(), Optional.of(new Rule("name eq 'x'")), Map.of(), false))));

        assertThat(binder.bind(query()).columns()).map(Plan.Output::name).containsExactly("n");
        assertThat(binder.bind(query("$apply", "groupby((n))")).filter())
                .isEqualTo(bind("name", "x").filter());
        assertThatThrownBy(() -> binder.bind(query("name", "x")))
                .hasMessage("There is no column 'name'. Did you mean 'n'?");
    }

    private static Plan bind(String... namesAndValues) {
        return BINDER.bind(query(namesAndValues));
    }

    private static Query query(String... namesAndValues) {
        return QueryParser.parse(IntStream.range(0, namesAndValues.length / 2)
                .mapToObj(i -> Map.entry(namesAndValues[2 * i], namesAndValues[2 * i + 1]))
                .toList());
    }
}
