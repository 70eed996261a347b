package io.sluice.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.access.Role;
import io.sluice.model.access.Roles;
import io.sluice.model.access.TableGrant;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.RowStream;
import io.sluice.model.bind.Access;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.Field;
import io.sluice.output.JsonBuffer;
import io.sluice.output.JsonNumbers;
import io.sluice.output.JsonObjects;
import io.sluice.output.JsonRows;
import io.sluice.storage.DiskCache;
import io.sluice.storage.LocalStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;

/** An engine with views, which starts when it is first asked and sees each commit to {@link Ask#TABLE} at once. */
abstract class SqlTestBase extends EngineTestBase {
    final Map<String, EngineSettings.View> views = new HashMap<>();
    final Map<String, EngineSettings.Table> tables =
            new HashMap<>(Map.of(Ask.TABLE, new EngineSettings.Table(List.of(), Duration.ZERO)));
    Duration queryTime = Duration.ofMinutes(1);
    long sqlMemory = 512 << 20;
    long cacheBytes = 1 << 30;
    EngineChoice choice = EngineChoice.AUTOMATIC;

    private Engine engine;
    private DiskCache disk;

    /** A caller who has only these tables and views. */
    static Access role(Map<String, TableGrant> tables, Set<String> views) {
        Role role = new Role(tables, List.copyOf(views), List.of(), true, false, false);
        return new Roles(Map.of("role", role)).grants(Set.of("role"), Map.of()).access();
    }

    static TableGrant rowsWhere(String filter, String... hidden) {
        return new TableGrant(List.of(), List.of(hidden), Optional.of(filter));
    }

    Engine engine() {
        if (engine == null) {
            disk = DiskCache.open(cache, cacheBytes);
            Footers footers = new Footers();
            Scanner scanner = new Scanner(database, footers);
            engine = new Engine(
                    new Catalog(new LocalStore(lake), "lake", "", database, disk, footers, scanner),
                    scanner,
                    database,
                    disk,
                    new EngineSettings(tables, views, "secret", queryTime, sqlMemory, choice));
        }
        return engine;
    }

    @AfterEach
    void stopEngine() {
        if (engine != null) {
            engine.close();
            disk.close();
            engine = null;
        }
    }

    String sql(String sql) {
        return sql(sql, Access.ALL);
    }

    String sql(String sql, Access access) {
        return sql(new SqlRequest(sql, Map.of(), access));
    }

    String sql(String sql, Map<String, Scalar.Constant> parameters) {
        return sql(new SqlRequest(sql, parameters, Access.ALL));
    }

    /** The rows as JSON objects, with single quotes. */
    String sql(SqlRequest request) {
        SqlResult result = engine().select(request, new Cancellation()).join();
        return json(result.columns(), result.rows());
    }

    static String json(List<Field> columns, RowStream rows) {
        List<Batch> batches = new ArrayList<>();
        try (rows) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                batches.add(batch);
            }
        }
        JsonBuffer out = new JsonBuffer(1024);
        new JsonRows(new JsonObjects(columns, JsonNumbers.EXACT), Page.Batches.of(batches))
                .writeSome(out, Integer.MAX_VALUE);
        return new String(out.toByteArray(), UTF_8).replace('"', '\'');
    }

    /** Gives the message, which must not tell where the server keeps its files. */
    String assertRefused(ThrowingCallable call, ErrorCode code, String words) {
        Throwable failure = catchThrowable(call);
        assertThat(failure).as("a refusal with " + words).isNotNull();
        assertThat(Failures.unwrap(failure))
                .isInstanceOfSatisfying(
                        SluiceException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
                .hasMessageContaining(words);
        String message = Failures.unwrap(failure).getMessage();
        assertThat(message).doesNotContain(lake.toString(), cache.toString(), "LINE ", "AS result(");
        return message;
    }
}
