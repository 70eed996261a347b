/**
 * Users' SQL: checks a SELECT, gives it the tables and views that its caller may see, and runs it.
 *
 * <p>{@link io.sluice.engine.select.SqlParser} turns text into a {@link io.sluice.engine.select.Statement}, which holds
 * only what an allow-list has. A resolver binds its names to one set of versions. A run then defines each name as a
 * common table expression over a scan of the buffer pool, so the statement can name nothing else and DuckDB plans it as
 * it would on tables. {@link io.sluice.engine.select.Views} does the same for views that are served like tables.
 */
@NullMarked
package io.sluice.engine.select;

import org.jspecify.annotations.NullMarked;
