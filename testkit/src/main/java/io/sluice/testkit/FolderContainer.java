package io.sluice.testkit;

import io.sluice.model.batch.Page;
import io.sluice.model.query.Query;
import io.sluice.storage.LocalStore;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.ObjectStore;
import io.sluice.storage.StorePaths;
import io.sluice.storage.remote.Container;
import io.sluice.storage.remote.Container.Download;
import io.sluice.storage.remote.TransientFailure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A container over a local folder, which records its calls and misbehaves as told. Pages come unsorted. */
public final class FolderContainer implements Container {
    /** The kinds of call. */
    public enum Kind {
        LIST,
        STAT,
        READ,
        CREATE
    }

    /** One attempt. The key of a listing is its prefix. */
    public record Call(Kind kind, String key) {}

    /** Runs before each call, and may fail it. */
    public interface Hook {
        void before(Call call) throws IOException;
    }

    private final String id;
    private final ObjectStore folder;
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final ConcurrentHashMap<String, AtomicLong> bytes = new ConcurrentHashMap<>();
    private final Set<String> refused = ConcurrentHashMap.newKeySet();
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger mostAtOnce = new AtomicInteger();
    private final Random random = new Random(1);
    private volatile Hook hook = call -> {};
    private volatile Duration delay = Duration.ZERO;
    private volatile double failureRate;
    private volatile int maxReadBytes = Integer.MAX_VALUE;
    private volatile int pageSize = 1000;
    private volatile boolean emptyPages;
    private volatile boolean ignoresAfter;

    public FolderContainer(Path folder) {
        this("test://lake", folder);
    }

    /** Its objects have URLs below {@code id}, and are also found by their local paths, which fixtures record. */
    public FolderContainer(String id, Path folder) {
        this.id = id;
        this.folder = new LocalStore(folder);
    }

    public FolderContainer delay(Duration perCall) {
        delay = perCall;
        return this;
    }

    /** Fails this share of calls at random; 1 is an outage. Below that, half of the failing downloads are cut midway. */
    public FolderContainer failing(double share) {
        failureRate = share;
        return this;
    }

    /** Ends each download after so many bytes, without an error. */
    public FolderContainer shortReads(int maxBytes) {
        maxReadBytes = maxBytes;
        return this;
    }

    public FolderContainer pageSize(int entries) {
        pageSize = entries;
        return this;
    }

    /** Puts an empty page with a marker before every page. */
    public FolderContainer emptyPages() {
        emptyPages = true;
        return this;
    }

    public FolderContainer ignoringAfter() {
        ignoresAfter = true;
        return this;
    }

    /** Refuses every call for a key that starts so, though the key is still listed from above. */
    public FolderContainer refusing(String prefix) {
        refused.add(prefix);
        return this;
    }

    public FolderContainer before(Hook action) {
        hook = action;
        return this;
    }

    /** The calls since the last {@link #reset}. */
    public List<Call> calls() {
        return List.copyOf(calls);
    }

    /** The keys of the calls of one kind. */
    public List<String> calls(Kind kind) {
        return calls.stream().filter(call -> call.kind() == kind).map(Call::key).toList();
    }

    public long bytesRead() {
        return bytesRead(key -> true);
    }

    public long bytesRead(Predicate<String> keys) {
        return bytes.entrySet().stream()
                .filter(entry -> keys.test(entry.getKey()))
                .mapToLong(entry -> entry.getValue().get())
                .sum();
    }

    /** The most calls that sat out their {@link #delay} together. */
    public int mostAtOnce() {
        return mostAtOnce.get();
    }

