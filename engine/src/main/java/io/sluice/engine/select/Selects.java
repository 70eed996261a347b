package io.sluice.engine.select;

import io.sluice.engine.EngineSettings;
import io.sluice.engine.SqlRequest;
import io.sluice.engine.SqlResult;
import io.sluice.engine.pool.BufferPool;
import io.sluice.lake.catalog.Catalog;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.storage.DiskCache;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs users' SELECTs on a lake and its views. Safe for concurrent use. */
public final class Selects implements AutoCloseable {
    private final Context context;

    /** Opens nothing yet. */
    public Selects(Catalog catalog, BufferPool pool, DiskCache cache, EngineSettings settings) {
        SqlParser parser = new SqlParser(pool.database());
        context = new Context(
                catalog,
                settings,
                pool,
                parser,
                new Shapes(pool.database()),
                new Definitions(parser, settings.views()),
                new StoredViews(cache, settings.queryTime()));
    }

    public Views views() {
        return new Views(context);
    }

    /** Blocks until the first rows are known. */
    public SqlResult run(SqlRequest request, Cancellation cancellation) {
        try {
            return run(request, UnaryOperator.identity(), cancellation);
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.GONE && e.code() != ErrorCode.TABLE_UNREADABLE) {
                throw e;
            }
            // A plain file can be overwritten, or a table replaced, within the freshness.
            return run(request, _ -> Duration.ZERO, cancellation);
        }
    }

    /** Blocks, but runs nothing. */
    public List<Field> describe(SqlRequest request) {
        Versions versions = new Versions(context, UnaryOperator.identity(), true);
        return new Resolver(context, versions, Instant.now(), false, new Cancellation())
                .bind(request)
                .columns();
    }

    /** The builds of stored views that are queued or running. */
    public int building() {
        return context.stored().building();
    }

    @Override
    public void close() {
        context.stored().close();
    }

    private SqlResult run(SqlRequest request, UnaryOperator<Duration> maxAge, Cancellation cancellation) {
        Versions versions = new Versions(context, maxAge, true);
        BoundSelect select = new Resolver(context, versions, Instant.now(), true, cancellation).bind(request);
        List<DataType> types = select.columns().stream().map(Field::type).toList();
        return new SqlResult(select.columns(), Run.stream(context.pool(), cancellation, run -> {
            if (request.isPrivileged()) {
                run.readsHiddenRows();
            }
            return run.query(run.plain(select, Condition.ALWAYS), select.parameters(), types);
        }));
    }
}
