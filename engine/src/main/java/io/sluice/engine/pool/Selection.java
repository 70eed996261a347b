package io.sluice.engine.pool;

import io.sluice.duckdb.ConditionSql;
import io.sluice.duckdb.NaturalSql;
import io.sluice.duckdb.Sql;
import io.sluice.lake.scan.Scan;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * What a scan gives of a table.
 *
 * @param fields what it has to read for that: the columns, then any others that {@code rows} tests
 */
record Selection(List<Field> columns, Condition rows, List<Field> fields) {
    static Selection of(List<Field> columns, Condition rows) {
        Stream<Field> tested = Conditions.columns(rows).stream().filter(field -> !columns.contains(field));
        return new Selection(
                columns, rows, Stream.concat(columns.stream(), tested).toList());
    }

    /** Like {@link TableScan#sql()}, given a scan of the fields. */
    String sql(Scan files) {
        return sql(this::fromFiles, "(" + files.sql() + ")");
    }

    /**
     * @param natural SQL for a column in its natural type, by its place
     * @param from has the fields as a {@link Scan} does, unless all rows pass
     */
    String sql(IntFunction<String> natural, String from) {
        StringJoiner select = new StringJoiner(", ").setEmptyValue("true AS " + Sql.column(0));
        for (int i = 0; i < columns.size(); i++) {
            select.add(natural.apply(i) + " AS " + Sql.column(i));
        }
        return "SELECT " + select + " FROM " + from
                + (Conditions.isAlways(rows) ? "" : " WHERE " + ConditionSql.of(rows, fields));
    }

    /**
     * Subtracting zero changes no value, but keeps DuckDB from settling a comparison by Parquet's statistics, which leave
     * NaN out, or by its Bloom filters, which tell the two zeros apart.
     */
    private String fromFiles(int place) {
        DataType type = columns.get(place).type();
        return type.isFloating()
                ? "(" + Sql.column(place) + " - 0::" + Sql.type(type) + ")"
                : NaturalSql.EMBEDDED.toNatural(Sql.column(place), type);
    }
}
