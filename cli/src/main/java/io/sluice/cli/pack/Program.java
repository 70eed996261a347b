package io.sluice.cli.pack;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One of a Java runtime's programs, with the folder that it runs in and the file that takes what it prints. */
record Program(Path runtime, String name, Path folder, Path log) {
    static Path currentRuntime() {
        return Path.of(System.getProperty("java.home"));
    }

    /** Says whether it succeeded. An interrupt ends it. */
    boolean run(List<String> arguments) throws IOException, InterruptedException {
        String executable = runtime.resolve("bin").resolve(name).toString();
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of(executable), arguments.stream()).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()))
                .start();
        try {
            return process.waitFor() == 0;
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }
}
