package io.sluice.cli;

import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.config.Inputs;
import io.sluice.model.SluiceException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a service in step with its configuration file, and with the files that this refers to. */
final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    /** Files are read this often, and an edit counts once two readings in a row agree, as a writer's pause rarely does. */
    private static final Duration POLL = Duration.ofMillis(500);

    /** A refused edit may only have come before its table, so it is tried again, ever more rarely. */
    private static final int FIRST_RETRY_POLLS = 4;

    private static final int LAST_RETRY_POLLS = 600;

    private static final String KEPT = "{} is not reloaded; the last good configuration stays in use";

    private final Service service;
    private final Workspace workspace;
    private final Path file;
    private final Function<ConfigFile, Sources> sourcesOf;

    /** What was last applied or refused. */
    private Inputs judged;

    private Inputs lastRead;

    /** Why it was refused; empty if it was not. */
    private String refusal = "";

    private int retryPolls;
    private int pollsSinceJudged;

    private Reloader(Service service, Workspace workspace, Path file, Function<ConfigFile, Sources> sourcesOf) {
        this.service = service;
        this.workspace = workspace;
        this.file = file;
        this.sourcesOf = sourcesOf;
        judged = workspace.configFile().inputs();
        lastRead = judged;
    }

    /** Returns when the thread is interrupted, with the flag cleared so that closing can wait for work to end. */
    static void runUntilInterrupted(Service service, Workspace workspace, Function<ConfigFile, Sources> sourcesOf) {
        Optional<Path> file = workspace.configFile().file();
        try {
            if (file.isEmpty()) {
                Thread.currentThread().join();
            }
            Reloader reloader = new Reloader(service, workspace, file.orElseThrow(), sourcesOf);
            while (true) {
                Thread.sleep(POLL);
                reloader.poll();
            }
        } catch (InterruptedException _) {
            LOG.debug("Stopping");
        }
    }

    private void poll() {
        Inputs before = lastRead;
        lastRead = judged.again();
        if (!lastRead.equals(judged)) {
            if (lastRead.equals(before)) {
                retryPolls = FIRST_RETRY_POLLS;
                reload("");
            }
        } else if (!refusal.isEmpty() && ++pollsSinceJudged >= retryPolls) {
            retryPolls = Math.min(2 * retryPolls, LAST_RETRY_POLLS);
            reload(refusal);
        }
    }

    /** Nothing that an edit causes may end the server. A refusal that is {@code logged} already is not logged again. */
    private void reload(String logged) {
        pollsSinceJudged = 0;
        judged = lastRead;
        try {
            ConfigFile read =
                    ConfigFile.read(file, workspace.environment().variables(), workspace.clouds()::keyVaultSecret);
            if (read.inputs().agreesWith(lastRead)) { // or else it is being written again, and the next poll sees that
                judged = read.inputs();
                apply(read);
                refusal = "";
            } else {
                refusal = "It changed while it was read."; // for a retry, should it change back
            }
        } catch (ConfigException | SluiceException e) {
            refusal = Main.withoutQueries(String.valueOf(e.getMessage()));
            if (!refusal.equals(logged)) {
                refusal.lines().forEach(line -> LOG.error("{}", Terminal.printable(line)));
                LOG.error(KEPT, file);
                service.observer().reloaded(false);
            }
        } catch (RuntimeException e) {
            refusal = e.getClass().getName();
            LOG.error(KEPT, file, e);
            service.observer().reloaded(false);
        }
    }

    private void apply(ConfigFile read) {
        if (read.sound().places().isEmpty()) {
            throw new ConfigException(List.of(read.places().blame(List.of(), "the file is empty")));
        }
        if (service.apply(read, sourcesOf.apply(read))) {
            service.observer().reloaded(true);
            LOG.info("Reloaded {}", file);
        } else if (!refusal.isEmpty()) {
            service.observer().reloaded(true);
            LOG.info("{} is the configuration in use again", file);
        }
    }
}
