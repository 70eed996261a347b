package io.sluice.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server under test, in a process of its own. It picks a free port, and its log says which. */
final class Server implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    private static final Pattern ADDRESS = Pattern.compile("http://" + Pattern.quote(HOST) + ":(\\d+)/");
    /** Long enough for the launcher to build Sluice. */
    private static final long START_NANOS = TimeUnit.MINUTES.toNanos(10);

    private static final Duration BUILD_LIMIT = Duration.ofMinutes(10);

    private final String name;
    private final Process process;
    private final int port;

    private Server(String name, ProcessBuilder builder, WorkFolder work) throws IOException, InterruptedException {
        Path log = work.file(name + ".log");
        this.name = name;
        this.process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        this.port = awaitPort(process, log);
    }

    static Server sluice(List<String> launcher, WorkFolder work) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(launcher);
        command.addAll(List.of("serve", work.lake().toString(), "--port", "0"));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("SLUICE_CACHE_DIR", work.cache().toString());
        builder.environment().put("XDG_STATE_HOME", work.file("state").toString());
        return new Server("sluice", builder, work);
    }

    static Server peer(List<Table> tables, WorkFolder work) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(java(Peer.class.getName()));
        tables.forEach(table -> command.add(work.plain().resolve(table.name()).toString()));
        return new Server("peer", new ProcessBuilder(command), work);
    }

    /** The command that runs a class of this process's class path. */
    static List<String> java(String mainClass) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return List.of(
                java,
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                mainClass);
    }

    HttpConnection connect() throws IOException {
        return new HttpConnection(name, port);
    }

    JsonNode get(String path) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (HttpConnection connection = connect()) {
            connection.get(path, body);
        }
        return Answers.parse(body.toByteArray());
    }

    JsonNode select(String sql) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (HttpConnection connection = connect()) {
            connection.post("/sql", sql, body);
        }
        return Answers.parse(body.toByteArray());
    }

    /** Waits for Sluice's builds, and says whether there were any. */
    boolean awaitBuilds() throws IOException, InterruptedException {
        long start = System.nanoTime();
        boolean waited = false;
        while (get("/health").required("building").asInt() > 0) {
            if (System.nanoTime() - start > BUILD_LIMIT.toNanos()) {
                throw new IOException("Sluice is still building after " + BUILD_LIMIT.toMinutes() + " minutes");
            }
            waited = true;
            Thread.sleep(20);
        }
        return waited;
    }

    private static int awaitPort(Process process, Path log) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (process.isAlive() && System.nanoTime() - start < START_NANOS) {
            Matcher address = ADDRESS.matcher(Files.readString(log, ISO_8859_1));
            if (address.find()) {
                return Integer.parseInt(address.group(1));
            }
            Thread.sleep(50);
        }
        process.destroy();
        throw new IOException("A server did not start; see " + log);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join().destroyForcibly();
    }
}
