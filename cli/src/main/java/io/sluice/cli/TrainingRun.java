package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.cli.config.CursorSecret;
import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.Sql;
import io.sluice.server.ServerSettings;
import io.sluice.storage.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does briefly what Sluice does, so that the launcher can cache the classes that it loads. Touches only a temporary
 * folder and free loopback ports.
 *
 * <p>The stage {@code start} is what nearly every start does; its classes are all loaded ahead of need, so each one
 * more slows every start. The stage {@code rest} is for classes that are loaded on first use.
 */
public final class TrainingRun {
    @SuppressWarnings("InlineFormatString")
    private static final String COMMIT = """
            {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
            {"metaData":{"id":"training","format":{"provider":"parquet"},"partitionColumns":[],"configuration":{},\
            "schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[\
            {\\"name\\":\\"zone_id\\",\\"type\\":\\"integer\\",\\"nullable\\":true,\\"metadata\\":{}},\
            {\\"name\\":\\"borough\\",\\"type\\":\\"string\\",\\"nullable\\":true,\\"metadata\\":{}}]}"}}
            {"add":{"path":"zones.parquet","size":%d,"partitionValues":{},"modificationTime":0,"dataChange":true,\
            "stats":"{\\"numRecords\\":20,\\"minValues\\":{\\"zone_id\\":1},\\"maxValues\\":{\\"zone_id\\":20}}"}}
            """;

    private static final String ACTIONS = """
            {protocol: 'STRUCT(minReaderVersion INT, minWriterVersion INT)',
             metaData: 'STRUCT(id TEXT, format STRUCT(provider TEXT), partitionColumns TEXT[],
                               configuration MAP(TEXT, TEXT), schemaString TEXT)',
             add: 'STRUCT(path TEXT, size BIGINT, partitionValues MAP(TEXT, TEXT), modificationTime BIGINT,
                          dataChange BOOLEAN, stats TEXT)'}""";

    /** Every request carries the key, which the other configuration has no use for. */
    private static final String SIGNED_IN = """
            auth:
              keys: [{name: training, secret: "${env:KEY}", role: rider}]
            roles:
              rider:
                tables: {trips: {exclude: [miles], rows: company eq 'Comet'}}
                metrics: true
            """;

    private final String key = CursorSecret.random().text();
    private final Path scratch;
    private final Path lake;
    private final Path config;

    private TrainingRun(Path scratch) throws IOException {
        this.scratch = scratch;
        lake = Files.createDirectory(scratch.resolve("lake"));
        config = DemoLake.writeConfiguration(lake);
    }

    static void main(String[] arguments) throws IOException {
        Path scratch = Files.createTempDirectory("sluice-training");
        try {
            TrainingRun run = new TrainingRun(scratch);
            switch (arguments[0]) {
                case "start" -> run.start();
                case "rest" -> run.rest();
                default -> throw new IllegalArgumentException("The stages are start and rest.");
            }
        } finally {
            Folders.delete(scratch);
        }
    }

    private void start() throws IOException {
        try (Workspace workspace = open(config, "index")) {
            DemoLake.write(workspace.duckDb(), lake);
            writeDelta("delta");
        }
        // The second time, the indexes are found on disk.
        for (String engine : List.of("index", "automatic")) {
            serve(config, engine, url -> {
                get(url + "/health");
                get(url + "/api/trips?company=Comet&$first=100000");
                get(url + "/api/delta?borough=Queens&$count=true");
                get(url + "/api/trips?trip_id=7");
            });
        }
        command("tables", lake.toString());
    }

    private void rest() throws IOException {
        try (Workspace workspace = open(config, "duckdb")) {
            DemoLake.write(workspace.duckDb(), lake);
            writeCheckpoint(workspace.duckDb(), writeDelta("checkpointed"));
        }
        for (String engine : List.of("duckdb", "index")) {
            serve(config, engine, url -> {
                get(url + "/api/checkpointed?$filter=zone_id%20gt%203&$first=2");
                Stream.concat(DemoLake.EXAMPLES.stream(), DemoLake.CONFIGURED_EXAMPLES.stream())
                        .forEach(example -> get(url + example.getValue()));
                send(
                        url + "/sql",
                        "SELECT borough, count(*) FROM trips JOIN zones ON pickup_zone = zone_id GROUP BY 1");
            });
        }
        serve(Files.writeString(scratch.resolve("signed-in.yaml"), SIGNED_IN), "automatic", url -> {
            get(url + "/api/trips?$first=2");
            get(url + "/metrics");
        });
        CloudTraining.run();
        command("sql", "--config=" + config, "SELECT count(*) FROM trips WHERE miles > $m", "--param=m=1");
    }

    private Environment environment(String engine) {
        return new Environment(Map.of("HOME", scratch.toString(), "SLUICE_ENGINE", engine, "KEY", key), scratch);
    }

    private Workspace open(Path file, String engine) {
        Environment environment = environment(engine);
        return Workspace.open(environment, environment.configuration(file));
    }

    private void serve(Path file, String engine, Consumer<String> client) {
        try (Workspace workspace = open(file, engine);
                Service service = new Service(workspace, Sources.of(lake), ServerSettings.DEFAULT_HOST, 0)) {
            client.accept(service.url());
        }
    }

    private void command(String... arguments) {
        PrintWriter log = new PrintWriter(System.err, true, UTF_8);
        if (Main.run(environment("automatic"), new Terminal(System.err, () -> true), log, arguments) != 0) {
            throw new IllegalStateException("sluice " + arguments[0] + " failed");
        }
    }

    private void get(String url) {
        send(url, null);
    }

    /** The newer HTTP client would add hundreds of classes to every start. */
    private void send(String url, @Nullable String text) {
        try {
            URLConnection connection = URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
            connection.setRequestProperty("X-API-Key", key);
            if (text != null) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "text/plain");
                connection.getOutputStream().write(text.getBytes(UTF_8));
            }
            try (InputStream body = connection.getInputStream()) {
                body.transferTo(OutputStream.nullOutputStream());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void writeCheckpoint(DuckDb duckDb, Path commit) {
        Path checkpoint = commit.resolveSibling("0".repeat(20) + ".checkpoint.parquet");
        duckDb.execute("COPY (FROM read_json(" + Sql.string(commit.toString()) + ", columns = " + ACTIONS + ")) TO "
                + Sql.string(checkpoint.toString()));
    }

    private Path writeDelta(String name) throws IOException {
        Path log = Files.createDirectories(lake.resolve(name).resolve("_delta_log"));
        Path data = Files.copy(lake.resolve("zones/part-0.parquet"), log.resolveSibling("zones.parquet"));
        return Files.writeString(log.resolve("0".repeat(20) + ".json"), COMMIT.formatted(Files.size(data)));
    }
}
