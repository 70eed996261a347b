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
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs users' SELECTs on a lake. Safe for concurrent use; every call blocks. */
public final class Selects {
    private final Catalog catalog;
    private final BufferPool pool;
    private final EngineSettings settings;
    private final SqlParser parser;
    private final Shapes shapes;
    private final Definitions definitions;

    public Selects(Catalog catalog, BufferPool pool, EngineSettings settings) {
        this.catalog = catalog;
        this.pool = pool;
        this.settings = settings;
        parser = new SqlParser(pool.database());
        shapes = new Shapes(pool.database());
        definitions = new Definitions(parser, settings.views());
    }

    /** Returns once the first rows are known. */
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

    public List<Field> describe(SqlRequest request, Cancellation cancellation) {
        return bind(request, UnaryOperator.identity(), cancellation).columns();
    }

    private SqlResult run(SqlRequest request, UnaryOperator<Duration> maxAge, Cancellation cancellation) {
        BoundSelect select = bind(request, maxAge, cancellation);
        List<DataType> types = select.columns().stream().map(Field::type).toList();
        return new SqlResult(
                select.columns(),
                Run.stream(
                        pool,
                        cancellation,
                        run -> run.query(run.plain(select, Condition.ALWAYS), select.parameters(), types)));
    }

    private BoundSelect bind(SqlRequest request, UnaryOperator<Duration> maxAge, Cancellation cancellation) {
        Versions versions = new Versions(catalog, settings, definitions, maxAge, true);
        return new Resolver(parser, shapes, definitions, versions, Instant.now(), cancellation).bind(request);
    }
}
