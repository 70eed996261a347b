package io.sluice.engine;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts those who use something, starting with its maker, and ends it when the last lets go. */
final class Holders {
    private final AtomicInteger count = new AtomicInteger(1);
    private final Runnable end;

    Holders(Runnable end) {
        this.end = end;
    }

    /** Only while another still holds it. */
    void add() {
        count.incrementAndGet();
    }

    void remove() {
        if (count.decrementAndGet() == 0) {
            end.run();
        }
    }
}
