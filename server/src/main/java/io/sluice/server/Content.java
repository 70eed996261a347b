package io.sluice.server;

/** A reply's body, made on the event loop or by a worker. */
sealed interface Content permits Body, Pipe {}
