package io.sluice.cli;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Lets Ctrl-C stop work that heeds no interrupt, as a query inside DuckDB does not. */
final class Interruptible {
    private Interruptible() {}

    /** Runs the work to its end on another thread, and cancels it if this one is interrupted. */
    static <T> T call(Function<Cancellation, T> work) {
        Cancellation cancellation = new Cancellation();
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread worker = Thread.ofPlatform()
                .name("sluice-command")
                .start(() -> result.completeAsync(() -> work.apply(cancellation), Runnable::run));
        try {
            worker.join();
        } catch (InterruptedException _) {
            cancellation.cancel(new SluiceException(ErrorCode.CANCELLED, "Interrupted."));
        }
        return result.join();
    }
}
