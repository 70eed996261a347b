package io.sluice.cli.config;

import java.util.Map;

/** An amount of storage, written like {@code 500MB} or {@code 1.5 GiB}. */
public record ByteSize(long bytes) {
    static final Units UNITS = new Units(
            "a size such as 500MB or 20GiB",
            Map.of(
                    "b", 1L,
                    "kb", 1_000L,
                    "mb", 1_000_000L,
                    "gb", 1_000_000_000L,
                    "tb", 1_000_000_000_000L,
                    "kib", 1L << 10,
                    "mib", 1L << 20,
                    "gib", 1L << 30,
                    "tib", 1L << 40));

    public static ByteSize parse(String text) {
        return new ByteSize(UNITS.parse(text));
    }
}
