package io.sluice.server;

import io.sluice.storage.Lease;
import io.sluice.storage.ObjectStore;
import io.sluice.storage.remote.RemoteFile;
import io.sluice.testkit.ForwardingStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Storage that can be made to hang, which makes a request as slow as a test needs. */
final class GatedStore extends ForwardingStore {
    final Gate listings = new Gate();
    final Gate scans = new Gate();
    private final ObjectStore store;

    GatedStore(ObjectStore store) {
        super(store);
        this.store = store;
    }

    static final class Gate {
        private volatile CountDownLatch opened = new CountDownLatch(0);
        private volatile CountDownLatch reached = new CountDownLatch(0);

        void shut() {
            reached = new CountDownLatch(1);
            opened = new CountDownLatch(1);
        }

        void open() {
            opened.countDown();
        }

        void awaitVisitor() throws InterruptedException {
            if (!reached.await(30, TimeUnit.SECONDS)) {
                throw new AssertionError("nothing came to the gate");
            }
        }

        private void pass() throws InterruptedIOException {
            reached.countDown();
            try {
                opened.await();
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }
    }

    @Override
    public Listing list(String folder) throws IOException {
        listings.pass();
        return super.list(folder);
    }

    @Override
    public Lease lease(String path) throws IOException {
        scans.pass();
        return super.lease(path);
    }

    @Override
    public Optional<RemoteFile> remote(String path, long size) {
        return store.remote(path, size);
    }
}
