package io.sluice.engine.select;

import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.NaturalSql;
import io.sluice.duckdb.Rows;
import io.sluice.duckdb.Session;
import io.sluice.duckdb.Sql;
import io.sluice.engine.pool.BufferPool;
import io.sluice.engine.pool.TableScan;
import io.sluice.lake.Snapshot;
import io.sluice.model.Cancellation;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.RowStream;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A connection for one SELECT, with the scans that it reads. For one thread at a time; every call blocks. */
final class Run implements AutoCloseable {
    /** DuckDB has no table without columns. */
    static final String NO_COLUMN = "\"(no column)\"";

    /** The first two folders of an absolute path. */
    private static final Pattern PATH = Pattern.compile("/[^\\s/'\"]+/[^\\s/'\"]+");

    private final BufferPool pool;
    private final Cancellation cancellation;
    private final Session session;
    private final Cancellation.Registration memoryWatch;
    private final List<TableScan> scans = new ArrayList<>();
    private int barriers;
    private boolean readsHiddenRows;

    private Run(BufferPool pool, Cancellation request) {
        this.pool = pool;
        this.cancellation = request.child();
        this.session = new Session(pool.database(), cancellation);
        this.memoryWatch = pool.watchMemory(cancellation);
    }

    /** Does some work on a new run, and closes that. */
    static void once(BufferPool pool, Cancellation cancellation, Consumer<Run> work) {
        try (Run run = new Run(pool, cancellation)) {
            run.explaining(_ -> {
                work.accept(run);
                return run;
            });
        }
    }

    /** A query's rows, the first of which have been read. Closing them closes the run. */
    static RowStream stream(BufferPool pool, Cancellation cancellation, Function<Run, Rows> query) {
        Run run = new Run(pool, cancellation);
        try {
            return run.new Stream(run.explaining(query));
        } catch (RuntimeException | Error e) {
            run.close();
            throw e;
        }
    }

    /** A SELECT of the result as {@code c0, c1, …} in their {@link Sql#type}s. See {@link #natural}. */
    String plain(BoundSelect select, Condition wanted) {
        List<Field> columns = select.columns();
        return "SELECT "
                + list(columns.size(), i -> toPlain(select, i) + " AS " + Sql.column(i))
                + " FROM (" + natural(select, wanted) + ")";
    }

    /** A SELECT of the result as {@code c0, c1, …} in their natural types. Rows that are not wanted may be left out. */
    String natural(BoundSelect select, Condition wanted) {
        select.statement().survey().functions.stream()
                .flatMap(function -> Generators.guard(function).stream())
                .forEach(this::execute);
        List<ResultType> types = select.shape().types();
        return select.statement().with(input -> input(select, input, select.wanted(input, wanted)))
                + "SELECT " + list(types.size(), i -> types.get(i).convert(Sql.column(i)) + " AS " + Sql.column(i))
                + " FROM (" + select.statement().text() + ") AS result(" + list(types.size(), Sql::column) + ")";
    }

    /** From now on, what reads the clock reads this time. */
    void stopClock(Instant time) {
        String now = "make_timestamptz(" + Views.version(time) + ")";
        Map<String, List<String>> functions = Map.of(
                "TIMESTAMPTZ", List.of("now", "get_current_timestamp", "transaction_timestamp"),
                "TIMESTAMP", List.of("current_localtimestamp"),
                "DATE", List.of("current_date", "today"),
                "TIMETZ", List.of("get_current_time"),
                "TIMESTAMP::TIME", List.of("current_localtime"));
        functions.forEach((type, names) ->
                names.forEach(name -> execute("CREATE TEMP MACRO " + name + "() AS " + now + "::" + type)));
    }

    /** Keeps DuckDB's words out of errors from now on. */
    void readsHiddenRows() {
        readsHiddenRows = true;
    }

    /** The same rows, where no expression that can fail is applied to any others that were read to find them. */
    String behindBarrier(String rows) {
        String view = "guarded_" + barriers++;
        execute("CREATE TEMP SECURE VIEW " + view + " AS " + rows);
        return "SELECT * FROM temp.main." + view;
    }

