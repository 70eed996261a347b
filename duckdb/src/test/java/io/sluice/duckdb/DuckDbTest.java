package io.sluice.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Vector;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbTest {
    @TempDir
    static Path spill;

    private static DuckDb database;

    @BeforeAll
    static void open() {
        database = new DuckDb(new DuckDb.Settings(256 << 20, spill));
    }

    @AfterAll
    static void close() {
        database.close();
    }

    @Test
    void longRowsComeInSmallBatches() {
        List<DataType> types = List.of(Primitive.INT64, Primitive.STRING);
        String sql = "SELECT i, repeat('x', 20000) || i FROM range(3000) t(i)";
        long row = 0;
        try (Rows rows = database.query(sql, types, new Cancellation())) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                assertThat(batch.retainedBytes()).isLessThan(10 << 20);
                for (int i = 0; i < batch.rows(); i++, row++) {
                    assertThat(batch.columns().get(0).value(i)).isEqualTo(Value.of(row));
                    assertThat(batch.columns().get(1).value(i)).isEqualTo(Value.of("x".repeat(20000) + row));
                }
            }
            assertThat(rows.next()).isNull();
        }
        assertThat(row).isEqualTo(3000);
    }

    @Test
    void literalsComeBackUnchanged() {
        assertRoundTrip(Primitive.BOOLEAN, Value.of(1));
        assertRoundTrip(Primitive.INT8, Value.of(-128));
        assertRoundTrip(Primitive.INT16, Value.of(-300));
        assertRoundTrip(Primitive.INT64, Value.of(Long.MIN_VALUE));
        assertRoundTrip(Primitive.FLOAT, Value.ofDouble(0.1f));
        for (double number : new double[] {-0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE}) {
            assertRoundTrip(Primitive.DOUBLE, Value.ofDouble(number));
        }
        assertRoundTrip(Primitive.DATE, Value.of(-800_000));
        assertRoundTrip(Primitive.TIME, Value.of(60_000_000));
        assertRoundTrip(Primitive.TIME_NS, Value.of(86_399_999_999_999L));
        assertRoundTrip(Primitive.TIME_NS, Value.of(0));
        assertRoundTrip(Primitive.TIMESTAMP, Value.of(-1));
        assertRoundTrip(Primitive.TIMESTAMP_NS, Value.of(1_700_000_000_123_456_789L));
        assertRoundTrip(Primitive.STRING, Value.of("it's \\ \0 \uD83D\uDE00"));
        assertRoundTrip(Primitive.BINARY, Value.of(new byte[] {0, -1, 39}));
        assertRoundTrip(Primitive.UUID, Value.of(HexFormat.of().parseHex("f79c3e09677c4bbda4793f349cb785e7")));
        for (DecimalType type : List.of(new DecimalType(4, 2), new DecimalType(18, 2), new DecimalType(38, 9))) {
            assertRoundTrip(type, Value.of(new BigDecimal("-12.34"), type));
        }
    }

    @Test
    void anErrorBeforeTheFirstRowKeepsItsMessage() {
        assertThatThrownBy(() -> drain(
                        "SELECT CASE WHEN i < 5 THEN i ELSE error('early') END FROM range(9) t(i)", new Cancellation()))
                .isInstanceOf(DuckDbException.class)
                .hasMessageContaining("early");
    }

    @Test
    void anErrorLateInAStreamIsNotItsEnd() {
        String sql = "SELECT CASE WHEN i < 3000000 THEN i ELSE error('late') END FROM range(4000000) t(i)";
        assertThatThrownBy(() -> drain(sql, new Cancellation()))
                .isInstanceOf(DuckDbException.class)
                .hasMessageContaining("late");
    }

    @Test
    void cancellingEndsAQueryWithTheReason() {
        Cancellation cancellation = new Cancellation();
        SluiceException reason = new SluiceException(ErrorCode.QUERY_TIMEOUT, "too slow");
        CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS).execute(() -> cancellation.cancel(reason));
        assertThatThrownBy(() -> drain("SELECT count(*) FROM range(100000000000) t(i) WHERE hash(i) = 1", cancellation))
                .isSameAs(reason);
    }

    private static void drain(String sql, Cancellation cancellation) {
        try (Rows rows = database.query(sql, List.of(Primitive.INT64), cancellation)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                assertThat(batch.rows()).isPositive();
            }
        }
    }

    private static void assertRoundTrip(DataType type, Value value) {
        String sql = "SELECT " + Sql.literal(value, type) + ", " + Sql.literal(null, type);
        try (Rows rows = database.query(sql, List.of(type, type), new Cancellation())) {
            List<Vector> columns = rows.next().columns();
            assertThat(columns.get(0).value(0)).as(sql).isEqualTo(value);
            assertThat(columns.get(1).value(0)).as(sql).isNull();
        }
    }
}
