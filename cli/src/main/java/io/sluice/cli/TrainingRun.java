package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.Sql;
import io.sluice.server.ServerSettings;
import io.sluice.storage.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Does briefly what a server does at start, so that the launcher can archive the classes that it loads. Touches only a
 * temporary folder and free loopback ports.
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

    private static final List<String> REQUESTS = List.of(
            "/health",
            "/api/trips?company=Comet&$first=100000",
            "/api/delta?borough=Queens&$count=true",
            "/api/checkpointed?$filter=zone_id%20gt%203&$first=2");

    private TrainingRun() {}

    public static void main(String[] arguments) throws IOException {
        Path scratch = Files.createTempDirectory("sluice-training");
        try {
            Path lake = scratch.resolve("lake");
            Path config = Files.writeString(scratch.resolve("sluice.yaml"), "lake: lake\ncache: {size: 1GB}\n");
            for (String engine : List.of("duckdb", "index", "automatic")) {
                Environment environment =
                        new Environment(Map.of("HOME", scratch.toString(), "SLUICE_ENGINE", engine), scratch);
                try (Workspace workspace = Workspace.open(environment, environment.configuration(config))) {
                    if (!Files.exists(lake)) {
                        writeLake(workspace.duckDb(), lake);
                    }
                    ask(workspace, lake);
                }
            }
            CloudTraining.run();
            PrintWriter log = new PrintWriter(System.err, true, UTF_8);
            Main.run(
                    new Environment(Map.of("HOME", scratch.toString()), scratch),
                    new Terminal(System.err, () -> true),
                    log,
                    "tables");
        } finally {
            Folders.delete(scratch);
        }
    }

    private static void writeLake(DuckDb duckDb, Path lake) throws IOException {
        DemoLake.write(duckDb, lake);
        writeDelta(lake, "delta");
        Path commit = writeDelta(lake, "checkpointed");
        Path checkpoint = commit.resolveSibling("0".repeat(20) + ".checkpoint.parquet");
        duckDb.execute("COPY (FROM read_json(" + Sql.string(commit.toString()) + ", columns = " + ACTIONS + ")) TO "
                + Sql.string(checkpoint.toString()));
    }

    private static Path writeDelta(Path lake, String name) throws IOException {
        Path log = Files.createDirectories(lake.resolve(name).resolve("_delta_log"));
        Path data = Files.copy(lake.resolve("zones/part-0.parquet"), log.resolveSibling("zones.parquet"));
        return Files.writeString(log.resolve("0".repeat(20) + ".json"), COMMIT.formatted(Files.size(data)));
    }

    private static void ask(Workspace workspace, Path lake) throws IOException {
        List<String> requests = new ArrayList<>(REQUESTS);
        DemoLake.EXAMPLES.forEach(example -> requests.add(example.getValue()));
        try (Service service = new Service(workspace, Sources.of(lake), ServerSettings.DEFAULT_HOST, 0)) {
            for (String request : requests) {
                try (InputStream body =
                        URI.create(service.url() + request).toURL().openStream()) {
                    body.transferTo(OutputStream.nullOutputStream());
                }
            }
        }
    }
}
