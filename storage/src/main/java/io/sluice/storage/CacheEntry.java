package io.sluice.storage;

import java.nio.file.Path;
import java.util.Optional;

/** One immutable file in the {@link DiskCache}. */
public interface CacheEntry {
    /** Where the file is. Only a lease keeps it there, though a memory mapping outlives it. */
    Path path();

    long size();

    /** Pins the file against eviction by any process. Empty once the entry is evicted. */
    Optional<Lease> lease();

    /** Records a use. Makes no system call, takes no lock and allocates nothing. */
    void touch();

    /** Reads the whole file, and says whether it still holds what was written. */
    boolean verify();

    /** Runs the action once, with no lock held, when the entry leaves the cache; at once if it has left already. */
    void onEvicted(Runnable action);

    /** Takes the entry out of the cache. Its file stays until the last lease is closed. */
    void delete();
}
