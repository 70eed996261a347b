package io.sluice.cli;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Turns a signal into an interrupt, so that the command closes what it opened. */
final class Shutdown {
    private static final Duration CLOSING = Duration.ofSeconds(10);

    /** Null while a command runs inside another program, whose signals are its own. */
    private static @Nullable Shutdown ofProcess;

    private final Thread main = Thread.currentThread();
    private final CountDownLatch finished = new CountDownLatch(1);
    private final AtomicBoolean signalled = new AtomicBoolean();
    private volatile Duration patience = CLOSING;
    private boolean handlesSignals;

    private Shutdown() {}

    /** Runs a command on this thread, and ends the process with its exit code. */
    static void runAndExit(IntSupplier command) {
        Shutdown shutdown = new Shutdown();
        ofProcess = shutdown;
        Runtime.getRuntime().addShutdownHook(new Thread(shutdown::stop));
        int exitCode;
        try {
            exitCode = command.getAsInt();
        } finally {
            shutdown.finished.countDown();
        }
        System.exit(exitCode);
    }

    /**
     * Says that a signal is how the command is meant to end, so that the exit code is the command's own, and that it
     * then needs this much longer. For the command's thread.
     */
    static void allowDraining(Duration grace) {
        if (ofProcess != null) {
            ofProcess.patience = CLOSING.plus(grace);
            ofProcess.handleSignals();
        }
    }

    /**
     * A shutdown hook could change the exit code only by halting, which leaves libraries' temporary files behind. The
     * JDK keeps this class for want of another way, but naming it draws a warning that cannot be turned off.
     */
    private void handleSignals() {
        if (handlesSignals) {
            return;
        }
        handlesSignals = true;
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object onSignal = Proxy.newProxyInstance(handler.getClassLoader(), new Class<?>[] {handler}, (_, _, _) -> {
                if (!stop()) {
                    Runtime.getRuntime().halt(1);
                }
                return null;
            });
            for (String name : List.of("TERM", "INT")) {
                signal.getMethod("handle", signal, handler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), onSignal);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Signals cannot be handled.", e);
        }
    }

    /** Says whether the command ended in time. */
    private boolean stop() {
        if (!signalled.getAndSet(true)) {
            main.interrupt();
        }
        try {
            if (finished.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                return true;
            }
            System.err.println("sluice: stopped with work still running");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return false;
    }
}
