package io.sluice.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells running work to stop, and why. The first reason stands. It also carries the work's {@link Effort}. */
public final class Cancellation {
    private final List<Runnable> listeners = new ArrayList<>(0);
    private final Effort effort;
    private volatile @Nullable SluiceException reason;

    /** Ends a listener's subscription. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    public Cancellation() {
        this(new Effort());
    }

    private Cancellation(Effort effort) {
        this.effort = effort;
    }

    /** Shared with its children. */
    public Effort effort() {
        return effort;
    }

    public void cancel(SluiceException why) {
        List<Runnable> toRun;
        synchronized (this) {
            if (reason != null) {
                return;
            }
            reason = why;
            toRun = List.copyOf(listeners);
        }
        toRun.forEach(Runnable::run);
    }

    public boolean isCancelled() {
        return reason != null;
    }

    /** Throws the reason, if there is one. */
    public void check() {
        SluiceException why = reason;
        if (why != null) {
            throw why;
        }
    }

    /** Runs {@code listener} on cancellation, or at once if that has happened. */
    public Registration onCancel(Runnable listener) {
        synchronized (this) {
            if (reason == null) {
                listeners.add(listener);
                return () -> remove(listener);
            }
        }
        listener.run();
        return () -> {};
    }

    private synchronized void remove(Runnable listener) {
        listeners.remove(listener);
    }

    /** Why it was cancelled, which it must have been. */
    public SluiceException reason() {
        return requireNonNull(reason);
    }

    /** One that is cancelled with this one, and can also be cancelled alone. */
    public Cancellation child() {
        Cancellation child = new Cancellation(effort);
        Registration link = onCancel(() -> child.cancel(reason()));
        child.onCancel(link::close);
        return child;
    }
}
