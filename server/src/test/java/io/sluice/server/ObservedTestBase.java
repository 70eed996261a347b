package io.sluice.server;

import static io.sluice.model.type.Primitive.INT32;
import static io.sluice.model.type.Primitive.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.engine.EngineChoice;
import io.sluice.model.access.Role;
import io.sluice.model.access.Roles;
import io.sluice.model.access.TableGrant;
import io.sluice.server.auth.Caller;
import io.sluice.testkit.DeltaFixture;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;

/** A table of three files with ten rows each, at version 3, which DuckDB answers for unless a test says otherwise. */
abstract class ObservedTestBase extends ServerTestBase {
    @BeforeEach
    void createTable() {
        choice = EngineChoice.DUCKDB;
        DeltaFixture table = DeltaFixture.create(folder(), schema("id", INT32, "email", STRING));
        for (int first : List.of(0, 10, 20)) {
            table.append(rows(10, i -> row(first + i, "user" + (first + i) + "@example.com")));
        }
    }

    /** Takes every request for this caller's, who sees the first five rows. */
    void signInRestricted(String name) {
        TableGrant grant = new TableGrant(List.of(), List.of(), Optional.of("id lt 5"));
        Roles roles =
                new Roles(Map.of("few", new Role(Map.of(TABLE, grant), List.of(), List.of(), true, false, false)));
        Caller caller = new Caller(name, roles.grants(Set.of("few"), Map.of()), true);
        authenticator = Optional.of(_ -> CompletableFuture.completedFuture(caller));
    }

    /** Stops the server, and reads its request log. */
    List<JsonNode> lines() {
        stop();
        return requestLog
                .toString(UTF_8)
                .lines()
                .map(line -> new Response(200, Map.of(), line.getBytes(UTF_8)).json())
                .toList();
    }

    /** Stops the server. Two connections' lines may come in either order. */
    JsonNode lineOf(Response response) {
        return lineOf(response.header("X-Request-Id"));
    }

    JsonNode lineOf(String requestId) {
        return lines().stream()
                .filter(line -> line.get("request_id").textValue().equals(requestId))
                .reduce((_, _) -> {
                    throw new AssertionError("logged twice");
                })
                .orElseThrow();
    }
}
