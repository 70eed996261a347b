package io.sluice.testkit;

import io.sluice.storage.Lease;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.ObjectStore;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Optional;

/** Passes a local store's calls on, so that a test overrides only those that it records or holds up. */
public abstract class ForwardingStore implements ObjectStore {
    private final ObjectStore store;

    protected ForwardingStore(ObjectStore store) {
        this.store = store;
    }

    @Override
    public String id() {
        return store.id();
    }

    @Override
    public Optional<Path> localFolder() {
        return store.localFolder();
    }

    @Override
    public Listing list(String folder) throws IOException {
        return store.list(folder);
    }

    @Override
    public Optional<ObjectInfo> stat(String path) throws IOException {
        return store.stat(path);
    }

    @Override
    public SeekableByteChannel open(String path) throws IOException {
        return store.open(path);
    }

    @Override
    public Lease lease(String path) throws IOException {
        return store.lease(path);
    }

    @Override
    public Optional<String> pathOf(String absolute) {
        return store.pathOf(absolute);
    }
}
