package io.sluice.server;

import io.sluice.engine.Answer;
import io.sluice.engine.Remainder;
import io.sluice.model.Cancellation;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.RowStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A first page and then all that follows it. */
final class WholeResult implements RowStream {
    private final Page.Batches first;
    private final Optional<Remainder> remainder;
    private final Cancellation cancellation;
    private @Nullable RowStream rest;

    WholeResult(Answer.Rows answer, Cancellation cancellation) {
        first = answer.page().batches();
        remainder = answer.remainder();
        this.cancellation = cancellation;
    }

    @Override
    public @Nullable Batch next() {
        cancellation.check();
        if (rest == null) {
            Batch batch = first.next();
            if (batch != null || remainder.isEmpty()) {
                return batch;
            }
            rest = remainder.get().open(cancellation);
        }
        return rest.next();
    }

    @Override
    public void close() {
        if (rest != null) {
            rest.close();
        }
    }
}
