package io.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the targets share. */
public final class Inputs {
    private Inputs() {}

    /** A query string that is not encoded. */
    public static List<Map.Entry<String, String>> parameters(byte[] input) {
        return Stream.of(new String(input, UTF_8).split("&", -1))
                .map(pair -> pair.split("=", 2))
                .map(pair -> Map.entry(pair[0], pair.length > 1 ? pair[1] : ""))
                .toList();
    }

    /** Empty if the input is refused as a caller's fault. Any other failure is a finding. */
    public static <T> Optional<T> unlessRefused(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.INTERNAL || e.code() == ErrorCode.TABLE_UNREADABLE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** A new folder, under the one that the run removes at its end. */
    public static Path folder() {
        try {
            return Files.createTempDirectory("fuzz");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
