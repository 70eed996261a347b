package io.sluice.engine.export;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Cancellation;
import io.sluice.storage.remote.Container;
import io.sluice.storage.remote.Uploads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.DoubleConsumer;

/** Where an export goes. */
public sealed interface Destination {
    /** Checks that the file may be put in place, and makes a local folder to write it in, which the caller deletes. */
    Path newWorkshop(Cancellation cancellation) throws IOException;

    /** Puts a finished file in place of any other, in one step. {@code progress} is told the share of a slow move. */
    void publish(Path file, DoubleConsumer progress, Cancellation cancellation) throws IOException;

    /** A file on this machine. It is written in a hidden folder beside its place, and then renamed. */
    record Local(Path path) implements Destination {
        @Override
        public Path newWorkshop(Cancellation cancellation) throws IOException {
            requireReplaceable();
            return Files.createTempDirectory(
                    Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent())), ".sluice-export-");
        }

        @Override
        public void publish(Path file, DoubleConsumer progress, Cancellation cancellation) throws IOException {
            try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            requireReplaceable();
            cancellation.check();
            Files.move(file, path, StandardCopyOption.ATOMIC_MOVE);
        }

        private void requireReplaceable() throws IOException {
            if (Files.isDirectory(path)) {
                throw new IOException("it is a folder");
            }
            // DuckDB would apply the old database's log to the new one.
            if (Files.exists(Path.of(path + ".wal"))) {
                throw new IOException("the .wal file beside it shows that DuckDB has it open for writing, or was cut"
                        + " off; close that DuckDB, or delete both files");
            }
        }

        @Override
        public String toString() {
            return path.toString();
        }
    }

    /** An object in a store. It is written under the {@code scratch} folder, and then uploaded. */
    record Remote(Container container, String key, Path scratch) implements Destination {
        @Override
        public Path newWorkshop(Cancellation cancellation) throws IOException {
            Uploads.requireWritable(container, key, cancellation);
            return Files.createTempDirectory(scratch, "export-");
        }

        @Override
        public void publish(Path file, DoubleConsumer progress, Cancellation cancellation) throws IOException {
            Uploads.replace(container, key, file, progress, cancellation);
        }

        @Override
        public String toString() {
            return container.id() + "/" + key;
        }
    }
}
