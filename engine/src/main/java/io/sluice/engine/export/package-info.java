/** Saves a lake's tables as one DuckDB file, which appears whole or not at all. */
@NullMarked
package io.sluice.engine.export;

import org.jspecify.annotations.NullMarked;
