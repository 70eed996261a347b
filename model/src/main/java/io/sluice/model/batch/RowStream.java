package io.sluice.model.batch;

import org.jspecify.annotations.Nullable;

/** Rows of any number, read once, by one thread at a time. Unlike a {@link Page}'s, reading them may block and fail. */
public interface RowStream extends AutoCloseable {
    /** The next batch, which is valid until another is asked for; or null after the last. */
    @Nullable
    Batch next();

    @Override
    void close();
}
