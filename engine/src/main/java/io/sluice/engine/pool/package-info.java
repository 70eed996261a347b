/**
 * Tables as users' SQL sees them, held in DuckDB's own format once they are hot.
 *
 * <p>A <b>copy</b> is a DuckDB file in the cache with the columns in use of one table, as they were in one snapshot. It
 * is never changed. A scan of any other snapshot takes from it the files that both have, masks the rows that have gone
 * since, and reads the remaining files as Parquet, so a copy can be out of date but an answer cannot.
 */
@NullMarked
package io.sluice.engine.pool;

import org.jspecify.annotations.NullMarked;
