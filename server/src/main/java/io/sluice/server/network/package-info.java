/**
 * What a server on a network needs whoever its callers are: TLS, trust in proxies, CORS and limits on each caller.
 * Settings here are checked when they are made, and throw an {@link IllegalArgumentException} that names the way out.
 */
@NullMarked
package io.sluice.server.network;

import org.jspecify.annotations.NullMarked;
