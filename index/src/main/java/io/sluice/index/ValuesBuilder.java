package io.sluice.index;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.Rows;
import io.sluice.duckdb.ScalarSql;
import io.sluice.index.column.ColumnFiles;
import io.sluice.index.encode.Encoded;
import io.sluice.index.encode.Encoder;
import io.sluice.lake.Snapshot;
import io.sluice.lake.scan.Scan;
import io.sluice.lake.scan.Scanner;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Layout;
import io.sluice.output.JsonBuffer;
import io.sluice.output.JsonCells;
import io.sluice.output.JsonNumbers;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Reads terms' values from a segment's files through DuckDB, and stores them. */
final class ValuesBuilder {
    private static final Logger LOG = LoggerFactory.getLogger(ValuesBuilder.class);

    /** Each term may hold this much of short strings on the heap, however few its rows. */
    private static final int MAX_TERMS_AT_ONCE = 16;

    private final DuckDb database;
    private final Scanner scanner;
    private final Parts parts;
    private final int maxCells;

    ValuesBuilder(DuckDb database, Scanner scanner, Parts parts, int maxCells) {
        this.database = database;
        this.scanner = scanner;
        this.parts = parts;
        this.maxCells = maxCells;
    }

    /** Builds the terms that the cache lacks. The segment must be {@link Placement#isWhole() whole}. */
    void build(Snapshot snapshot, Placement placement, Collection<Scalar> terms, Runnable betweenSteps) {
        Segment segment = placement.segment();
        List<Scalar> missing =
                terms.stream().filter(term -> !segment.values(term).load()).toList();
        int atOnce = Math.clamp(maxCells / segment.rows(), 1, MAX_TERMS_AT_ONCE);
        for (int from = 0; from < missing.size() && !segment.isDiscarded(); from += atOnce) {
            List<Scalar> some = missing.subList(from, Math.min(missing.size(), from + atOnce));
            try {
                buildTogether(snapshot, placement, some, betweenSteps);
            } catch (RuntimeException | OutOfMemoryError e) {
                parts.queue().shutdown().check();
                if (some.size() > 1) { // one bad column must not spoil the others
                    some.forEach(term -> build(snapshot, placement, List.of(term), betweenSteps));
                } else {
                    // A fault of the query or the table is named to the client that meets it.
                    boolean named = e instanceof DuckDbException || e instanceof SluiceException;
                    LOG.atLevel(named ? Level.DEBUG : Level.WARN)
                            .setCause(e)
                            .log("A term cannot be indexed, so DuckDB answers for it");
                    segment.values(some.getFirst()).pause();
                }
            }
        }
        if (segment.isDiscarded()) {
            segment.discard();
        }
    }

    private void buildTogether(Snapshot snapshot, Placement placement, List<Scalar> terms, Runnable betweenSteps) {
        Segment segment = placement.segment();
        Deque<Encoder> encoders = new ArrayDeque<>();
        try {
            betweenSteps.run();
            terms.forEach(term -> encoders.add(Encoder.of(term.type(), segment.rows(), parts.cache()::scratchFolder)));
            read(snapshot, placement, terms, encoders, betweenSteps);
            for (Scalar term : terms) {
                betweenSteps.run();
                try (Encoder encoder = encoders.remove()) {
                    Encoded encoded = encoder.finish();
                    segment.values(term)
                            .build(file -> ColumnFiles.writeValues(file, term.type(), encoded, segment.rows()));
                }
            }
        } finally {
            encoders.forEach(Encoder::close);
        }
    }

    private void read(
            Snapshot snapshot,
            Placement placement,
            List<Scalar> terms,
            Collection<Encoder> encoders,
            Runnable betweenSteps) {
        List<Field> columns = terms.stream()
                .flatMap(term -> term.columns().stream())
                .distinct()
                .toList();
        List<DataType> types = terms.stream().map(Scalar::type).toList();
        String select = terms.stream().map(term -> ScalarSql.of(term, columns)).collect(Collectors.joining(", "));
        long left = placement.segment().rows();
        try (Scan scan = scanner.open(
                        snapshot,
                        columns,
                        placement.slices(),
                        true,
                        parts.queue().shutdown());
                Rows rows = database.query(
                        "SELECT " + select + " FROM (" + scan.sql() + ")",
                        types,
                        parts.queue().shutdown())) {
            for (Batch batch = rows.next(); batch != null && (left -= batch.rows()) >= 0; batch = rows.next()) {
                betweenSteps.run();
                int term = 0;
                for (Encoder encoder : encoders) {
                    encoder.add(flat(types.get(term), batch.columns().get(term), batch.rows()), batch.rows());
                    term++;
                }
            }
        }
        if (left != 0) {
            throw new SluiceException(
                    ErrorCode.TABLE_UNREADABLE, "The files do not have the rows that the table records.");
        }
    }

    /** Nested values are only ever shown, so their JSON is all that the index needs of them. */
    private static Vector flat(DataType type, Vector vector, int rows) {
        if (type.layout() != Layout.NESTED) {
            return vector;
        }
        JsonCells cells = JsonCells.of(type, vector, JsonNumbers.EXACT);
        JsonBuffer text = new JsonBuffer(64 * rows);
        int[] offsets = new int[rows + 1];
        boolean[] nulls = new boolean[rows];
        for (int row = 0; row < rows; row++) {
            nulls[row] = vector.isNull(row);
            cells.write(row, text);
            offsets[row + 1] = text.size();
        }
        return new BytesVector(text.array(), offsets, nulls);
    }
}
