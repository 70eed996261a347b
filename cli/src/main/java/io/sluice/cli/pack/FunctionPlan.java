package io.sluice.cli.pack;

import io.sluice.cli.Machine;
import io.sluice.cli.config.ByteSize;
import io.sluice.cli.config.Config;
import io.sluice.cli.config.ConfigException;
import io.sluice.cli.config.ConfigFile;
import io.sluice.cli.config.Fault;
import io.sluice.cli.config.Places;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What Sluice may take of one instance of an Azure Function.
 *
 * @param memoryBytes the instance's memory, less what the Functions host needs
 * @param diskBytes its scratch disk
 */
public record FunctionPlan(long memoryBytes, long diskBytes) {
    private static final long HOST_BYTES = 256L << 20;
    private static final long MIN_INSTANCE_BYTES = 1_500_000_000;
    private static final long MIN_DISK_BYTES = 250_000_000;

    /** Throws an {@link IllegalArgumentException} if Sluice does not fit. */
    public static FunctionPlan ofInstance(ByteSize memory, ByteSize disk) {
        if (memory.bytes() < MIN_INSTANCE_BYTES) {
            throw new IllegalArgumentException("--memory must be at least 1.5GB: choose a larger instance");
        }
        if (disk.bytes() < MIN_DISK_BYTES) {
            throw new IllegalArgumentException("--disk must be at least 250MB");
        }
        return new FunctionPlan(memory.bytes() - HOST_BYTES, disk.bytes());
    }

    /** The JVM's own share of the memory follows what it sees, which may be the whole machine. */
    List<String> jvmOptions() {
        return List.of(
                "-Xmx" + ((memoryBytes / 3) >> 20) + "m",
                "-D" + Machine.MEMORY_PROPERTY + "=" + memoryBytes,
                "-D" + Machine.DISK_PROPERTY + "=" + diskBytes);
    }

    /** Refuses a configuration that no Function may run, or that does not fit this one. */
    public void require(ConfigFile configFile) {
        Places places = configFile.places();
        Config config = configFile.config();
        List<Fault> faults = new ArrayList<>();
        if (!places.has(List.of("auth"))) {
            faults.addAll(configFile
                    .refusal(
                            List.of("auth"),
                            "a Function needs `auth`; write `auth: none` if its function keys are to be enough")
                    .faults());
        }
        if (!places.has(List.of("cursor_secret"))) {
            faults.addAll(configFile
                    .refusal(
                            List.of("cursor_secret"),
                            "a Function needs `cursor_secret`, so that each instance can go on from another's page;"
                                    + " add `cursor_secret: ${env:CURSOR_SECRET}`")
                    .faults());
        }
        if (places.has(List.of("tls"))) {
            faults.add(places.blame(List.of("tls"), "Azure ends TLS before a Function; remove this key"));
        }
        excess(config.cacheSize(), Machine.cacheShare(diskBytes), "--disk")
                .ifPresent(cause -> faults.add(places.blame(List.of("cache", "size"), cause)));
        excess(config.limits().flatMap(Config.Limits::sqlMemory), Machine.sqlShare(memoryBytes), "--memory")
                .ifPresent(cause -> faults.add(places.blame(List.of("limits", "sql_memory"), cause)));
        if (!faults.isEmpty()) {
            throw new ConfigException(faults);
        }
    }

    private static Optional<String> excess(Optional<ByteSize> size, long mostBytes, String option) {
        return size.filter(given -> given.bytes() > mostBytes)
                .map(_ -> "the Function has room for " + mostBytes / 1_000_000
                        + "MB; remove this key, or package it with a larger " + option);
    }
}
