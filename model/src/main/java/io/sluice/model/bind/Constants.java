package io.sluice.model.bind;

import io.sluice.model.SluiceException;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Expression;
import io.sluice.model.query.Expression.Operator;
import io.sluice.model.query.Literal;
import io.sluice.model.query.Literal.Kind;
import io.sluice.model.query.Literal.Quantity;
import io.sluice.model.query.Literals;
import io.sluice.model.query.QueryLimits;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Works out constant expressions, and gives a type to a literal that has to stand in a term. */
public final class Constants {
    private static final Instant MIN_DATE_TIME = Instant.ofEpochSecond(-62_135_596_800L);
    private static final Instant MAX_DATE_TIME = Instant.ofEpochSecond(253_402_300_799L, 999_999_999);

    private Constants() {}

    /** The expression's value, or null if it is not known without a row. */
    static @Nullable Literal fold(Expression expression, Instant now) {
        if (expression instanceof Literal literal) {
            return literal;
        }
        if (expression instanceof Expression.Arithmetic arithmetic) {
            Literal left = fold(arithmetic.left(), now);
            Literal right = left == null ? null : fold(arithmetic.right(), now);
            return left == null || right == null ? null : calculate(arithmetic.operator(), left, right);
        }
        if (!(expression instanceof Expression.Invocation call)) {
            return null;
        }
        if (call.arguments().size() == 1) {
            return apply(call.function(), fold(call.arguments().get(0), now));
        }
        return switch (call.arguments().isEmpty() ? call.function() : "") {
            case "now" -> Literals.of(now);
            case "mindatetime" -> Literals.of(MIN_DATE_TIME);
            case "maxdatetime" -> Literals.of(MAX_DATE_TIME);
            default -> null;
        };
    }

    /** The literal in the narrowest type that holds it. Null takes the type given. */
    static Scalar term(Literal literal, DataType typeOfNull) {
        return of(literal, literal instanceof Literal.Null ? typeOfNull : typeOf(literal));
    }

    /** Throws if the type cannot hold the literal. */
    public static Scalar.Constant of(Literal literal, DataType type) {
        if (literal instanceof Literal.Null) {
            return new Scalar.Constant(null, type);
        }
        Value value = LiteralSets.exactly(literal, type);
        if (value == null) {
            throw Types.invalid("Sluice cannot calculate with " + literal.describe()
                    + " here: it is out of range, too precise, or of the wrong kind for the operation.");
        }
        return new Scalar.Constant(value, type);
    }

    static SluiceException divisionByZero() {
        return Types.invalid("The query divides by zero. Change the divisor.");
    }

    /** The narrowest type that holds a literal. */
    public static DataType typeOf(Literal literal) {
        if (literal instanceof Quantity quantity) {
            BigDecimal amount = quantity.amount().stripTrailingZeros();
            int scale = Math.max(0, amount.scale());
            int precision = Math.max(1, amount.precision() - amount.scale()) + scale;
            return switch (quantity.kind()) {
                case DATE -> Primitive.DATE;
                case TIME -> Primitive.TIME_NS;
                case TIMESTAMP -> scale > 6 ? Primitive.TIMESTAMP_NS : Primitive.TIMESTAMP;
                case INTEGER, DECIMAL, DURATION -> {
                    if (quantity.kind() == Kind.INTEGER && amount.toBigInteger().bitLength() < Long.SIZE) {
                        yield Primitive.INT64;
                    }
                    yield precision > DecimalType.MAX_PRECISION ? Primitive.DOUBLE : new DecimalType(precision, scale);
                }
            };
        }
        if (literal instanceof Literal.Bytes bytes) {
            return bytes.type();
        }
        if (literal instanceof Literal.NonFinite) {
            return Primitive.DOUBLE;
        }
        return literal instanceof Literal.Bool ? Primitive.BOOLEAN : Primitive.STRING;
    }

    private static @Nullable Literal apply(String function, @Nullable Literal argument) {
        if (!(argument instanceof Quantity quantity)) {
            return null;
        }
        Kind kind = quantity.kind();
        BigDecimal amount = quantity.amount();
        BigDecimal day = BigDecimal.valueOf(86_400);
        return switch (function) {
            case "round" -> kind.isNumber() ? new Quantity(kind, amount.setScale(0, RoundingMode.HALF_UP)) : null;
            case "floor" -> kind.isNumber() ? new Quantity(kind, amount.setScale(0, RoundingMode.FLOOR)) : null;
            case "ceiling" -> kind.isNumber() ? new Quantity(kind, amount.setScale(0, RoundingMode.CEILING)) : null;
            case "totalseconds" -> kind == Kind.DURATION ? new Quantity(Kind.DECIMAL, amount) : null;
            case "date" ->
                kind.isMoment()
                        ? new Quantity(
                                Kind.DATE,
                                amount.divide(day, 0, RoundingMode.FLOOR).multiply(day))
                        : null;
            default -> null;
        };
    }

    private static @Nullable Literal calculate(Operator operator, Literal left, Literal right) {
        if (left instanceof Literal.Null || right instanceof Literal.Null) {
            return Literal.NULL;
        }
        if (!(left instanceof Quantity a && right instanceof Quantity b)) {
            return null;
        }
        Kind kind = resultKind(operator, a.kind(), b.kind());
        if (kind == null) {
            return null;
        }
        boolean divides = operator == Operator.DIV || operator == Operator.DIVBY || operator == Operator.MOD;
        if (divides && b.amount().signum() == 0) {
            throw divisionByZero();
        }
        BigDecimal result = switch (operator) {
            case ADD -> a.amount().add(b.amount());
            case SUB -> a.amount().subtract(b.amount());
            case MUL -> a.amount().multiply(b.amount());
            case MOD -> a.amount().remainder(b.amount());
            case DIV, DIVBY ->
                kind == Kind.INTEGER
                        ? a.amount().divide(b.amount(), 0, RoundingMode.DOWN)
                        : a.amount().divide(b.amount(), MathContext.DECIMAL128);
        };
        QueryLimits.check(
                Math.max(result.precision(), Math.abs(result.scale())), QueryLimits.MAX_DIGITS, "digits in a number");
        return new Quantity(kind, result);
    }

    private static @Nullable Kind resultKind(Operator operator, Kind left, Kind right) {
        if (left.isNumber() && right.isNumber()) {
            return left == right && operator != Operator.DIVBY ? left : Kind.DECIMAL;
        }
        if (operator == Operator.SUB && left.isMoment() && right.isMoment()) {
            return Kind.DURATION;
        }
        if (operator == Operator.ADD || operator == Operator.SUB) {
            if (right == Kind.DURATION && left.isMoment()) {
                return Kind.TIMESTAMP;
            }
            return left == Kind.DURATION && right == Kind.DURATION ? left : null;
        }
        boolean scalesDuration = (left == Kind.DURATION && right.isNumber() && operator != Operator.MOD)
                || (left.isNumber() && right == Kind.DURATION && operator == Operator.MUL);
        return scalesDuration ? Kind.DURATION : null;
    }
}
