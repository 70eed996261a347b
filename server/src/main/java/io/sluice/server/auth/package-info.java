/**
 * Tells who sent a request. An API key is looked up by its digest. A bearer token is verified once, off the event loop,
 * against the keys that its issuer publishes, and is then known until it expires or those keys change.
 */
@NullMarked
package io.sluice.server.auth;

import org.jspecify.annotations.NullMarked;
