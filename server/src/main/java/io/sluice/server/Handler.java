package io.sluice.server;

import java.util.concurrent.CompletableFuture;

/** Answers requests. It runs on an event loop, so it never blocks, and it fails its future rather than throw. */
interface Handler {
    CompletableFuture<Reply> handle(Call call);
}
