/**
 * Roles as they are configured, and what they come to for one caller. Nothing here knows a lake: {@link
 * io.sluice.model.access.Roles} joins roles with a caller's claims, and the binder later holds the result against each
 * table's columns. Whatever does not fit, at either step, grants nothing.
 */
@NullMarked
package io.sluice.model.access;

import org.jspecify.annotations.NullMarked;
