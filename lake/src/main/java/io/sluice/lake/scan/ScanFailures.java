package io.sluice.lake.scan;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.Rows;
import io.sluice.lake.StoredField;
import io.sluice.lake.parquet.FileErrors;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.type.Primitive;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Traces a failure of DuckDB's to a file. */
final class ScanFailures {
    /** The kinds of error that reading a file gives; those of arithmetic and of memory are not among them. */
    private static final Pattern READ_ERROR = Pattern.compile(
            "(IO|Invalid|Invalid Input|Not implemented|Serialization|INTERNAL) Error: |TProtocolException");

    private static final long SEARCH_SECONDS = 5;

    private final DuckDb database;
    private final List<StoredField> columns;
    private final List<Branch> branches;
    private final Consumer<Part> verify;
    private final Consumer<Part> onDamage;

    /** {@code verify} throws if a file is no longer what it was when the scan was opened. */
    ScanFailures(
            DuckDb database,
            List<StoredField> columns,
            List<Branch> branches,
            Consumer<Part> verify,
            Consumer<Part> onDamage) {
        this.database = database;
        this.columns = columns;
        this.branches = branches;
        this.verify = verify;
        this.onDamage = onDamage;
    }

    Optional<SluiceException> explain(DuckDbException failure) {
        List<Part> parts =
                branches.stream().flatMap(branch -> branch.parts().stream()).toList();
        try {
            parts.forEach(verify);
        } catch (SluiceException changed) {
            return Optional.of(changed);
        }
        // What follows "LINE" is an excerpt of the statement, with paths of its own.
        String message = failure.getMessage().split("\nLINE ", 2)[0];
        if (!READ_ERROR.matcher(message).find() || failure.filledSpillDisk()) {
            return Optional.empty();
        }
        Optional<Part> damaged = parts.stream()
                .filter(part -> message.contains(part.local().toString()))
                .max(Comparator.comparingInt(part -> part.local().toString().length()))
                .or(this::firstThatFailsAlone);
        damaged.ifPresent(onDamage);
        return damaged.map(part -> FileErrors.unreadable(
                part.file().path(),
                "its data is damaged, or in an encoding that Sluice cannot decode. Restore it or write it again",
                failure));
    }

    /** Errors in decoding a page seldom name the file, so the files are read one by one, for a limited time. */
    private Optional<Part> firstThatFailsAlone() {
        Cancellation deadline = new Cancellation();
        CompletableFuture.delayedExecutor(SEARCH_SECONDS, TimeUnit.SECONDS)
                .execute(() -> deadline.cancel(
                        new SluiceException(ErrorCode.QUERY_TIMEOUT, "No damaged file was found in time.")));
        for (Branch branch : branches) {
            for (Part part : branch.parts()) {
                String rows = new Branch(branch.shape(), List.of(part)).sql(columns, null);
                String sql = "SELECT count(*) FROM (" + rows + ") AS whole_row WHERE hash(whole_row) = 0";
                try (Rows result = database.query(sql, List.of(Primitive.INT64), deadline)) {
                    result.next();
                } catch (DuckDbException e) {
                    return READ_ERROR.matcher(e.getMessage()).find() ? Optional.of(part) : Optional.empty();
                } catch (SluiceException outOfTime) {
                    return Optional.empty();
                }
            }
        }
        return Optional.empty();
    }
}
