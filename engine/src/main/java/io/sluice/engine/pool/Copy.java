package io.sluice.engine.pool;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.NaturalSql;
import io.sluice.duckdb.Sql;
import io.sluice.duckdb.SqlPredicate;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Conditions;
import io.sluice.model.type.Field;
import io.sluice.storage.CacheEntry;
import io.sluice.storage.Lease;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A copy of a table, attached read-only until it is retired and its last reader is done. Safe for concurrent use. */
final class Copy {
    private static final Logger LOG = LoggerFactory.getLogger(Copy.class);
    private static final AtomicLong LAST_NUMBER = new AtomicLong();
    private static final String TABLE = "held";
    private static final String POSITION = "pos";
    private static final Pattern READ_ERROR = Pattern.compile("(?i)(IO|Data Corruption|Serialization|FATAL) Error: ");

    private final DuckDb database;
    private final Contents contents;
    private final CacheEntry entry;
    private final CacheEntry note;
    private final String catalog = "copy_" + LAST_NUMBER.incrementAndGet();
    private int readers;
    private boolean retired;

    /** {@code entry} is leased for the time of this call, and {@code note} is where the contents are kept. */
    Copy(DuckDb database, Contents contents, CacheEntry entry, CacheEntry note) {
        this.database = database;
        this.contents = contents;
        this.entry = entry;
        this.note = note;
        database.execute(
                "ATTACH " + Sql.string(entry.path().toString()) + " AS " + catalog + " (TYPE duckdb, READ_ONLY)");
        // While it is attached, an evicted file still takes up the disk.
        entry.onEvicted(this::retire);
    }

    /** How a copy of these columns is laid out. */
    static DatabaseFile.Table layout(List<Field> columns) {
        List<String> names = Stream.concat(
                        IntStream.range(0, columns.size()).mapToObj(Copy::column), Stream.of(POSITION))
                .toList();
        return new DatabaseFile.Table("main", TABLE, columns, names);
    }

    private static String column(int place) {
        return "k" + place;
    }

    Contents contents() {
        return contents;
    }

    boolean isIn(CacheEntry other) {
        return entry.equals(other);
    }

    boolean has(List<Field> columns) {
        return columns.stream().map(Contents::keyOf).allMatch(contents.columns()::contains);
    }

    /** Keeps it readable until the result is run, once. Empty if it is retired or evicted. */
    Optional<Runnable> read() {
        Lease lease = entry.lease().orElse(null);
        if (lease == null) {
            return Optional.empty();
        }
        if (!enter()) {
            lease.close();
            return Optional.empty();
        }
        note.touch();
        return Optional.of(() -> {
            try (lease) {
                leave();
            }
        });
    }

    /** Like {@link TableScan#sql()}, of the rows that the snapshot still has. */
    String sql(Selection selection, Overlap overlap, Function<LongPredicate, SqlPredicate> inJava) {
        List<String> stored = selection.fields().stream()
                .map(field -> column(contents.columns().indexOf(Contents.keyOf(field))))
                .toList();
        String table = catalog + ".main." + TABLE;
        String rows =
                overlap.hasStaleRows() ? "(FROM " + table + " WHERE " + overlap.isLive(POSITION, inJava) + ")" : table;
        if (!Conditions.isAlways(selection.rows())) {
            StringJoiner plain = new StringJoiner(", ", "(SELECT ", " FROM " + rows + ")").add("*");
            for (int i = 0; i < stored.size(); i++) {
                plain.add(NaturalSql.EMBEDDED.toPlain(
                                stored.get(i), selection.fields().get(i).type()) + " AS " + Sql.column(i));
            }
            rows = plain.toString();
        }
        return selection.sql(stored::get, rows);
    }

    /** Takes the copy out of the cache if it is what made a query fail, and says whether it was. */
    boolean discardIfDamaged(DuckDbException failure) {
        if (!READ_ERROR.matcher(failure.getMessage()).lookingAt() || entry.verify()) {
            return false;
        }
        LOG.warn("A table's copy in the cache is damaged, and will be made again");
        entry.delete();
        return true;
    }

    synchronized void retire() {
        if (!retired) {
            retired = true;
            detachIfUnread();
        }
    }

    private synchronized boolean enter() {
        readers += retired ? 0 : 1;
        return !retired;
    }

    private synchronized void leave() {
        readers--;
        detachIfUnread();
    }

    private void detachIfUnread() {
        if (retired && readers == 0) {
            try {
                database.execute("DETACH " + catalog);
            } catch (DuckDbException | SluiceException e) {
                LOG.debug("Cannot detach {}; the database may be closed", catalog, e);
            }
        }
    }
}
