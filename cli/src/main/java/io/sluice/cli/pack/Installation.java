package io.sluice.cli.pack;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** A folder with {@code sluice.jar}, its libraries in {@code lib}, and the JVM's options in {@code bin}. */
record Installation(Path home) {
    static final String JAR = "sluice.jar";
    static final String OPTIONS = "bin/jvm.options";
    static final String LINUX_OPTIONS = "bin/linux.options";

    /** The one that is running. */
    static Installation current() {
        Path jar = Path.of(System.getProperty("java.class.path")).toAbsolutePath();
        return new Installation(requireNonNull(jar.getParent()));
    }

    Path resolve(String name) {
        return home.resolve(name);
    }
}
