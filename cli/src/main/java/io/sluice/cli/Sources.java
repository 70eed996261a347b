package io.sluice.cli;

import io.sluice.cli.config.Address;
import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.DataSource;
import io.sluice.cli.config.Fault;
import io.sluice.cloud.Clouds;
import io.sluice.cloud.StorageUrl;
import io.sluice.lake.catalog.Lake;
import io.sluice.lake.catalog.Origin;
import io.sluice.model.SluiceException;
import io.sluice.storage.remote.RemoteStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What is served: a lake, shortcuts, or both. */
record Sources(Optional<DataSource> lake, Map<String, DataSource> shortcuts) {
    static Sources of(Path lake) {
        return new Sources(Optional.of(DataSource.of(new Address.Local(lake, false))), Map.of());
    }

    /** Makes no call to any store. Sluice's own files are left out, should they lie among the data. */
    Lake open(Workspace workspace) {
        List<Path> hidden = new ArrayList<>(workspace.ownFiles());
        Stream.concat(lake.stream(), shortcuts.values().stream())
                .flatMap(source -> Stream.concat(
                        Stream.of(source.credentials()),
                        source.follow().stream().map(DataSource.Outside::credentials)))
                .flatMap(credentials ->
                        Stream.concat(credentials.tokenFile().stream(), credentials.clientCertificate().stream()))
                .forEach(hidden::add);
        List<Fault> faults = new ArrayList<>();
        Optional<Origin> main = lake.flatMap(source -> origin(List.of("lake"), source, workspace, hidden, faults));
        Map<String, Origin> origins = new LinkedHashMap<>();
        shortcuts.forEach((name, source) -> origin(List.of("shortcuts", name), source, workspace, hidden, faults)
                .ifPresent(origin -> origins.put(name, origin)));
        if (!faults.isEmpty()) {
            throw new ConfigException(faults);
        }
        return Lake.open(main, origins, workspace.duckDb(), workspace.cache());
    }

    @Override
    public String toString() {
        String others = shortcuts.size() + (shortcuts.size() == 1 ? " shortcut" : " shortcuts");
        return lake.map(source -> source.url() + (shortcuts.isEmpty() ? "" : " and " + others))
                .orElse(others);
    }

    private static Optional<Origin> origin(
            List<String> key, DataSource source, Workspace workspace, List<Path> hidden, List<Fault> faults) {
        try {
            Origin origin = switch (source.url()) {
                case Address.Remote remote -> remote(remote.url(), source, workspace);
                case Address.Local local -> Origin.local(local.path(), hidden);
            };
            return Optional.of(source.prune().map(origin::pruning).orElse(origin));
        } catch (IllegalArgumentException | SluiceException e) {
            faults.addAll(workspace
                    .configFile()
                    .refusal(key, String.valueOf(e.getMessage()))
                    .faults());
            return Optional.empty();
        }
    }

    private static Origin remote(StorageUrl url, DataSource source, Workspace workspace) {
        Clouds clouds = workspace.clouds();
        return Origin.remote(url.key(), url.containerName(), url.isOneLake(), root -> {
            RemoteStore store = new RemoteStore(clouds.open(url, source.credentials()), root, workspace.cache());
            for (DataSource.Outside outside : source.follow()) {
                store = store.allowing(
                        clouds.open(outside.url(), outside.credentials()),
                        outside.url().key());
            }
            return store;
        });
    }
}
