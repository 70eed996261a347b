package io.sluice.model.plan;

import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Layout;
import io.sluice.model.type.Value;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** Text for a value that Sluice and DuckDB can both make: a whole number, or hexadecimal digits. */
public final class KeyText {
    private KeyText() {}

    /** Whether the text of this type's values is a number. */
    public static boolean isNumber(DataType type) {
        return type.layout() == Layout.LONG || type instanceof DecimalType;
    }

    /** A floating number gives its bits, with one zero and one NaN; any other, the units that it counts. */
    public static String of(Value value, DataType type) {
        if (type.isFloating()) {
            return Long.toString(Double.doubleToLongBits(Encodings.toDouble(value.asLong()) + 0.0));
        }
        if (type instanceof DecimalType decimal) {
            return value.asDecimal(decimal).unscaledValue().toString();
        }
        return isNumber(type)
                ? Long.toString(value.asLong())
                : HexFormat.of().withUpperCase().formatHex(value.asBytes());
    }

    /** The value of {@link Operation#KEY} where its arguments have these values. */
    public static Value of(List<Value> values, List<Scalar> arguments) {
        StringJoiner text = new StringJoiner(".");
        for (int i = 0; i < values.size(); i++) {
            text.add(of(values.get(i), arguments.get(i).type()));
        }
        return Value.of(text.toString());
    }
}
