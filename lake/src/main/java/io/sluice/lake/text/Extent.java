package io.sluice.lake.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Primitive;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a type must be able to hold for the values that one {@link Spelling} has read. */
final class Extent {
    private static final int BOOLEAN = 1;
    private static final int FINITE = 1 << 1;
    private static final int NON_FINITE = 1 << 2;
    private static final int BEYOND_LONG = 1 << 3;
    private static final int BEYOND_DOUBLE = 1 << 4;
    private static final int DATE = 1 << 5;
    private static final int TIME = 1 << 6;
    private static final int ZONELESS = 1 << 7;
    private static final int ZONED = 1 << 8;
    private static final int NANOSECONDS = 1 << 9;
    private static final int BEYOND_NANOSECOND_YEARS = 1 << 10;

    /** Any decimal of so many digits comes back from a double unchanged. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int DOUBLE_EXPONENT = 290;
    private static final int FIRST_NANOSECOND_YEAR = 1678;
    private static final int LAST_NANOSECOND_YEAR = 2261;

    private int traits;
    private int wholeDigits;
    private int scale;

    void add(Object value) {
        switch (value) {
            case BigDecimal number -> addDecimal(number);
            case Double number -> {
                // The only finite one is -0.0, whose sign an integer would lose.
                traits |= Double.isFinite(number) ? FINITE | BEYOND_LONG : NON_FINITE;
                scale = Math.max(scale, 1);
            }
            case LocalDate date -> addMoment(DATE, date.atStartOfDay());
            case LocalDateTime local -> addMoment(ZONELESS, local);
            case Instant instant -> addMoment(ZONED, LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
            case LocalTime time -> addMoment(TIME, time.atDate(LocalDate.EPOCH));
            default -> traits |= BOOLEAN;
        }
    }

    void merge(Extent other) {
        traits |= other.traits;
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
    }

    /** The type that gives every value back unchanged, if there is one. */
    Optional<DataType> type() {
        if (has(BOOLEAN)) {
            return Optional.of(Primitive.BOOLEAN);
        }
        return Optional.ofNullable(has(FINITE) ? numberType() : momentType());
    }

    private @Nullable DataType numberType() {
        boolean whole = scale == 0;
        int digits = wholeDigits + scale;
        boolean fitsDecimal = digits <= DecimalType.MAX_PRECISION && !has(NON_FINITE);
        if (whole && !has(BEYOND_LONG)) {
            return Primitive.INT64;
        }
        if (!has(BEYOND_DOUBLE) && !(whole && fitsDecimal)) {
            return Primitive.DOUBLE;
        }
        // Only two precisions, so that a longer number in a new file seldom changes the type.
        int precision =
                digits <= DecimalType.MAX_LONG_PRECISION ? DecimalType.MAX_LONG_PRECISION : DecimalType.MAX_PRECISION;
        return fitsDecimal ? new DecimalType(precision, scale) : null;
    }

    private @Nullable DataType momentType() {
        boolean nanos = has(NANOSECONDS);
        if ((nanos && has(BEYOND_NANOSECOND_YEARS)) || (has(ZONED) && has(DATE | ZONELESS))) {
            return null;
        }
        if (has(TIME)) {
            return nanos ? Primitive.TIME_NS : Primitive.TIME;
        }
        if (has(ZONED)) {
            return nanos ? Primitive.TIMESTAMP_NS : Primitive.TIMESTAMP;
        }
        if (has(ZONELESS)) {
            return nanos ? Primitive.TIMESTAMP_NTZ_NS : Primitive.TIMESTAMP_NTZ;
        }
        return has(DATE) ? Primitive.DATE : null;
    }

    private void addDecimal(BigDecimal number) {
        int digits = number.precision() - number.scale();
        traits |= FINITE;
        wholeDigits = Math.max(wholeDigits, digits);
        scale = Math.max(scale, number.scale());
        if (digits > DecimalType.MAX_LONG_PRECISION && number.toBigInteger().bitLength() >= Long.SIZE) {
            traits |= BEYOND_LONG;
        }
        if (!has(BEYOND_DOUBLE) && !survivesDouble(number)) {
            traits |= BEYOND_DOUBLE;
        }
    }

    /** Whether the shortest form of the nearest double, which is what responses hold, is this very number. */
    private static boolean survivesDouble(BigDecimal number) {
        if (number.precision() <= DOUBLE_DIGITS && Math.abs(number.scale()) <= DOUBLE_EXPONENT) {
            return true;
        }
        double nearest = Double.parseDouble(number.toString());
        return Double.isFinite(nearest) && new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(number) == 0;
    }

    private void addMoment(int kind, LocalDateTime moment) {
        traits |= kind;
        if (moment.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
            traits |= NANOSECONDS;
        }
        if (moment.getYear() < FIRST_NANOSECOND_YEAR || moment.getYear() > LAST_NANOSECOND_YEAR) {
            traits |= BEYOND_NANOSECOND_YEARS;
        }
    }

    private boolean has(int anyOf) {
        return (traits & anyOf) != 0;
    }

    void write(DataOutput out) throws IOException {
        out.writeShort(traits);
        out.writeShort(wholeDigits);
        out.writeShort(scale);
    }

    void read(DataInput in) throws IOException {
        traits = in.readShort();
        wholeDigits = in.readShort();
        scale = in.readShort();
    }
}
