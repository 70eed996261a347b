package io.sluice.server;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Carries a body from a worker to an event loop. It holds a few pieces, and the worker waits while it is full. */
final class Pipe implements Content {
    private static final int MAX_PIECES = 4;

    record Piece(ByteBuf bytes, boolean last) {}

    private final Deque<Piece> pieces = new ArrayDeque<>();
    private @Nullable Runnable wake;
    private @Nullable RuntimeException failure;

    /** The first piece outlasts a failure, so that the client always gets a status before the connection is reset. */
    private boolean started;

    private volatile long heldUpNanos;

    /** Takes over the piece's bytes. Throws if the pipe has failed or is closed. */
    synchronized void put(Piece piece) {
        try {
            while (failure == null && pieces.size() == MAX_PIECES) {
                long start = System.nanoTime();
                wait(1000);
                heldUpNanos += System.nanoTime() - start;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            fail(new IllegalStateException(e));
        }
        if (failure != null) {
            piece.bytes().release();
            throw failure;
        }
        pieces.add(piece);
        wakeReader();
    }

    /** How long the worker has waited for the client in all, to within a second. */
    long heldUpNanos() {
        return heldUpNanos;
    }

    /** From now on, both ends get this failure. The first one stands. */
    synchronized void fail(RuntimeException cause) {
        if (failure == null) {
            failure = cause;
        }
        while (pieces.size() > (started ? 0 : 1)) {
            pieces.removeLast().bytes().release();
        }
        notifyAll();
        wakeReader();
    }

    /** Whether {@link #take} can be called. If not, {@code whenReady} runs once it can, on any thread. */
    synchronized boolean isReady(Runnable whenReady) {
        boolean ready = failure != null || !pieces.isEmpty();
        wake = ready ? null : whenReady;
        return ready;
    }

    /** Throws if the body has failed. */
    synchronized Piece take() {
        if (pieces.isEmpty()) {
            throw requireNonNull(failure);
        }
        started = true;
        notifyAll();
        return pieces.remove();
    }

    /** Lets go of the pieces. A worker that is not done gets {@code reason}. */
    synchronized void close(RuntimeException reason) {
        started = true;
        wake = null;
        fail(reason);
    }

    private void wakeReader() {
        Runnable reader = wake;
        wake = null;
        if (reader != null) {
            reader.run();
        }
    }
}