    /** Forgets what was counted. */
    public void reset() {
        calls.clear();
        bytes.clear();
        mostAtOnce.set(0);
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Page list(Query query, @Nullable String marker) throws IOException {
        begin(Kind.LIST, query.prefix(), failureRate);
        String from = marker == null ? "" : marker.substring(1);
        if (emptyPages && (marker == null || marker.startsWith("?"))) {
            return new Page(List.of(), List.of(), "!" + from);
        }
        NavigableMap<String, Optional<ObjectInfo>> entries = entries(query).tailMap(from, false);
        List<String> keys =
                new ArrayList<>(entries.keySet().stream().limit(pageSize).toList());
        String next = keys.size() < entries.size() ? "?" + keys.getLast() : null;
        Collections.reverse(keys);
        return new Page(
                keys.stream()
                        .flatMap(key -> entries.getOrDefault(key, Optional.empty()).stream())
                        .toList(),
                keys.stream()
                        .filter(key -> key.endsWith("/"))
                        .map(key -> key.substring(0, key.length() - 1))
                        .toList(),
                next);
    }

    @Override
    public Optional<ObjectInfo> stat(String key) throws IOException {
        begin(Kind.STAT, key, failureRate);
        return folder.stat(key);
    }

    @Override
    public Download read(String key, long offset, long length) throws IOException {
        double rate = failureRate;
        begin(Kind.READ, key, rate < 1 ? rate / 2 : 1);
        ObjectInfo object = folder.stat(key).orElseThrow(() -> new NoSuchFileException(key));
        byte[] content = folder.read(key, offset, (int) Math.min(length, maxReadBytes));
        boolean cut = random.nextDouble() < rate / 2;
        int sent = cut ? content.length / 2 : content.length;
        bytes.computeIfAbsent(key, _ -> new AtomicLong()).addAndGet(sent);
        InputStream stream = new ByteArrayInputStream(content, 0, sent);
        return new Download(object, cut ? new SequenceInputStream(stream, new Cut()) : stream);
    }

    @Override
    public boolean create(String key, byte[] content) throws IOException {
        begin(Kind.CREATE, key, failureRate);
        return folder.create(key, content);
    }

    @Override
    public Upload upload(String key, long size) throws IOException {
        begin(Kind.CREATE, key, failureRate);
        byte[] content = new byte[Math.toIntExact(size)];
        return new Upload() {
            @Override
            public void add(int number, long offset, byte[] part) throws IOException {
                begin(Kind.CREATE, key, failureRate);
                System.arraycopy(part, 0, content, (int) offset, part.length);
            }

            @Override
            public void finish() throws IOException {
                begin(Kind.CREATE, key, failureRate);
                String draft = "." + UUID.randomUUID();
                Path root = folder.localFolder().orElseThrow();
                Files.createDirectories(root.resolve(StorePaths.parent(key)));
                Files.move(
                        Files.write(root.resolve(draft), content), root.resolve(key), StandardCopyOption.ATOMIC_MOVE);
            }

            @Override
            public void abort() {}
        };
    }

    @Override
    public Optional<String> keyOf(String url) {
        return url.startsWith(id + "/") ? Optional.of(url.substring(id.length() + 1)) : folder.pathOf(url);
    }

    /** By key; that of a folder ends with a slash. */
    private NavigableMap<String, Optional<ObjectInfo>> entries(Query query) throws IOException {
        String parent = StorePaths.parent(query.prefix());
        ObjectStore.Listing listing = query.recursive()
                ? new ObjectStore.Listing(folder.listRecursively(parent), List.of())
                : folder.list(parent);
        NavigableMap<String, Optional<ObjectInfo>> entries = new TreeMap<>();
        listing.files().forEach(file -> entries.put(file.path(), Optional.of(file)));
        listing.folders().forEach(key -> entries.put(key + "/", Optional.empty()));
        entries.keySet().removeIf(key -> !key.startsWith(query.prefix()));
        return ignoresAfter || query.after() == null ? entries : new TreeMap<>(entries.tailMap(query.after(), false));
    }

    private void begin(Kind kind, String key, double rate) throws IOException {
        Call call = new Call(kind, key);
        calls.add(call);
        mostAtOnce.accumulateAndGet(running.incrementAndGet(), Math::max);
        LockSupport.parkNanos(delay.toNanos());
        running.decrementAndGet();
        hook.before(call);
        if (random.nextDouble() < rate) {
            throw new TransientFailure("503 Server Busy", Duration.ZERO);
        }
        if (refused.stream().anyMatch(key::startsWith)) {
            throw new AccessDeniedException(key, null, "the test identity lacks the role of a reader");
        }
    }

    private static final class Cut extends InputStream {
        @Override
        public int read() throws IOException {
            throw new IOException("Connection reset");
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return read();
        }
    }
}
