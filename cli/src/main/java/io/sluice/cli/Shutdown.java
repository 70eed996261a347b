package io.sluice.cli;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Turns a signal into an interrupt, so that the command closes what it opened. */
final class Shutdown {
    private static final Duration CLOSING = Duration.ofSeconds(10);

    /** Null unless the command serves. There is one for the process, as there is one signal. */
    private static volatile @Nullable Duration draining;

    private Shutdown() {}

    /** Runs a command on this thread, and ends the process with its exit code. */
    static void runAndExit(IntSupplier command) {
        Thread main = Thread.currentThread();
        CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(main, exitCode)));
        try {
            exitCode.complete(command.getAsInt());
        } finally {
            exitCode.complete(1);
        }
        System.exit(exitCode.join());
    }

    /** Says that a signal is how the command is meant to end, and that it then needs this much longer. */
    static void allowDraining(Duration grace) {
        draining = grace;
    }

    private static void stop(Thread main, CompletableFuture<Integer> exitCode) {
        main.interrupt();
        Duration grace = draining;
        try {
            int code = exitCode.get((grace == null ? CLOSING : CLOSING.plus(grace)).toMillis(), TimeUnit.MILLISECONDS);
            if (grace != null) {
                Runtime.getRuntime().halt(code); // or else the code would be the signal's, which reads as a failure
            }
        } catch (TimeoutException | ExecutionException _) {
            System.err.println("sluice: stopped with work still running");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
