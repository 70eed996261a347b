package io.sluice.model.bind;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Literal;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.util.List;
import java.util.Set;

/**
 * The form in which text is compared regardless of case: each code point in upper case and then in lower, so that
 * letters with two small forms, such as sigma, also match.
 */
public final class Caseless {
    private Caseless() {}

    /** Whether a term is the folded form of a column. */
    public static boolean isFoldedColumn(Scalar term) {
        Set<Field> columns = term.columns();
        return term.type() == Primitive.STRING
                && columns.size() == 1
                && term.equals(fold(new Scalar.Column(columns.iterator().next())));
    }

    static Scalar fold(Scalar text) {
        if (text instanceof Scalar.Constant constant) {
            return constant.value() == null ? text : new Scalar.Constant(fold(constant.value()), Primitive.STRING);
        }
        Scalar upper = new Scalar.Call(Operation.UPPER, List.of(text), Primitive.STRING);
        return new Scalar.Call(Operation.LOWER, List.of(upper), Primitive.STRING);
    }

    static Literal fold(Literal literal) {
        return literal instanceof Literal.Text text ? new Literal.Text(fold(text.value())) : literal;
    }

    static Value fold(Value text) {
        return Value.of(fold(new String(text.asBytes(), UTF_8)));
    }

    private static String fold(String text) {
        StringBuilder folded = new StringBuilder(text.length());
        text.codePoints()
                .forEach(letter -> folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(letter))));
        return folded.toString();
    }
}
