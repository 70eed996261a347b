package io.sluice.lake.parquet;

import io.sluice.model.Cancellation;
import io.sluice.model.Fingerprint;
import io.sluice.storage.CacheEntry;
import io.sluice.storage.DiskCache;
import io.sluice.storage.Lease;
import io.sluice.storage.remote.RemoteFile;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The cache entry that ends with a remote file's footer. That of a small file is the whole file; that of any other
 * starts with the size and version that the footer was read from, which all its chunks must then be of.
 *
 * @param identity the file's, as in {@link io.sluice.lake.DataFile}
 */
record RemoteFooter(String path, Fingerprint identity, RemoteFile file) {
    /** Up to this size, a second call costs more than the bytes that it would save. */
    private static final int MAX_WHOLE_BYTES = 128 << 10;

    private static final int MIN_GUESS_BYTES = 4 << 10;
    private static final int MAX_GUESS_BYTES = 1 << 20;
    private static final int GUESS_DIVISOR = 256;

    boolean isWholeFile() {
        return file.size() <= MAX_WHOLE_BYTES;
    }

    Lease lease(Cancellation cancellation) throws IOException {
        if (isWholeFile()) {
            return file.lease(key(), cancellation);
        }
        return file.cache().lease(key(), cancellation, present -> {
            if (present.isPresent()) {
                return Optional.empty();
            }
            byte[] entry = download(cancellation);
            return Optional.of(new DiskCache.Draft(entry.length, target -> Files.write(target, entry)));
        });
    }

    /** The version that a leased entry, which is not a whole file, describes. */
    RemoteFile source(Path entry) throws IOException {
        try (DataInputStream in = new DataInputStream(Files.newInputStream(entry))) {
            return file.at(in.readUTF(), in.readLong());
        }
    }

    boolean isCached() {
        return file.cache().find(key()).isPresent();
    }

    /** Lets the next reader see a file that was repaired or replaced. */
    void forget() {
        file.cache().find(key()).ifPresent(CacheEntry::delete);
    }

    private Fingerprint key() {
        return Fingerprint.of(isWholeFile() ? "remote file" : "remote footer", identity.toString());
    }

    private byte[] download(Cancellation cancellation) throws IOException {
        int guess = Math.clamp(file.size() / GUESS_DIVISOR, MIN_GUESS_BYTES, MAX_GUESS_BYTES);
        RemoteFile.Fetched tail = file.read(file.size() - guess, guess, cancellation);
        RemoteFile source = tail.source();
        if (source.size() != file.size()) {
            tail = source.read(Math.max(0, source.size() - guess), guess, cancellation);
        }
        byte[] have = tail.bytes();
        int wanted = FooterBytes.length(path, have, source.size()) + FooterBytes.TAIL_BYTES;
        ByteArrayOutputStream entry = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(entry);
        out.writeUTF(source.version().orElseThrow());
        out.writeLong(source.size());
        if (wanted > have.length) {
            out.write(source.read(source.size() - wanted, wanted - have.length, cancellation)
                    .bytes());
        }
        out.write(have, Math.max(0, have.length - wanted), Math.min(wanted, have.length));
        return entry.toByteArray();
    }
}
