package io.sluice.server.route;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Constants;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Literal;
import io.sluice.model.query.Literals;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Primitive;
import java.util.UUID;

/** The types that a route may declare for a parameter. */
public enum ParameterType {
    STRING("text"),
    INTEGER("a whole number"),
    DECIMAL("a number"),
    DOUBLE("a number"),
    BOOLEAN("true or false"),
    DATE("a date such as 2024-01-31"),
    TIME("a time such as 10:30:00"),
    TIMESTAMP("a time such as 2024-01-31T10:30:00Z"),
    UUID("a UUID");

    private final String description;

    ParameterType(String description) {
        this.description = description;
    }

    /** Throws if the text is no value of this type. */
    Literal read(String name, String text) {
        Literal literal = this == STRING ? new Literal.Text(text) : Literals.parse(text);
        if (literal == null || !accepts(literal)) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    "Parameter " + Names.quote(name) + " must be " + description + ", not " + Names.quote(text) + ".");
        }
        return literal;
    }

    /** A value that {@link #read} gave, or null, for SQL. */
    Scalar.Constant constant(Literal value) {
        DataType type = switch (this) {
            case STRING -> Primitive.STRING;
            case INTEGER -> Primitive.INT64;
            case DECIMAL -> value instanceof Literal.Null ? Primitive.INT64 : Constants.typeOf(value);
            case DOUBLE -> Primitive.DOUBLE;
            case BOOLEAN -> Primitive.BOOLEAN;
            case DATE -> Primitive.DATE;
            case TIME -> Primitive.TIME;
            case TIMESTAMP -> Primitive.TIMESTAMP;
            case UUID -> Primitive.UUID;
        };
        return Constants.of(value, type);
    }

    /** Some value of the type, with which a route can be checked. */
    String example() {
        return switch (this) {
            case STRING, INTEGER, DECIMAL, DOUBLE -> "1";
            case BOOLEAN -> "true";
            case DATE, TIMESTAMP -> "2000-01-01";
            case TIME -> "00:00:00";
            case UUID -> "00000000-0000-0000-0000-000000000000";
        };
    }

    private boolean accepts(Literal literal) {
        return switch (literal) {
            case Literal.Text _ -> true;
            case Literal.Null _ -> false;
            case Literal.Bool _ -> this == BOOLEAN;
            case Literal.Bytes _ -> this == UUID;
            case Literal.NonFinite _ -> this == DOUBLE;
            case Literal.Quantity quantity ->
                switch (quantity.kind()) {
                    case INTEGER -> this == INTEGER || this == DECIMAL || this == DOUBLE;
                    case DECIMAL -> this == DECIMAL || this == DOUBLE;
                    case DATE -> this == DATE || this == TIMESTAMP;
                    case TIMESTAMP -> this == TIMESTAMP;
                    case TIME -> this == TIME;
                    case DURATION -> false;
                };
        };
    }
}
