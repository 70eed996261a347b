/** Tables as users' SQL sees them, held in DuckDB's own format once they are hot. */
@NullMarked
package io.sluice.engine.pool;

import org.jspecify.annotations.NullMarked;
