package io.sluice.model.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.bind.Access;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolesTest {
    private static final TableGrant OWN = rows("owner in @claims.teams");

    private static TableGrant rows(String rule) {
        return new TableGrant(List.of(), List.of(), Optional.of(rule));
    }

    private static Grants grants(Map<String, TableGrant> tables, Map<String, Object> claims, String... views) {
        return new Roles(Map.of("r", new Role(tables, List.of(views), List.of(), false, false, false)))
                .grants(Set.of("r"), claims);
    }

    private static Grants grants(Map<String, TableGrant> tables, String... views) {
        return grants(tables, Map.of("teams", "a"), views);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a eq                         | Syntax error
            a eq @region                 | @claims.NAME
            a ne '@claims.region'        | Leave the quotes out
            a eq @claims.tenant-id       | double quotes
            a eq @claims.http://x/region | double quotes
            a eq @claims.                | a claim's name
            a ge null                    | eq or ne
            (a eq 1) eq false            | cannot be used as a value
            not a eq 1                   | parentheses
            """)
    void refusesARuleThatIsWrongOnItsFace(String rule, String words) {
        assertThatThrownBy(() -> rows(rule))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words);
    }

    @Test
    void callersWhoSeeTheSameShareAnIdentity() {
        Role role = new Role(Map.of("t", OWN), List.of(), List.of(), false, false, false);
        Roles roles = new Roles(Map.of("one", role, "twin", role));
        BiFunction<Set<String>, Map<String, Object>, String> identity =
                (names, claims) -> roles.grants(names, claims).access().identity();
        String ann = identity.apply(Set.of("one"), Map.of("sub", "ann", "teams", List.of("a", "b")));

        assertThat(identity.apply(Set.of("one", "twin", "unknown"), Map.of("sub", "bo", "teams", List.of("b", "a"))))
                .isEqualTo(ann);
        assertThat(List.of(
                        ann,
                        identity.apply(Set.of("one"), Map.of("teams", List.of("a"))),
                        identity.apply(Set.of("one"), Map.of("teams", List.of("a, b"))),
                        identity.apply(Set.of("one"), Map.of("teams", List.of())),
                        identity.apply(Set.of("one"), Map.of("teams", 1)),
                        identity.apply(Set.of("one"), Map.of("teams", "1")),
                        identity.apply(Set.of("one"), Map.of()),
                        Access.ALL.identity()))
                .doesNotHaveDuplicates();
    }

    @Test
    void everyChangeToARoleChangesItsIdentity() {
        Role history = new Role(Map.of("t", TableGrant.WHOLE), List.of(), List.of(), false, true, false);
        assertThat(List.of(
                        grants(Map.of("t", TableGrant.WHOLE)),
                        grants(Map.of("t", TableGrant.WHOLE), "v"),
                        grants(Map.of("u", TableGrant.WHOLE)),
                        grants(Map.of("t", OWN)),
                        grants(Map.of("t", rows("a eq 1"))),
                        grants(Map.of("t", new TableGrant(List.of("a"), List.of(), Optional.empty()))),
                        grants(Map.of("t", new TableGrant(List.of(), List.of("a"), Optional.empty()))),
                        new Roles(Map.of("r", history)).grants(Set.of("r"), Map.of())))
                .map(grants -> grants.access().identity())
                .doesNotHaveDuplicates();
    }

    @Test
    void grantsCoverEarlierOnesUnlessARightHasGone() {
        Grants before = grants(Map.of("t", OWN, "sales.*", TableGrant.WHOLE), "v");

        assertThat(List.of(
                        before,
                        Grants.ALL,
                        grants(Map.of("*", TableGrant.WHOLE), "*"),
                        grants(Map.of("t", OWN, "u", OWN, "sales.*", TableGrant.WHOLE), "v", "w")))
                .allMatch(after -> after.covers(before));
        assertThat(List.of(
                        grants(Map.of("t", OWN, "sales.*", TableGrant.WHOLE)),
                        grants(Map.of("t", OWN), "v"),
                        grants(Map.of("t", OWN, "sales.*", TableGrant.WHOLE), Map.of("teams", "b"), "v"),
                        grants(Map.of("t", OWN, "sales.*", TableGrant.WHOLE, "sales.pay", OWN), "v")))
                .noneMatch(after -> after.covers(before));
        assertThat(before.covers(Grants.ALL)).isFalse();
    }

    @Test
    void aRightIsTakenAwayUnderAnySpelling() {
        TableGrant whole = TableGrant.WHOLE;
        Grants schema = grants(Map.of("dbo.*", whole));
        Grants named = grants(Map.of("orders", whole));
        Grants mixed = grants(Map.of("*", OWN, "dbo.*", whole, "orders", OWN, "hr", OWN, "hr.*", whole));

        assertThat(List.of(
                        grants(Map.of("dbo.*", whole, "orders", OWN)).covers(schema),
                        grants(Map.of("*", whole, "dbo.*", OWN)).covers(named),
                        grants(Map.of("*", whole, "dbo.ORDERS", OWN)).covers(named)))
                .containsOnly(false);
        assertThat(List.of(schema, named, mixed)).allMatch(same -> same.covers(same));
    }

    @Test
    void grantsOnlyWhatIsListed() {
        Roles roles = new Roles(Map.of("r", new Role(Map.of(), List.of(), List.of("busiest"), true, false, false)));
        Grants some = roles.grants(Set.of("r"), Map.of());
        Grants none = roles.grants(Set.of("R"), Map.of());

        assertThat(List.of(some.sql(), some.hasRoute("busiest"), none.isEmpty()))
                .containsOnly(true);
        assertThat(List.of(
                        some.isEmpty(),
                        some.metrics(),
                        some.hasRoute("other"),
                        some.access().hasView("v"),
                        none.sql()))
                .containsOnly(false);
        assertThat(some.access().spellings("t")).isEmpty();
    }
}
