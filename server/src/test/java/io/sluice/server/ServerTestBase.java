package io.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.duckdb.DuckDb;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineChoice;
import io.sluice.engine.EngineSettings;
import io.sluice.lake.catalog.Catalog;
import io.sluice.lake.parquet.Footers;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.server.auth.Authenticator;
import io.sluice.server.network.CallerLimits;
import io.sluice.server.network.Cors;
import io.sluice.server.network.Tls;
import io.sluice.server.network.TrustedProxies;
import io.sluice.server.observe.LogSettings;
import io.sluice.server.observe.Observer;
import io.sluice.server.route.Route;
import io.sluice.server.route.Routes;
import io.sluice.storage.DiskCache;
import io.sluice.storage.LocalStore;
import io.sluice.testkit.DeltaFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A lake and a real server over it, which starts at a test's first request with the settings as they are then. */
@Timeout(120)
abstract class ServerTestBase {
    static final ServerSettings LOCAL = new ServerSettings("127.0.0.1", 0, Optional.empty(), Optional.empty());

    /** The table that every request checks for changes; others may be a second old. */
    static final String TABLE = "t";

    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private static DuckDb database;

    @TempDir
    Path lake;

    @TempDir
    Path cacheFolder;

    GatedStore store;
    Optional<URI> publicUrl = Optional.empty();
    Optional<Authenticator> authenticator = Optional.empty();
    Optional<Tls> tls = Optional.empty();
    Cors cors = Cors.CLOSED;
    TrustedProxies proxies = TrustedProxies.NONE;
    CallerLimits callerLimits = CallerLimits.DEFAULT;
    Duration shutdownGrace = ServerSettings.DEFAULT_SHUTDOWN_GRACE;
    LogSettings logSettings = LogSettings.DEFAULT;
    boolean azureFunctions;
    EngineChoice choice = EngineChoice.AUTOMATIC;
    Duration queryTime = EngineSettings.DEFAULT_QUERY_TIME;
    List<String> warm = List.of();
    final Map<String, EngineSettings.Table> tables = new HashMap<>();
    final Map<String, EngineSettings.View> views = new HashMap<>();
    final List<Route> routes = new ArrayList<>();

    /** Whole only after {@link #stop}. */
    final ByteArrayOutputStream requestLog = new ByteArrayOutputStream();

    private DiskCache cache;
    private Observer observer;
    private Engine engine;
    private SluiceServer server;

    @BeforeAll
    static void openDatabase(@TempDir Path spill) {
        database = new DuckDb(new DuckDb.Settings(256 << 20, spill));
    }

    @AfterAll
    static void closeDatabase() {
        database.close();
    }

    @BeforeEach
    void openStore() {
        store = new GatedStore(new LocalStore(lake));
    }

    /** The next request starts another server. */
    @AfterEach
    void stop() {
        store.listings.open();
        store.scans.open();
        if (server != null) {
            server.close();
            observer.close();
            engine.close();
            cache.close();
            server = null;
        }
    }

    int port() {
        if (server == null) {
            cache = DiskCache.open(cacheFolder, 1L << 30);
            tables.putIfAbsent(TABLE, new EngineSettings.Table(warm, Duration.ZERO));
            Footers footers = new Footers();
            Scanner scanner = new Scanner(database, footers);
            engine = new Engine(
                    new Catalog(store, "lake", "", database, cache, footers, scanner),
                    scanner,
                    database,
                    cache,
                    new EngineSettings(tables, views, "a secret for tests", queryTime, 256 << 20, choice));
            observer = new Observer(requestLog);
            server = SluiceServer.start(engine, settings(), new Routes(routes), observer);
        }
        return server.port();
    }

    ServerSettings settings() {
        return new ServerSettings(
                LOCAL.host(),
                LOCAL.port(),
                publicUrl,
                authenticator,
                tls,
                cors,
                proxies,
                callerLimits,
                shutdownGrace,
                logSettings,
                azureFunctions);
    }

    SluiceServer server() {
        port();
        return server;
    }

    /** Applies the server's settings and routes as they are now. The engine stays. */
    void reload() {
        server().switchTo(engine, settings(), new Routes(routes), _ -> false);
    }

    Engine engine() {
        port();
        return engine;
    }

    Path folder() {
        return lake.resolve(TABLE);
    }

    /** Gets a link, or a path in which spaces and double quotes may be bare. {@code headers} are names and values. */
    Response get(String target, String... headers) {
        return send("GET", target, headers);
    }

    Response send(String method, String target, String... headers) {
        String url = target.startsWith("/")
                ? "http://127.0.0.1:" + port() + target.replace(" ", "%20").replace("\"", "%22")
                : target;
        assertThat(url).startsWith("http://127.0.0.1:" + port() + "/");
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url)).method(method, HttpRequest.BodyPublishers.noBody());
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            HttpResponse<byte[]> response = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            Map<String, String> received = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            response.headers().map().forEach((name, values) -> received.put(name, String.join(", ", values)));
            return new Response(response.statusCode(), received, response.body());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** A column of every page, from this one on. */
    List<String> follow(String target, String column) {
        List<String> values = new ArrayList<>();
        for (String link = target; link != null; ) {
            Response page = get(link);
            values.addAll(page.column(column));
            link = page.nextLink();
        }
        return values;
    }

    /** The {@code id} of every row of {@link #TABLE} that a query gives. */
    List<Integer> ids(String query) {
        return follow("/api/t?" + query, "id").stream().map(Integer::valueOf).toList();
    }

    void assertRepeatSeesCommitMadeDuringQuery() throws Exception {
        DeltaFixture table =
                DeltaFixture.create(folder(), schema("id", Primitive.INT32)).append(List.of(row(1)));
        store.scans.shut();
        try (Wire slow = new Wire(port()).send(Wire.request("GET /api/t"))) {
            store.scans.awaitVisitor();
            table.append(List.of(row(2)));
            store.scans.open();
            Response spanning = slow.read();
            assertThat(spanning.column("id")).containsExactly("1");

            Response repeat = get("/api/t", "If-None-Match", spanning.header("ETag"));
            assertThat(repeat.column("id")).containsExactly("1", "2");
            assertThat(repeat.header("Sluice-Version")).isEqualTo("2");
        }
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Takes names and types in turn. */
    static StructType schema(Object... namesAndTypes) {
        return new StructType(IntStream.range(0, namesAndTypes.length / 2)
                .mapToObj(i -> new Field((String) namesAndTypes[2 * i], (DataType) namesAndTypes[2 * i + 1]))
                .toList());
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static List<List<Object>> rows(int count, IntFunction<List<Object>> row) {
        return IntStream.range(0, count).mapToObj(row).toList();
    }
}
