package io.sluice.lake.text;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.storage.CacheEntry;
import io.sluice.storage.DiskCache;
import io.sluice.storage.Lease;
import io.sluice.storage.StorageFailures;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The first pass over each file, made once: kept in memory, and on disk for the next process. */
final class FileProfiles {
    private static final Logger LOG = LoggerFactory.getLogger(FileProfiles.class);
    private static final long MAX_FIELDS_IN_MEMORY = 50_000;
    private static final long MAX_REFUSALS = 1_000;

    private final DiskCache disk;
    private final Cache<Fingerprint, FileProfile> profiles = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MAX_FIELDS_IN_MEMORY)
            .weigher((Fingerprint key, FileProfile profile) -> 1 + FileProfile.fields(profile.columns()))
            .build();
    /** Spares a large file with a fault near its end from being read again at every request. */
    private final Cache<Fingerprint, SluiceException> refusals =
            Caffeine.newBuilder().maximumSize(MAX_REFUSALS).build();

    FileProfiles(DiskCache disk) {
        this.disk = disk;
    }

    FileProfile of(TextFile file) {
        Fingerprint key = file.identity();
        SluiceException refusal = refusals.getIfPresent(key);
        if (refusal != null) {
            throw refusal;
        }
        try {
            return profiles.get(key, _ -> load(file, key));
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.TABLE_UNREADABLE) {
                refusals.put(key, e);
            }
            throw e;
        }
    }

    boolean has(TextFile file) {
        return profiles.getIfPresent(file.identity()) != null
                || disk.find(file.identity()).isPresent();
    }

    private FileProfile load(TextFile file, Fingerprint key) {
        try {
            Optional<Lease> stored = disk.find(key).flatMap(CacheEntry::lease);
            if (stored.isPresent()) {
                try (Lease lease = stored.get()) {
                    return FileProfile.read(lease.path());
                }
            }
            FileProfile profile = file.read(FileProfile::of);
            store(key, profile);
            return profile;
        } catch (IOException e) {
            throw StorageFailures.explain(e)
                    .orElseGet(() -> new SluiceException(
                            ErrorCode.STORAGE_UNAVAILABLE,
                            "Cannot read " + file.info().path()
                                    + " from storage. Check its permissions, and try again.",
                            e));
        }
    }

    private void store(Fingerprint key, FileProfile profile) {
        try {
            disk.create(key, profile::write);
        } catch (IOException e) {
            LOG.warn("Could not cache the column types of a text file", e);
        }
    }
}
