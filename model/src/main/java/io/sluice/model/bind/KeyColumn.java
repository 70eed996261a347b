package io.sluice.model.bind;

import io.sluice.model.Names;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Literal;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A column whose values are matched with those of another, or with each other. */
public record KeyColumn(Scalar.Column column, boolean ignoresCase) {
    /** This column, as it is matched with another. Throws if no value of the one could equal one of the other. */
    public KeyColumn matchedWith(KeyColumn other) {
        DataType type = column.type();
        DataType theirs = other.column.type();
        if (!(type.equals(theirs)
                || (Types.isNumber(type) && Types.isNumber(theirs))
                || (Types.isMoment(type) && Types.isMoment(theirs)))) {
            throw Types.invalid(Names.quote(column.field().name()) + " has type " + type
                    + ", which cannot be matched with the " + theirs + " of "
                    + Names.quote(other.column.field().name()) + ". Cast one of them in a view.");
        }
        return new KeyColumn(column, ignoresCase || other.ignoresCase);
    }

    /** The term that is equal in rows that match. */
    public Scalar term() {
        return ignoresCase ? Caseless.fold(column) : column;
    }

    /** The value of {@link #term()} that matches a value of some type; null if none does. */
    public @Nullable Value keyFor(@Nullable Value value, DataType from) {
        DataType type = column.type();
        if (value == null) {
            return null;
        }
        if (from.isFloating()) {
            double number = Encodings.toDouble(value.asLong());
            if (type.isFloating()) {
                return floating(number, type);
            }
            return Double.isFinite(number)
                    ? LiteralSets.exactly(new Literal.Quantity(Literal.Kind.DECIMAL, new BigDecimal(number)), type)
                    : null;
        }
        if (type.equals(from) || (type == Primitive.INT64 && from.isInteger())) {
            return ignoresCase ? Caseless.fold(value) : value;
        }
        Literal.Quantity quantity = quantity(value, from);
        if (type.isFloating()) {
            double nearest = quantity.amount().doubleValue();
            return new BigDecimal(nearest).compareTo(quantity.amount()) == 0 ? floating(nearest, type) : null;
        }
        return LiteralSets.exactly(quantity, type);
    }

    private static @Nullable Value floating(double number, DataType type) {
        boolean held = type == Primitive.DOUBLE || Double.compare(number, (double) (float) number) == 0;
        return held ? Value.ofDouble(number + 0.0) : null;
    }

    private static Literal.Quantity quantity(Value value, DataType type) {
        if (type instanceof DecimalType decimal) {
            return new Literal.Quantity(Literal.Kind.DECIMAL, value.asDecimal(decimal));
        }
        BigDecimal amount = BigDecimal.valueOf(value.asLong(), Types.scale(type));
        return new Literal.Quantity(
                type.isInteger() ? Literal.Kind.INTEGER : Literal.Kind.TIMESTAMP,
                type == Primitive.DATE ? amount.multiply(LiteralSets.SECONDS_PER_DAY) : amount);
    }
}
