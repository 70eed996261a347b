package io.sluice.server;

import java.util.concurrent.CompletableFuture;

/** Answers requests. It runs on an event loop, so it never blocks, and it fails its future rather than throw. */
interface Handler {
    CompletableFuture<Reply> handle(Call call);

    /** Fails if a call that an earlier handler took may no longer have its reply. */
    default CompletableFuture<?> review(Call call) {
        return CompletableFuture.completedFuture(null);
    }
}
