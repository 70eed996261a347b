/** Users' SQL: checks a SELECT, gives it the tables and views that its caller may see, and runs it. */
@NullMarked
package io.sluice.engine.select;

import org.jspecify.annotations.NullMarked;
