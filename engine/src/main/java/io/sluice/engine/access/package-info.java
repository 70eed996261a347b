/**
 * Where a caller's grants meet the lake. A name is looked up only in the spellings that the caller is granted, so a
 * hidden table is never opened for it, and cannot clash with a name or fail a request.
 */
@NullMarked
package io.sluice.engine.access;

import org.jspecify.annotations.NullMarked;