    void execute(String sql) {
        session.execute(sql);
    }

    Rows query(String sql, List<Scalar.Constant> parameters, List<DataType> types) {
        return session.query(sql, parameters, types);
    }

    @Override
    public void close() {
        try (session;
                memoryWatch) {
            scans.forEach(TableScan::close);
        }
    }

    private static String toPlain(BoundSelect select, int column) {
        return NaturalSql.EMBEDDED.toPlain(
                Sql.column(column), select.columns().get(column).type());
    }

    private String input(BoundSelect select, String input, Condition wanted) {
        Source source = select.source(input);
        List<String> names = NaturalSql.names(source.columns());
        List<Integer> places = select.needed(input);
        String rows = switch (source) {
            case Source.Table table -> {
                List<Survey.Use> uses = select.statement().uses(input);
                OptionalLong enough = uses.size() == 1 ? Outputs.enoughRows(uses.getFirst()) : OptionalLong.empty();
                yield table(table, places.stream().map(table.columns()::get).toList(), wanted, enough);
            }
            case Source.View view -> {
                readsHiddenRows |= view.privileged();
                String all = natural(view.select(), wanted);
                yield "SELECT " + (places.isEmpty() ? "true" : list(places.size(), i -> Sql.column(places.get(i))))
                        + " FROM (" + (view.privileged() ? behindBarrier(all) : all) + ")";
            }
        };
        return "SELECT * FROM (" + rows + ") AS input("
                + (places.isEmpty() ? NO_COLUMN : list(places.size(), i -> Sql.identifier(names.get(places.get(i)))))
                + ")";
    }

    private String table(Source.Table table, List<Field> columns, Condition wanted, OptionalLong enough) {
        Snapshot snapshot = table.narrowed().apply(Conditions.and(List.of(table.rows(), wanted)));
        TableScan scan = enough.isPresent()
                ? pool.openFirst(snapshot, columns, table.rows(), enough.getAsLong(), cancellation)
                : pool.open(snapshot, columns, table.rows(), wanted, cancellation);
        scans.add(scan);
        boolean restricted = !Conditions.isAlways(table.rows());
        readsHiddenRows |= restricted;
        // A deleted row is still in its file, and must no more fail a query than one that a policy hides.
        return restricted || scan.masksDeletedRows() ? behindBarrier(scan.sql()) : scan.sql();
    }

    private <T extends @Nullable Object> T explaining(Function<Run, T> work) {
        try {
            return work.apply(this);
        } catch (DuckDbException e) {
            throw explain(e);
        }
    }

    private SluiceException explain(DuckDbException failure) {
        return scans.stream()
                .map(scan -> scan.explain(failure))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseGet(() -> SqlFailures.explain(failure, !readsHiddenRows && !namesFile(failure)));
    }

    private boolean namesFile(DuckDbException failure) {
        return PATH.matcher(SqlFailures.sentence(failure.getMessage()))
                .results()
                .anyMatch(path -> scans.stream().anyMatch(scan -> scan.sql().contains(path.group())));
    }

    static String list(int size, IntFunction<String> item) {
        return IntStream.range(0, size).mapToObj(item).collect(Collectors.joining(", "));
    }

    private final class Stream implements RowStream {
        private final Rows rows;
        private @Nullable Batch first;
        private boolean open = true;

        Stream(Rows rows) {
            this.rows = rows;
            first = next();
        }

        /** Lets go of the tables with the last row, as hot copies are built only then. */
        @Override
        public @Nullable Batch next() {
            Batch batch = first;
            first = null;
            if (batch != null || !open) {
                return batch;
            }
            try {
                batch = explaining(_ -> rows.next());
                return batch;
            } finally {
                if (batch == null) {
                    close();
                }
            }
        }

        @Override
        public void close() {
            if (open) {
                open = false;
                rows.close();
                Run.this.close();
            }
        }
    }
}
