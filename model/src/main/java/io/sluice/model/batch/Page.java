package io.sluice.model.batch;

import io.sluice.model.plan.Resume;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One page of an answer. All is known about it before its first row is read, so headers can go first. */
public record Page(int rows, Batches batches, OptionalLong count, Optional<Resume> next) {
    /** The page's rows, to be read once. Reading never blocks, and a batch stays valid when another is read. */
    public interface Batches {
        /** The next batch, or null after the last. */
        @Nullable
        Batch next();

        /** Roughly the heap that is held until the last batch is read. */
        long retainedBytes();

        static Batches concat(List<Batches> parts) {
            Queue<Batches> unread = new ArrayDeque<>(parts);
            return new Batches() {
                @Override
                public @Nullable Batch next() {
                    for (; !unread.isEmpty(); unread.remove()) {
                        Batch batch = unread.element().next();
                        if (batch != null) {
                            return batch;
                        }
                    }
                    return null;
                }

                @Override
                public long retainedBytes() {
                    return unread.stream().mapToLong(Batches::retainedBytes).sum();
                }
            };
        }

        static Batches of(List<Batch> batches) {
            Queue<Batch> unread = new ArrayDeque<>(batches);
            return new Batches() {
                @Override
                public @Nullable Batch next() {
                    return unread.poll();
                }

                @Override
                public long retainedBytes() {
                    return unread.stream().mapToLong(Batch::retainedBytes).sum();
                }
            };
        }
    }
}
