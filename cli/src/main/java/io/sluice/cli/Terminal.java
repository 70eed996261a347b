package io.sluice.cli;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Where results go. */
record Terminal(OutputStream out, BooleanSupplier screen) {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    /** Unlike {@code System.out}, its stream reports a full disk or a closed pipe. */
    static Terminal ofProcess() {
        return new Terminal(
                new FileOutputStream(FileDescriptor.out),
                () -> Optional.ofNullable(System.console())
                        .filter(Console::isTerminal)
                        .isPresent());
    }

    /** Whether a person reads the results, rather than a file or another program. */
    boolean isScreen() {
        return screen.getAsBoolean();
    }

    /** Text from the lake's files must not steer the terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }
}
