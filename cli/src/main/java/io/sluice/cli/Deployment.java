package io.sluice.cli;

import io.sluice.cli.config.Config;
import io.sluice.cli.config.CursorSecret;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineChoice;
import io.sluice.engine.EngineSettings;
import io.sluice.lake.catalog.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One configuration at work: its lake, and the engine over it.
 *
 * @param hidden where the files that are not served lay when the lake was opened
 */
record Deployment(Workspace workspace, Sources sources, Set<Path> hidden, Lake lake, Engine engine)
        implements AutoCloseable {
    /** For a command that ends soon: it warms nothing, and hands out no cursor. */
    static Deployment brief(Workspace workspace, Sources sources) {
        EngineSettings settings = Settings.engine(
                workspace.configFile().config(),
                CursorSecret.UNUSED,
                workspace.environment().engineChoice(),
                false);
        return open(workspace, sources, settings);
    }

    /** For {@link LakeCheck}, which needs to see {@code warm}, but no index to be built. */
    static Deployment toCheck(Workspace workspace, Sources sources) {
        return open(
                workspace,
                sources,
                Settings.engine(workspace.configFile().config(), CursorSecret.UNUSED, EngineChoice.DUCKDB, true));
    }

    /** Makes no call to any store, but for the tables to warm. */
    static Deployment open(Workspace workspace, Sources sources, EngineSettings settings) {
        Lake lake = sources.open(workspace);
        Engine engine = new Engine(lake.catalog(), lake.scanner(), workspace.duckDb(), workspace.cache(), settings);
        return new Deployment(workspace, sources, hiddenBy(workspace), lake, engine);
    }

    /** Another configuration beside this one. What was read of the lake is kept, if that is still the same. */
    Deployment successor(Workspace next, Sources nextSources, EngineSettings settings) {
        Set<Path> nextHidden = hiddenBy(next);
        Lake nextLake = nextSources.equals(sources) && nextHidden.equals(hidden) ? lake : nextSources.open(next);
        Engine nextEngine = engine.successor(nextLake.catalog(), nextLake.scanner(), settings);
        return new Deployment(next, nextSources, nextHidden, nextLake, nextEngine);
    }

    /** Whether it is what these would give anyway. */
    boolean matches(Workspace next, Sources nextSources) {
        return next.configFile().config().equals(config())
                && nextSources.equals(sources)
                && hiddenBy(next).equals(hidden);
    }

    Config config() {
        return workspace.configFile().config();
    }

    /** Leaves the workspace open. */
    @Override
    public void close() {
        engine.close();
    }

    private static Set<Path> hiddenBy(Workspace workspace) {
        return workspace.configFile().inputs().files().stream()
                .map(Deployment::realPath)
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Path realPath(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException _) {
            return file;
        }
    }
}
