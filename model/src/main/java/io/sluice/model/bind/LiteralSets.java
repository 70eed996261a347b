package io.sluice.model.bind;

import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Expression.Relation;
import io.sluice.model.query.Literal;
import io.sluice.model.query.Literal.Quantity;
import io.sluice.model.query.Literals;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The values of a term that stand in a relation to a literal, also when its type cannot hold that literal. */
final class LiteralSets {
    static final BigDecimal SECONDS_PER_DAY = BigDecimal.valueOf(86_400);

    /** The greatest value that is at most the literal. Without one, the literal is above or below them all. */
    private record Place(@Nullable Value floor, boolean exact, boolean aboveAll) {
        static final Place BELOW_ALL = new Place(null, false, false);
        static final Place ABOVE_ALL = new Place(null, false, true);

        static Place at(Value value) {
            return new Place(value, true, false);
        }

        static Place after(Value value) {
            return new Place(value, false, false);
        }
    }

    private LiteralSets() {}

    /** {@code subject} is what the caller wrote for the term, for messages. */
    static ValueSet of(Scalar term, Relation relation, Literal written, Object subject) {
        Literal literal = written instanceof Literal.Text text ? read(text, term) : written;
        if (relation == Relation.NE) {
            return ValueSets.complement(of(term, Relation.EQ, literal, subject));
        }
        if (literal instanceof Literal.Null) {
            return relation == Relation.LT || relation == Relation.GT ? ValueSets.NONE : ValueSets.NULL;
        }
        Place place = place(literal, term);
        if (place == null) {
            throw mismatch(term, written, subject);
        }
        Value floor = place.floor();
        boolean upwards = relation == Relation.GT || relation == Relation.GE;
        if (relation == Relation.EQ) {
            return floor != null && place.exact() ? ValueSets.equalTo(floor, term.type()) : ValueSets.NONE;
        }
        if (floor == null) {
            return upwards == place.aboveAll() ? ValueSets.NONE : ValueSets.NOT_NULL;
        }
        return upwards
                ? ValueSets.above(floor, relation == Relation.GE && place.exact(), term.type())
                : ValueSets.below(floor, relation == Relation.LE || !place.exact(), term.type());
    }

    /** The literal as a value of the type, if it is one. */
    static @Nullable Value exactly(Literal literal, DataType type) {
        Place place = place(literal, new Scalar.Constant(null, type));
        return place != null && place.exact() ? place.floor() : null;
    }

    /** The strings that start with {@code prefix}. Both bounds are valid text. */
    static ValueSet startingWith(String prefix) {
        int end = prefix.length();
        while (end > 0 && prefix.codePointBefore(end) == Character.MAX_CODE_POINT) {
            end -= 2;
        }
        Value limit = null;
        if (end > 0) {
            int last = prefix.codePointBefore(end);
            int next = last + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : last + 1;
            limit = Value.of(prefix.substring(0, end - Character.charCount(last)) + Character.toString(next));
        }
        return ValueSets.of(new ValueSet.Range(Value.of(prefix), true, limit, false));
    }

    /** Text stands for a value of the term's type, as it does in an equality parameter. */
    private static Literal read(Literal.Text text, Scalar term) {
        if (term.type() == Primitive.STRING) {
            return text;
        }
        Literal literal;
        if (term.type() == Primitive.BINARY) {
            literal = Literals.binary(text.value());
        } else {
            literal = Types.isDuration(term) ? Literals.duration(text.value()) : Literals.parse(text.value());
        }
        return literal == null ? text : literal;
    }

    private static @Nullable Place place(Literal literal, Scalar term) {
        DataType type = term.type();
        if (literal instanceof Quantity quantity) {
            boolean fits = switch (quantity.kind()) {
                case INTEGER, DECIMAL -> Types.isNumber(type) && !Types.isDuration(term);
                case DATE, TIMESTAMP -> Types.isMoment(type);
                case TIME -> Types.isTime(type);
                case DURATION -> Types.isDuration(term);
            };
            if (!fits) {
                return null;
            }
            return type.isFloating() ? nearest(quantity.amount(), type) : counted(quantity.amount(), type);
        }
        if (literal instanceof Literal.Text text && type == Primitive.STRING) {
            return Place.at(Value.of(text.value()));
        }
        if (literal instanceof Literal.Bool flag && type == Primitive.BOOLEAN) {
            return Place.at(Value.of(flag.value() ? 1 : 0));
        }
        if (literal instanceof Literal.NonFinite number && Types.isNumber(type)) {
            if (type.isFloating()) {
                return Place.at(Value.ofDouble(number.value()));
            }
            return number.value() < 0 ? Place.BELOW_ALL : Place.ABOVE_ALL;
        }
        return literal instanceof Literal.Bytes bytes && bytes.type() == type ? Place.at(bytes.value()) : null;
    }

