package io.sluice.duckdb;

import io.sluice.model.plan.KeyText;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** {@link KeyText} in SQL. */
final class KeySql {
    private KeySql() {}

    /** A number or hexadecimal digits, which cast to the value's text. */
    static String of(String value, DataType type) {
        if (type instanceof DecimalType) {
            return "CAST(replace(CAST(" + value + " AS VARCHAR), '.', '') AS HUGEINT)";
        }
        return switch ((Primitive) type) {
            case BOOLEAN, INT8, INT16, INT32, INT64 -> "CAST(" + value + " AS BIGINT)";
            case FLOAT, DOUBLE ->
                "CASE WHEN isnan(" + value + ") THEN " + Double.doubleToLongBits(Double.NaN) + " ELSE (" + value
                        + "::DOUBLE + 0::DOUBLE)::BIT::BIGINT END";
            case DATE -> "(" + value + " - DATE '1970-01-01')";
            case TIME, TIMESTAMP, TIMESTAMP_NTZ -> "epoch_us(" + value + ")";
            case TIME_NS, TIMESTAMP_NS, TIMESTAMP_NTZ_NS -> "epoch_ns(" + value + ")";
            case STRING, VARIANT, BINARY -> "hex(" + value + ")";
            case UUID -> "upper(replace(CAST(" + value + " AS VARCHAR), '-', ''))";
        };
    }

    /**
     * Whether a value is among many, which go in one string, since DuckDB takes seconds and gigabytes to parse as many
     * literals. The CASE keeps it from becoming a semi join, whose sides DuckDB may swap, which loses the rows' order.
     */
    static String among(String value, List<Value> values, DataType type) {
        String texts = values.stream().map(each -> KeyText.of(each, type)).collect(Collectors.joining(","));
        String held = type instanceof DecimalType ? "HUGEINT" : KeyText.isNumber(type) ? "BIGINT" : "VARCHAR";
        return "(CASE WHEN " + value + " IS NOT NULL THEN " + of(value, type) + " IN (SELECT unnest(string_split("
                + Sql.string(texts) + ", ','))::" + held + ") END)";
    }
}
