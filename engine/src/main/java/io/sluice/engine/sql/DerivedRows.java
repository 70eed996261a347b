package io.sluice.engine.sql;

import io.sluice.duckdb.Rows;
import io.sluice.duckdb.Sql;
import io.sluice.model.Cancellation;
import io.sluice.model.plan.Condition;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Rows that a query computes, as a view's are. They have no positions, but every run gives the same ones. */
public interface DerivedRows {
    /** In SQL, field {@code i} is {@link Sql#column}{@code (i)}, of exactly its {@link Sql#type}. */
    List<Field> fields();

    /** The rows of the tables that they are computed from. */
    long rowsRead();

    /** Sort keys as SQL, in which only equal rows tie. */
    List<String> order();

    /**
     * Runs a query and hands its result to a reader. Blocks.
     *
     * @param wanted rows that fail it may be left out
     * @param query makes the query from a SELECT of the rows
     */
    void read(
            Condition wanted,
            UnaryOperator<String> query,
            List<DataType> types,
            Consumer<Rows> reader,
            Cancellation cancellation);
}
