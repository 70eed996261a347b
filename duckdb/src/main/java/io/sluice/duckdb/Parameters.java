package io.sluice.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;

/** Binds constants to a statement's parameters. */
final class Parameters {
    private Parameters() {}

    static void bind(PreparedStatement statement, List<Scalar.Constant> parameters) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            Value value = parameters.get(i).value();
            statement.setObject(
                    i + 1,
                    value == null ? null : object(value, parameters.get(i).type()));
        }
    }

    /** The driver has no types in nanoseconds, so those go as text, which DuckDB reads in the type that is wanted. */
    private static Object object(Value value, DataType type) {
        if (type instanceof DecimalType decimal) {
            return value.asDecimal(decimal);
        }
        return switch ((Primitive) type) {
            case BOOLEAN -> value.asLong() != 0;
            case INT8 -> (byte) value.asLong();
            case INT16 -> (short) value.asLong();
            case INT32 -> (int) value.asLong();
            case INT64 -> value.asLong();
            case FLOAT -> (float) Encodings.toDouble(value.asLong());
            case DOUBLE -> Encodings.toDouble(value.asLong());
            case DATE -> LocalDate.ofEpochDay(value.asLong());
            case TIME -> LocalTime.ofNanoOfDay(value.asLong() * 1000);
            case TIME_NS -> LocalTime.ofNanoOfDay(value.asLong()).toString();
            case TIMESTAMP -> instant(value).atOffset(ZoneOffset.UTC);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
            case TIMESTAMP_NS, TIMESTAMP_NTZ_NS ->
                Instant.EPOCH.plusNanos(value.asLong()).toString();
            case STRING, VARIANT -> new String(value.asBytes(), UTF_8);
            case BINARY -> value.asBytes();
            case UUID -> {
                ByteBuffer bytes = ByteBuffer.wrap(value.asBytes());
                yield new UUID(bytes.getLong(), bytes.getLong());
            }
        };
    }

    private static Instant instant(Value micros) {
        return Instant.EPOCH.plus(micros.asLong(), ChronoUnit.MICROS);
    }
}
