package io.sluice.engine.select;

import io.sluice.lake.Snapshot;
import io.sluice.model.plan.Condition;
import io.sluice.model.type.Field;
import java.util.List;
import java.util.function.Function;

/** What a name in a SELECT stands for, as one caller sees it. */
sealed interface Source {
    /** Those that the caller may see. */
    List<Field> columns();

    Volatility volatility();

    /**
     * A table, or a stored view.
     *
     * @param rows passed by the rows that the caller may see
     * @param narrowed gives a snapshot with at least the rows that pass a condition
     */
    record Table(
            Snapshot snapshot,
            List<Field> columns,
            Condition rows,
            Volatility volatility,
            Function<Condition, Snapshot> narrowed)
            implements Source {}

    /**
     * A view that is run.
     *
     * @param privileged whether it reads what the caller may not
     */
    record View(BoundSelect select, boolean privileged) implements Source {
        @Override
        public List<Field> columns() {
            return select.columns();
        }

        @Override
        public Volatility volatility() {
            return select.volatility();
        }
    }
}
