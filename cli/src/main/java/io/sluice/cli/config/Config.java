package io.sluice.cli.config;

import io.sluice.engine.EngineSettings;
import io.sluice.server.network.Cors;
import io.sluice.server.network.Tls;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The keys of {@code sluice.yaml}. {@link Keys} says how components are named there, and {@link RecordBinder} which
 * types they may have.
 */
public record Config(
        Optional<DataSource> lake,
        Map<String, DataSource> shortcuts,
        Optional<PublicUrl> publicUrl,
        Optional<CursorSecret> cursorSecret,
        Optional<Auth> auth,
        Map<String, RoleEntry> roles,
        Optional<TlsFiles> tls,
        Optional<Cors> cors,
        List<String> trustedProxies,
        Map<String, Table> tables,
        Map<String, View> views,
        List<RouteEntry> routes,
        Optional<Cache> cache,
        Optional<Limits> limits,
        Optional<Log> log) {
    public static final Config EMPTY = new Config(
            Optional.empty(),
            Map.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Map.of(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            Map.of(),
            Map.of(),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());

    /** The server's certificate chain and private key. */
    public record TlsFiles(PemFile certificate, PemFile key) {
        public TlsFiles {
            var _ = new Tls(certificate.text(), key.text());
        }

        public Tls toTls() {
            return new Tls(certificate.text(), key.text());
        }
    }

    /** Which requests are logged. */
    public record Log(Optional<Boolean> access, Optional<Duration> slow) {}

    /** The settings of one table or view. */
    public record Table(
            List<String> warm,
            Optional<Duration> freshness,
            List<String> key,
            List<String> ignoreCase,
            Map<String, Relation> relations) {}

    /** See {@link EngineSettings.Relation}. */
    public record Relation(String to, @Keys.NotEmpty Map<String, String> on, Optional<String> reverse) {}

    /** A SELECT that is served like a table. */
    @Keys.OneOf({"sql", "sql_file"})
    public record View(
            Optional<String> sql,
            Optional<SqlFile> sqlFile,
            Optional<Boolean> materialize,
            Optional<EngineSettings.Rights> rights) {
        public String select() {
            return sql.or(() -> sqlFile.map(SqlFile::text)).orElseThrow();
        }

        /** The key that gave {@link #select}. */
        public String selectKey() {
            return sql.isPresent() ? "sql" : "sql_file";
        }
    }

    /** The settings of the disk cache. */
    public record Cache(Optional<ByteSize> size) {}

    /** What requests may cost. */
    public record Limits(
            Optional<Duration> queryTime,
            Optional<ByteSize> sqlMemory,
            Optional<Integer> requestsPerSecond,
            Optional<Integer> concurrentRequests,
            Optional<Duration> shutdownGrace) {
        /** With less, DuckDB cannot run even small queries. */
        private static final long MIN_SQL_MEMORY_BYTES = 64_000_000;

        public Limits {
            if (queryTime.filter(Duration::isZero).isPresent()) {
                throw new IllegalArgumentException("query_time must be more than zero");
            }
            if (sqlMemory.filter(size -> size.bytes() < MIN_SQL_MEMORY_BYTES).isPresent()) {
                throw new IllegalArgumentException("sql_memory must be at least 64MB");
            }
        }
    }

    public Optional<ByteSize> cacheSize() {
        return cache.flatMap(Cache::size);
    }
}
