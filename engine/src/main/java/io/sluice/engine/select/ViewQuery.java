package io.sluice.engine.select;

import io.sluice.duckdb.Rows;
import io.sluice.duckdb.Sql;
import io.sluice.engine.pool.BufferPool;
import io.sluice.engine.sql.DerivedRows;
import io.sluice.lake.Snapshot;
import io.sluice.model.Cancellation;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A view's SQL on fixed versions and at a fixed time, to be run any number of times. Safe for concurrent use. */
final class ViewQuery implements DerivedRows {
    private final String name;
    private final Source.View view;
    private final Instant time;
    private final BufferPool pool;
    private final SqlParser parser;
    private final Optional<List<String>> order;

    ViewQuery(String name, Source.View view, Instant time, BufferPool pool, SqlParser parser) {
        this.name = name;
        this.view = view;
        this.time = time;
        this.pool = pool;
        this.parser = parser;
        this.order = ViewOrder.of(view.select());
    }

    String name() {
        return name;
    }

    BoundSelect select() {
        return view.select();
    }

    Instant time() {
        return time;
    }

    /** Whether it keeps the promises of {@link DerivedRows}. If not, it can only be written. */
    boolean canBePaged() {
        return order.isPresent() && Repeatability.holdsFor(select());
    }

    @Override
    public List<Field> fields() {
        return view.columns();
    }

    @Override
    public long rowsRead() {
        return select().tables().mapToLong(Snapshot::liveRows).sum();
    }

    @Override
    public List<String> order() {
        return order.orElseThrow();
    }

    @Override
    public void read(
            Condition wanted,
            UnaryOperator<String> query,
            List<DataType> types,
            Consumer<Rows> reader,
            Cancellation cancellation) {
        run(cancellation, run -> {
            String rows = run.plain(unsorted(), wanted);
            try (Rows result =
                    run.query(query.apply(view.privileged() ? run.behindBarrier(rows) : rows), List.of(), types)) {
                reader.accept(result);
            }
        });
    }

    /** Writes every row, in order, as Parquet with the names and types of {@link DerivedRows#fields()} in SQL. */
    void write(Path file, Cancellation cancellation) {
        run(cancellation, run -> {
            String rows = order.map(
                            keys -> run.plain(unsorted(), Condition.ALWAYS) + " ORDER BY " + String.join(", ", keys))
                    .orElseGet(() -> run.plain(select(), Condition.ALWAYS));
            run.execute("COPY (" + rows + ") TO " + Sql.string(file.toString()) + " (FORMAT parquet)");
        });
    }

    private void run(Cancellation cancellation, Consumer<Run> work) {
        try {
            Run.once(pool, cancellation, run -> {
                if (view.privileged()) {
                    run.readsHiddenRows();
                }
                if (view.volatility() != Volatility.NONE) {
                    run.stopClock(time);
                }
                work.accept(run);
            });
        } catch (SluiceException e) {
            throw Definitions.broken(name, e);
        }
    }

    /** DuckDB would sort all rows by the view's own ORDER BY before it looked for a page of them. */
    private BoundSelect unsorted() {
        BoundSelect select = select();
        return new BoundSelect(parser.unsorted(select.statement()), List.of(), select.sources(), select.shape());
    }
}
