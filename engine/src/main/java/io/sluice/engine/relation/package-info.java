/**
 * Relations between tables. There is no join: a filter that follows a relation reads the keys that pass from the other
 * table and becomes a test of this table's columns, and {@code $expand} reads the related rows of a whole page at once.
 * Both are plain plans, so either engine answers them, under the other table's policy.
 */
@NullMarked
package io.sluice.engine.relation;

import org.jspecify.annotations.NullMarked;
