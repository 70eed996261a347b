package io.sluice.cli;

import io.sluice.engine.export.Export;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.DoubleConsumer;

/** Prints a line as each step begins, and then its percentage now and again, which suits a log as well as a terminal. */
final class ProgressLines implements Export.Progress {
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private final PrintWriter err;
    private long printedAtNanos;

    ProgressLines(PrintWriter err) {
        this.err = err;
    }

    @Override
    public void note(String sentence) {
        err.println(Terminal.printable(sentence));
        printedAtNanos = System.nanoTime();
    }

    @Override
    public DoubleConsumer begin(String step) {
        note(step);
        return share -> {
            if (System.nanoTime() - printedAtNanos > PAUSE.toNanos()) {
                note(step + ": " + (int) (share * 100) + "%");
            }
        };
    }
}
