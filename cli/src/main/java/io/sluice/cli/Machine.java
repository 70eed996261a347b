package io.sluice.cli;

import com.sun.management.OperatingSystemMXBean;
import io.sluice.storage.DiskCache;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The memory and disk that the process has, and the defaults that follow from them. An Azure Function cannot see its
 * plan's limits, so its command line states them in bytes.
 */
public final class Machine {
    public static final String MEMORY_PROPERTY = "sluice.memory";
    public static final String DISK_PROPERTY = "sluice.disk";

    private static final long MAX_DUCKDB_BYTES = 512L << 20;
    private static final long MAX_CACHE_BYTES = 20_000_000_000L;

    private Machine() {}

    /** In a container, its limit. */
    static long memoryBytes() {
        return stated(MEMORY_PROPERTY)
                .orElseGet(() ->
                        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize());
    }

    /** Where it is not stated, there is no telling. */
    static long diskBytes() {
        return stated(DISK_PROPERTY).orElse(Long.MAX_VALUE);
    }

    /** For tables and index builds. */
    static long duckDbBytes() {
        return Math.min(MAX_DUCKDB_BYTES, memoryBytes() / 6);
    }

    static long cacheBytes(Path folder) {
        return stated(DISK_PROPERTY)
                .map(Machine::cacheShare)
                .orElseGet(() -> DiskCache.affordable(folder, MAX_CACHE_BYTES));
    }

    /** For each database, so that a spill does not fill a small disk under other requests. */
    static OptionalLong spillBytes() {
        return stated(DISK_PROPERTY).map(disk -> OptionalLong.of(disk / 6)).orElse(OptionalLong.empty());
    }

    public static long sqlShare(long memoryBytes) {
        return memoryBytes / 4;
    }

    /** The rest of a scratch disk is for files being built, spills and unpacked native libraries. */
    public static long cacheShare(long diskBytes) {
        return diskBytes / 5 * 3;
    }

    private static Optional<Long> stated(String property) {
        return Optional.ofNullable(Long.getLong(property));
    }
}