    /** A number means the nearest floating value, but never an infinity or a zero that it is not. */
    private static Place nearest(BigDecimal number, DataType type) {
        double value = type == Primitive.FLOAT ? (double) number.floatValue() : number.doubleValue();
        if (Double.isFinite(value) && (value != 0 || number.signum() == 0)) {
            return Place.at(Value.ofDouble(value));
        }
        if (value > 0 || (value == 0 && number.signum() < 0)) {
            value = type == Primitive.FLOAT ? (double) Math.nextDown((float) value) : Math.nextDown(value);
        }
        return Place.after(Value.ofDouble(value));
    }

    /** For the types that count whole units: integers, decimals, dates and times. */
    private static Place counted(BigDecimal amount, DataType type) {
        BigDecimal units;
        boolean exact;
        if (type == Primitive.DATE) {
            units = amount.divide(SECONDS_PER_DAY, 0, RoundingMode.FLOOR);
            exact = units.multiply(SECONDS_PER_DAY).compareTo(amount) == 0;
        } else {
            BigDecimal scaled = amount.scaleByPowerOfTen(Types.scale(type));
            units = scaled.setScale(0, RoundingMode.FLOOR);
            exact = units.compareTo(scaled) == 0;
        }
        if (!holds(type, units)) {
            return units.signum() < 0 ? Place.BELOW_ALL : Place.ABOVE_ALL;
        }
        Value floor = type instanceof DecimalType decimal
                ? Value.of(units.movePointLeft(decimal.scale()), decimal)
                : Value.of(units.longValue());
        return new Place(floor, exact, false);
    }

    /** The outermost dates and timestamps are left out: DuckDB keeps them for its infinities. */
    private static boolean holds(DataType type, BigDecimal units) {
        if (type instanceof DecimalType decimal) {
            return units.precision() <= decimal.precision();
        }
        return switch ((Primitive) type) {
            case INT8 -> between(units, Byte.MIN_VALUE, Byte.MAX_VALUE);
            case INT16 -> between(units, Short.MIN_VALUE, Short.MAX_VALUE);
            case INT32 -> between(units, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case INT64 -> between(units, Long.MIN_VALUE, Long.MAX_VALUE);
            case DATE -> between(units, Integer.MIN_VALUE + 2, Integer.MAX_VALUE - 1);
            case TIME -> between(units, 0, 86_399_999_999L);
            case TIME_NS -> between(units, 0, 86_399_999_999_999L);
            default -> between(units, Long.MIN_VALUE + 2, Long.MAX_VALUE - 1);
        };
    }

    private static boolean between(BigDecimal units, long min, long max) {
        return units.compareTo(BigDecimal.valueOf(min)) >= 0 && units.compareTo(BigDecimal.valueOf(max)) <= 0;
    }

    private static SluiceException mismatch(Scalar term, Literal literal, Object subject) {
        String name = subject instanceof String || subject instanceof Expression.Name
                ? Names.quote(subject.toString())
                : "An expression";
        DataType type = term.type();
        String example;
        if (!type.isComparable()) {
            example = "null only";
        } else if (Types.isDuration(term)) {
            example = "a duration such as duration'PT30M'";
        } else if (Types.isMoment(type)) {
            example = "a value such as 2024-01-31 or 2024-01-31T10:00:00Z";
        } else if (Types.isNumber(type)) {
            example = "a number";
        } else {
            example = type == Primitive.STRING ? "text in single quotes" : "a " + type + " value";
        }
        return Types.invalid(name + " has type " + (Types.isDuration(term) ? "duration" : type)
                + " and cannot be compared with " + literal.describe() + ". Compare it with " + example + ".");
    }
}
