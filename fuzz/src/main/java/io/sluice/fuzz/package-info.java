/** Fuzz targets. One for a class that is not public lives in that class's package. */
@NullMarked
package io.sluice.fuzz;

import org.jspecify.annotations.NullMarked;
