package io.sluice.lake.iceberg;

import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Layout;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Iceberg's single values as Sluice's. */
final class Values {
    private Values() {}

    /**
     * A partition or default value in a form that has value equality, and that is the same before and after its column
     * was widened: a Long, Double, BigDecimal or {@link Value.OfBytes}.
     */
    static Object plain(Object value) {
        return switch (value) {
            case Boolean flag -> flag ? 1L : 0L;
            case Integer number -> number.longValue();
            case Float number -> number.doubleValue();
            case CharSequence text -> Value.of(text.toString());
            case UUID uuid -> Value.of(UUIDUtil.convert(uuid));
            case ByteBuffer bytes -> Value.of(ByteBuffers.toByteArray(bytes));
            case byte[] bytes -> Value.of(bytes);
            default -> value;
        };
    }

    /** The value of a type that a {@link #plain} one stands for. */
    static Value of(Object plain, DataType type) {
        if (plain instanceof Value.OfBytes bytes && type instanceof Primitive && type.layout() == Layout.BYTES) {
            return bytes;
        }
        if (plain instanceof BigDecimal number && type instanceof DecimalType decimal) {
            return Value.of(number, decimal);
        }
        if (plain instanceof Double number && type.isFloating()) {
            return Value.ofDouble(number);
        }
        if (plain instanceof Long number
                && type instanceof Primitive
                && type.layout() == Layout.LONG
                && !type.isFloating()) {
            return Value.of(number);
        }
        throw Failures.unreadable(
                "The Iceberg table has a partition or default value that does not fit its column's type, " + type
                        + ". Rewrite the table.");
    }

    /** A bound in Iceberg's binary form, which may date from before the column was widened; null if it is not one. */
    static @Nullable Value bound(byte[] bytes, DataType type) {
        if (type instanceof DecimalType decimal) {
            BigDecimal number = bytes.length == 0 ? null : new BigDecimal(new BigInteger(bytes), decimal.scale());
            return number == null || number.precision() > decimal.precision() ? null : Value.of(number, decimal);
        }
        if (!(type instanceof Primitive primitive)) {
            return null;
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        boolean narrow = bytes.length == Integer.BYTES;
        boolean wide = bytes.length == Long.BYTES;
        return switch (primitive) {
            case BOOLEAN -> bytes.length == 1 ? Value.of(bytes[0] == 0 ? 0 : 1) : null;
            case INT8, INT16, INT32, INT64, DATE ->
                narrow ? Value.of(buffer.getInt()) : wide ? Value.of(buffer.getLong()) : null;
            case FLOAT, DOUBLE ->
                narrow ? Value.ofDouble(buffer.getFloat()) : wide ? Value.ofDouble(buffer.getDouble()) : null;
            case TIME, TIME_NS, TIMESTAMP, TIMESTAMP_NS, TIMESTAMP_NTZ, TIMESTAMP_NTZ_NS ->
                wide ? Value.of(buffer.getLong()) : null;
            case STRING, BINARY -> Value.of(bytes);
            // Writers disagree on whether UUIDs order as signed or unsigned numbers.
            case UUID, VARIANT -> null;
        };
    }
}
