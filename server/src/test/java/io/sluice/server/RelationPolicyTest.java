package io.sluice.server;

import static io.sluice.model.type.Primitive.INT32;
import static io.sluice.model.type.Primitive.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.Answer;
import io.sluice.engine.Request;
import io.sluice.model.Cancellation;
import io.sluice.model.access.Role;
import io.sluice.model.access.Roles;
import io.sluice.model.access.TableGrant;
import io.sluice.model.bind.Access;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryParser;
import io.sluice.model.type.Field;
import io.sluice.output.JsonBuffer;
import io.sluice.output.JsonNumbers;
import io.sluice.output.JsonObjects;
import io.sluice.output.JsonRows;
import io.sluice.testkit.DeltaFixture;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A relation shows no more of a table than asking for that table would. */
class RelationPolicyTest extends ServerTestBase {
    private final Map<String, TableGrant> policies = new HashMap<>(Map.of(TABLE, TableGrant.WHOLE));

    @BeforeEach
    void makeLake() {
        DeltaFixture.create(folder(), schema("id", INT32, "owner", INT32)).append(List.of(row(1, 7), row(2, 8)));
        DeltaFixture.create(lake.resolve("people"), schema("id", INT32, "name", STRING, "pay", INT32))
                .append(List.of(row(7, "Ann", 10), row(8, "Bo", 99)));
        tables.put("people", Declare.key("id").build());
        tables.put(
                TABLE,
                Declare.key()
                        .relation("person", "people", Map.of("owner", "id"), null)
                        .build());
    }

    @Test
    void hiddenRowsAndColumnsAreNotThere() {
        policies.put("people", new TableGrant(List.of(), List.of("pay"), Optional.of("pay lt 50")));
        assertThat(rows("$expand", "person"))
                .isEqualTo("{\"id\":1,\"person\":{\"id\":7,\"name\":\"Ann\"}},{\"id\":2,\"person\":null}");
        assertThat(rows("$filter", "person/name eq 'Bo'")).isEmpty();
        assertThat(rows("$filter", "person/name ne 'Bo'")).isEqualTo("{\"id\":1},{\"id\":2}");
        assertThat(rows("$filter", "person eq null")).isEqualTo("{\"id\":2}");
        assertThatThrownBy(() -> rows("$filter", "person/pay gt 5")).hasMessageContaining("no column 'pay'");
    }

    @Test
    void aRelationIsNotThereWithoutItsTableOrItsColumns() {
        assertNoRelation();
        policies.put("people", new TableGrant(List.of(), List.of("id"), Optional.empty()));
        assertNoRelation();
        policies.put("people", TableGrant.WHOLE);
        policies.put(TABLE, new TableGrant(List.of(), List.of("owner"), Optional.empty()));
        assertNoRelation();
    }

    private void assertNoRelation() {
        assertThatThrownBy(() -> rows("$expand", "person"))
                .hasMessageContaining("no relation 'person'")
                .hasMessageNotContaining("people");
        assertThatThrownBy(() -> rows("$filter", "person/name eq 'Bo'")).hasMessageContaining("no column 'person'");
        assertThat(rows("$expand", "*")).isEqualTo("{\"id\":1},{\"id\":2}");
    }

    private String rows(String option, String value) {
        Role role = new Role(policies, List.of(), List.of(), false, false, false);
        Access access =
                new Roles(Map.of("role", role)).grants(Set.of("role"), Map.of()).access();
        Query query = QueryParser.parse(List.of(Map.entry("$select", "id"), Map.entry(option, value)));
        Answer.Rows answer = (Answer.Rows) engine().answer(
                        new Request(TABLE, query, () -> value, access, true, false, _ -> false), new Cancellation())
                .join();
        List<Field> fields = answer.columns().stream()
                .map(column -> new Field(column.name(), column.term().type()))
                .toList();
        JsonBuffer out = new JsonBuffer(256);
        new JsonRows(new JsonObjects(fields, JsonNumbers.EXACT), answer.page().batches())
                .writeSome(out, Integer.MAX_VALUE);
        return new String(out.toByteArray(), UTF_8);
    }
}
