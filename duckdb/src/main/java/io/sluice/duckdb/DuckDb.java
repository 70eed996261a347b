package io.sluice.duckdb;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.type.DataType;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** An in-memory DuckDB, opened on first use. Safe for concurrent use; every call blocks. */
public final class DuckDb implements AutoCloseable {
    /**
     * The limits that DuckDB runs under.
     *
     * @param memoryBytes what DuckDB may hold before it spills
     * @param spillFolder where it spills to
     * @param spillBytes how much it may spill; by default, most of the free disk
     */
    public record Settings(long memoryBytes, Path spillFolder, OptionalLong spillBytes) {
        public Settings(long memoryBytes, Path spillFolder) {
            this(memoryBytes, spillFolder, OptionalLong.empty());
        }
    }

    private record Instance(DuckDBConnection root, BufferAllocator allocator) {}

    private static final AtomicLong LAST_SIBLING = new AtomicLong();

    private final Settings settings;
    private final Predicates predicates;
    private final List<String> restrictions;
    private @Nullable Instance instance;
    private boolean closed;

    public DuckDb(Settings settings) {
        this(settings, new Predicates(), List.of());
    }

    private DuckDb(Settings settings, Predicates predicates, List<String> restrictions) {
        this.settings = settings;
        this.predicates = predicates;
        this.restrictions = restrictions;
    }

    /** Another database, with memory, threads and a spill folder of its own, that knows this one's predicates. */
    public DuckDb sibling(long memoryBytes) {
        return sibling(memoryBytes, List.of());
    }

    /** A {@link #sibling} that reaches no file outside the folders, loads no extension and changes no setting. */
    public DuckDb confinedSibling(long memoryBytes, List<Path> folders) {
        String allowed = folders.stream()
                .map(folder -> Sql.string(folder.toAbsolutePath().toString()))
                .collect(Collectors.joining(", ", "[", "]"));
        return sibling(
                memoryBytes,
                List.of(
                        "allowed_directories = " + allowed,
                        "allow_persistent_secrets = false",
                        "allow_community_extensions = false",
                        "enable_external_access = false",
                        "lock_configuration = true"));
    }

    private DuckDb sibling(long memoryBytes, List<String> restrictions) {
        Path spills = settings.spillFolder();
        Path own = spills.resolveSibling(spills.getFileName() + "-" + LAST_SIBLING.incrementAndGet());
        return new DuckDb(new Settings(memoryBytes, own, settings.spillBytes()), predicates, restrictions);
    }

    /**
     * Starts a query whose rows are streamed.
     *
     * @param types the result's columns, which must have exactly the SQL types that {@link Sql#type} gives for them
     */
    public Rows query(String sql, List<DataType> types, Cancellation cancellation) {
        return new Rows(connect(), instance().allocator(), sql, null, types, cancellation);
    }

    /** Starts a query that reads {@link Input#sql()}. */
    public Rows query(String sql, Input input, List<DataType> types, Cancellation cancellation) {
        return new Rows(connect(), instance().allocator(), sql, input, types, cancellation);
    }

    /** Runs a statement whose result is not wanted. */
    public void execute(String sql) {
        execute(sql, new Cancellation());
    }

    public void execute(String sql, Cancellation cancellation) {
        try (DuckDBConnection connection = connect();
                var statement = connection.prepareStatement(sql)) {
            try (var _ = cancellation.onCancel(() -> Rows.interrupt(statement))) {
                cancellation.check();
                statement.execute();
            }
        } catch (SQLException e) {
            cancellation.check();
            throw new DuckDbException(e);
        }
    }

    /** Makes a test callable from SQL. DuckDB calls it from several threads at once. */
    public SqlPredicate predicate(LongPredicate test) {
        return predicates.add(test);
    }

    /** A connection of the caller's own, which it must close. */
    public DuckDBConnection connect() {
        try {
            return instance().root().duplicate();
        } catch (SQLException e) {
            throw new DuckDbException(e);
        }
    }

    private synchronized Instance instance() {
        if (closed) {
            throw new SluiceException(ErrorCode.OVERLOADED, "The server is shutting down.");
        }
        if (instance == null) {
            instance = new Instance(open(), new RootAllocator());
        }
        return instance;
    }

    private DuckDBConnection open() {
        Properties options = new Properties();
        options.setProperty("jdbc_stream_results", "true");
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        options.setProperty("memory_limit", settings.memoryBytes() + "B");
        options.setProperty("temp_directory", settings.spillFolder().toString());
        settings.spillBytes().ifPresent(bytes -> options.setProperty("max_temp_directory_size", bytes + "B"));
        try {
            DuckDBConnection root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
            try (var statement = root.createStatement()) {
                statement.execute("SET GLOBAL TimeZone = 'UTC'");
                // Local files are in the system's page cache already, and may be overwritten in place.
                statement.execute("SET GLOBAL enable_external_file_cache = false");
                // Reading ahead holds whole row groups in memory, however large, even for a page of their first rows.
                statement.execute("SET GLOBAL disable_parquet_prefetching = true");
                statement.execute("SET GLOBAL read_ahead_depth = 0");
                // This optimizer fails on a LIMIT over read_parquet with column aliases and a row number filter.
                statement.execute("SET GLOBAL late_materialization_max_rows = 0");
                // A column's type must follow from the Parquet schema alone.
                statement.execute("SET GLOBAL enable_geoparquet_conversion = false");
                for (String restriction : restrictions) {
                    statement.execute("SET GLOBAL " + restriction);
                }
            }
            predicates.install(root);
            return root;
        } catch (SQLException e) {
            throw new DuckDbException(e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (instance != null) {
            try {
                instance.root().close();
            } catch (SQLException e) {
                throw new DuckDbException(e);
            }
        }
    }
}
