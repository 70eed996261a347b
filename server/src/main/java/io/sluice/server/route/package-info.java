/** Configured URLs, and the queries that they stand for. Nothing here knows HTTP beyond a path and its parameters. */
@NullMarked
package io.sluice.server.route;

import org.jspecify.annotations.NullMarked;
