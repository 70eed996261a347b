package io.sluice.engine;

import io.sluice.engine.select.Selects;
import io.sluice.engine.select.SqlParser;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Threads;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.RowStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Bounds how many of users' SELECTs run at once, and for how long. */
final class SqlRuns implements AutoCloseable {
    /** Each holds a connection, and buffers for a client that may be slow. */
    static final int MAX_UNFINISHED = 256;

    private final Selects selects;
    private final Deadlines deadlines;
    private final Semaphore unfinished = new Semaphore(MAX_UNFINISHED);
    private final Lane starts = new Lane(
            "SQL statements",
            Math.max(4, Runtime.getRuntime().availableProcessors()),
            MAX_UNFINISHED,
            Threads.named("statements", Thread.MIN_PRIORITY, SqlParser.STACK_BYTES));

    SqlRuns(Selects selects, Duration queryTime) {
        this.selects = selects;
        this.deadlines = new Deadlines(queryTime);
    }

    /** See {@link Engine#select}. */
    CompletableFuture<SqlResult> start(SqlRequest request, Cancellation cancellation) {
        if (!unfinished.tryAcquire()) {
            return CompletableFuture.failedFuture(new SluiceException(
                    ErrorCode.OVERLOADED,
                    "The limit of " + MAX_UNFINISHED + " unfinished SQL statements is reached. Try again shortly."));
        }
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        CompletableFuture<SqlResult> result = new CompletableFuture<>();
        var _ = ended.thenRun(unfinished::release);
        var _ = deadlines.enforce(ended, cancellation).exceptionally(result::completeExceptionally);
        var _ = starts.supply(cancellation, () -> selects.run(request, cancellation))
                .whenComplete((started, failure) -> {
                    if (failure != null) {
                        ended.complete(true);
                        result.completeExceptionally(failure);
                        return;
                    }
                    RowStream rows = ending(started.rows(), ended);
                    if (!result.complete(new SqlResult(started.columns(), rows))) {
                        rows.close();
                    }
                });
        return result;
    }

    @Override
    public void close() {
        starts.close();
        deadlines.close();
    }

    private static RowStream ending(RowStream rows, CompletableFuture<Boolean> ended) {
        return new RowStream() {
            @Override
            public @Nullable Batch next() {
                Batch batch = rows.next();
                if (batch == null) {
                    ended.complete(true);
                }
                return batch;
            }

            @Override
            public void close() {
                try (rows) {
                    ended.complete(true);
                }
            }
        };
    }
}
