/**
 * What an operator sees of the server. Each request fills in an {@link io.sluice.server.observe.Exchange}, which the
 * {@link io.sluice.server.observe.Observer} counts and logs once its reply has ended.
 *
 * <p>A log line is made from what was understood of a request, and never from its URL or headers, so a secret or a
 * value in a place that nobody foresaw stays out of it. The two exceptions, the request id and the trace context, are
 * taken only if well-formed.
 */
@NullMarked
package io.sluice.server.observe;

import org.jspecify.annotations.NullMarked;
