package io.sluice.engine.select;

import io.sluice.engine.EngineSettings;
import io.sluice.engine.pool.BufferPool;
import io.sluice.lake.catalog.Catalog;
import java.time.Instant;

/** All that the statements of one engine share. */
record Context(
        Catalog catalog,
        EngineSettings settings,
        BufferPool pool,
        SqlParser parser,
        Shapes shapes,
        Definitions definitions,
        StoredViews stored) {
    ViewQuery query(String name, Source.View view, Instant time) {
        return new ViewQuery(name, view, time, pool, parser);
    }
}
