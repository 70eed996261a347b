package io.sluice.cli.pack;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sluice.cli.TrainingRun;
import io.sluice.storage.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the two layers that the JVM starts from: an ahead-of-time cache, all of which it loads and links at start, and
 * over that an archive of the classes that only some runs need. The JVM ignores layers that do not fit it or the jars.
 */
public final class StartupCache {
    private static final String START = "start.aot";
    private static final String REST = "rest.jsa";

    /** The exit code that tells a launcher that another process is making the cache. */
    private static final int BUSY = 75;

    private final Program java;
    private final Path jar;

    /**
     * @param java runs in the installation's folder
     * @param jar spelt as it will be at each start: cached classes keep that path, and DuckDB finds its library by it
     */
    StartupCache(Program java, Path jar) {
        this.java = java;
        this.jar = jar;
    }

    /** For the launchers: makes the running installation's cache in the given folder. */
    static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createDirectories(Path.of(arguments[0]).toAbsolutePath());
        try (FileChannel lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
            if (lock.tryLock() == null) {
                System.exit(BUSY);
            }
            System.err.println("Preparing a fast start...");
            Path log = Files.writeString(folder.resolve("log"), "");
            Installation installation = Installation.current();
            Program java = new Program(Program.currentRuntime(), "java", installation.home(), log);
            if (!new StartupCache(java, installation.resolve(Installation.JAR)).make(folder)) {
                System.err.println("sluice: start-up will be slower than it could be; see " + log);
                System.exit(1);
            }
        }
    }

    /** The JVM option that starts from the cache in a folder. */
    static String option(Path folder) {
        return "-XX:SharedArchiveFile=" + folder.resolve(START) + File.pathSeparator + folder.resolve(REST);
    }

    /**
     * Says whether it succeeded. The second layer comes last, so the cache is whole if that is there.
     *
     * @param folder spelt as it will be at each start, since the second layer finds the first by that path
     */
    boolean make(Path folder) throws IOException, InterruptedException {
        Path place = java.folder().resolve(folder);
        Files.deleteIfExists(place.resolve(REST));
        Path draft = place.resolve("draft");
        Folders.delete(draft);
        Files.createDirectories(draft);
        try {
            String recording = "-XX:AOTConfiguration=" + draft.resolve("recording");
            return run("start", "-XX:AOTMode=record", recording)
                    && run("start", "-XX:AOTMode=create", recording, "-XX:AOTCache=" + draft.resolve(START))
                    && publish(draft.resolve(START), place)
                    && run(
                            "rest",
                            "-XX:SharedArchiveFile=" + folder.resolve(START),
                            "-XX:-AOTClassLinking",
                            "-XX:ArchiveClassesAtExit=" + draft.resolve(REST))
                    && publish(draft.resolve(REST), place);
        } finally {
            Folders.discard(draft);
        }
    }

    /** A JVM that cannot write a layer may still exit with 0. */
    private static boolean publish(Path layer, Path folder) throws IOException {
        if (!Files.exists(layer)) {
            return false;
        }
        Files.move(layer, folder.resolve(layer.getFileName()), ATOMIC_MOVE);
        return true;
    }

    private boolean run(String stage, String... options) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addFirst("@" + Installation.OPTIONS);
        arguments.addAll(List.of("-cp", jar.toString(), TrainingRun.class.getName(), stage));
        return java.run(arguments);
    }
}
