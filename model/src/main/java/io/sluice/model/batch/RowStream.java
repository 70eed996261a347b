package io.sluice.model.batch;

import org.jspecify.annotations.Nullable;

/** Rows of any number, read once, by one thread at a time. Unlike a {@link Page}'s, reading them may block and fail. */
public interface RowStream extends AutoCloseable {
    /** The next batch, or null after the last. A batch stays valid when another is read. */
    @Nullable
    Batch next();

    @Override
    void close();
}
