package io.sluice.engine.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.duckdb.DuckDb;
import io.sluice.model.Names;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses text that DuckDB would round to the type that its place needs, so that "2.5" never finds the id 3. */
final class TextParameters {
    private static final Pattern EXACT_TYPE =
            Pattern.compile("U?(?:TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|DECIMAL\\(\\d+, ?(\\d+)\\)");

    /** Longer text is not parsed, which takes quadratic time, and fits no exact type. */
    private static final int MAX_NUMBER_LENGTH = 100;

    private TextParameters() {}

    /** Blocks. {@code sql} is the statement over empty tables, and is known to bind. */
    static void check(DuckDb database, Supplier<String> sql, List<String> names, List<Scalar.Constant> values) {
        if (values.stream().allMatch(value -> decimalPlaces(value) <= 0)) {
            return;
        }
        try (Connection connection = database.connect();
                PreparedStatement statement = connection.prepareStatement(sql.get())) {
            for (int i = 0; i < values.size(); i++) {
                Matcher type =
                        EXACT_TYPE.matcher(statement.getParameterMetaData().getParameterTypeName(i + 1));
                if (type.matches()
                        && decimalPlaces(values.get(i))
                                > (type.group(1) == null ? 0 : Integer.parseInt(type.group(1)))) {
                    throw AllowList.refusal("The parameter " + Names.quote(names.get(i)) + " does not fit "
                            + type.group() + " without rounding. Give it fewer decimal places, or cast it to DOUBLE.");
                }
            }
        } catch (SQLException _) {
            // Without values, DuckDB cannot bind every statement.
        }
    }

    private static int decimalPlaces(Scalar.Constant parameter) {
        Value value = parameter.value();
        if (value == null || parameter.type() != Primitive.STRING) {
            return 0;
        }
        String text = new String(value.asBytes(), UTF_8).strip().replace("_", "");
        try {
            return text.length() > MAX_NUMBER_LENGTH
                    ? Integer.MAX_VALUE
                    : new BigDecimal(text).stripTrailingZeros().scale();
        } catch (NumberFormatException | ArithmeticException _) {
            return 0;
        }
    }
}
