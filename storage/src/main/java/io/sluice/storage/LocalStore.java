package io.sluice.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A folder on local disk. Symbolic links are followed while they stay inside it; one that leaves it, dangles or loops
 * is treated as absent, and so is anything that is neither a regular file nor a folder.
 */
public final class LocalStore implements ObjectStore {
    private static final String ATTRIBUTES = "isDirectory,isRegularFile,isSymbolicLink,size,lastModifiedTime";
    private static final String UNIX_ATTRIBUTES = "unix:" + ATTRIBUTES + ",ctime,ino";
    private static final String WINDOWS_ATTRIBUTES = ATTRIBUTES + ",creationTime";

    private final Path givenRoot;
    private final Path root;
    private final List<Path> hidden;

    public LocalStore(Path root) {
        this(root, List.of());
    }

    /** A store in which the {@code hidden} files and folders do not exist, under any name that links give them. */
    public LocalStore(Path root, Collection<Path> hidden) {
        this.givenRoot = root.toAbsolutePath().normalize();
        this.root = canonical(root);
        this.hidden = hidden.stream().map(LocalStore::canonical).toList();
    }

    @Override
    public String id() {
        return "file:" + root;
    }

    @Override
    public Optional<Path> localFolder() {
        return Optional.of(root);
    }

    @Override
    public Listing list(String folder) throws IOException {
        List<ObjectInfo> files = new ArrayList<>();
        List<String> folders = new ArrayList<>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(locate(folder))) {
            for (Path child : children) {
                String path = (folder.isEmpty() ? "" : folder + "/") + child.getFileName();
                try {
                    Attributes attributes = Attributes.of(visible(child));
                    if (attributes.is("isSymbolicLink")) {
                        Path target = Files.exists(child) ? visible(child.toRealPath()) : null;
                        if (target == null || leadsBack(folder, target)) {
                            continue;
                        }
                        attributes = Attributes.of(target);
                    }
                    if (attributes.is("isDirectory")) {
                        folders.add(path);
                    } else if (attributes.is("isRegularFile")) {
                        files.add(attributes.describe(path));
                    }
                } catch (IOException e) {
                    requireAbsent(path, e);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw relative(folder, requireNonNull(e.getCause()));
        } catch (IOException e) {
            requireAbsent(folder, e);
        }
        files.sort(Comparator.comparing(ObjectInfo::path));
        folders.sort(Comparator.naturalOrder());
        return new Listing(List.copyOf(files), List.copyOf(folders));
    }

    @Override
    public Optional<ObjectInfo> stat(String path) throws IOException {
        try {
            Attributes attributes = Attributes.of(locate(path));
            return attributes.is("isRegularFile") ? Optional.of(attributes.describe(path)) : Optional.empty();
        } catch (IOException e) {
            requireAbsent(path, e);
            return Optional.empty();
        }
    }

    @Override
    public SeekableByteChannel open(String path) throws IOException {
        Path file = locateFile(path);
        try {
            return Files.newByteChannel(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException e) {
            throw relative(path, e);
        }
    }

    @Override
    public Lease lease(String path) throws IOException {
        return new InPlace(locateFile(path));
    }

    @Override
    public boolean create(String path, byte[] content) throws IOException {
        try {
            Path file = createFolder(StorePaths.parent(path)).resolve(lastName(path));
            Path temporary = visible(file).resolveSibling("." + UUID.randomUUID() + ".tmp");
            try {
                Files.write(temporary, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
                // Unlike a rename, a link never replaces a file.
                Files.createLink(file, temporary);
                return true;
            } catch (FileAlreadyExistsException e) {
                return false;
            } finally {
                Files.deleteIfExists(temporary);
            }
        } catch (IOException e) {
            throw relative(path, e);
        }
    }

    @Override
    public Optional<String> pathOf(String absolute) {
        try {
            String separator = root.getFileSystem().getSeparator();
            String local = absolute.replaceFirst("^file:(//localhost(?=/))?", "");
            // A URL has a slash before a Windows drive.
            Path path = root.getFileSystem()
                    .getPath(separator.equals("/") ? local : local.replaceFirst("^/+(?=[A-Za-z]:)", ""))
                    .normalize();
            return Stream.of(root, givenRoot)
                    .filter(path::startsWith)
                    .findFirst()
                    .map(base -> base.relativize(path).toString().replace(separator, "/"));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    private Path createFolder(String folder) throws IOException {
        if (!folder.isEmpty()) {
            Path parent = createFolder(StorePaths.parent(folder));
            Files.createDirectories(visible(parent.resolve(lastName(folder))));
        }
        return locate(folder);
    }

    private static String lastName(String path) throws NoSuchFileException {
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (path.startsWith("/") || name.isEmpty() || name.equals(".") || name.equals("..")) {
            throw new NoSuchFileException(path);
        }
        return name;
    }

    private Path locateFile(String path) throws IOException {
        try {
            Path file = locate(path);
            if (!Attributes.of(file).is("isRegularFile")) {
                throw new NoSuchFileException(path);
            }
            return file;
        } catch (IOException e) {
            throw relative(path, e);
        }
    }

    /** The real path, free of links, of something that exists and may be seen. */
    private Path locate(String path) throws IOException {
        try {
            if (path.startsWith("/") || ("/" + path + "/").contains("/../")) {
                throw new NoSuchFileException(path);
            }
            return visible(root.resolve(path).toRealPath());
        } catch (InvalidPathException e) {
            throw new NoSuchFileException(path);
        }
    }

    private Path visible(Path real) throws NoSuchFileException {
        if (!real.startsWith(root) || hidden.stream().anyMatch(real::startsWith)) {
            throw new NoSuchFileException(real.toString());
        }
        return real;
    }

    /** Whether the target holds a folder on the way to this one, so that a walk through it would never end. */
    private boolean leadsBack(String folder, Path target) throws IOException {
        for (Path step = root.resolve(folder); step != null && step.startsWith(root); step = step.getParent()) {
            if (step.toRealPath().startsWith(target)) {
                return true;
            }
        }
        return false;
    }

    private static void requireAbsent(String path, IOException failure) throws IOException {
        IOException relative = relative(path, failure);
        if (!(relative instanceof NoSuchFileException)) {
            throw relative;
        }
    }

    /** The same failure, without the absolute path. */
    private static IOException relative(String path, IOException failure) {
        if (failure instanceof AccessDeniedException) {
            return new AccessDeniedException(path, null, "permission denied");
        }
        if (!(failure instanceof FileSystemException system)) {
            return new FileSystemException(path, null, "cannot be read");
        }
        // The JDK has no exception types for ENOTDIR, ELOOP and ENAMETOOLONG. Other faults must not pass for absence,
        // or a failing disk would read as a table with fewer files.
        String reason = system.getReason();
        boolean absent = reason == null
                || Stream.of("Not a directory", "symbolic link", "name too long")
                        .anyMatch(reason::contains);
        return absent ? new NoSuchFileException(path) : new FileSystemException(path, null, reason);
    }

    /** Resolves the links in as much of the path as exists. */
    private static Path canonical(Path path) {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (IOException e) {
            Path parent = absolute.getParent();
            return parent == null
                    ? absolute
                    : canonical(parent).resolve(absolute.getFileName()).normalize();
        }
    }

    /** What one {@code lstat} tells. */
    private record Attributes(Map<String, Object> values) {
        static Attributes of(Path path) throws IOException {
            boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
            return new Attributes(
                    Files.readAttributes(path, unix ? UNIX_ATTRIBUTES : WINDOWS_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS));
        }

        boolean is(String kind) {
            return (Boolean) get(kind);
        }

        ObjectInfo describe(String path) {
            long size = (Long) get("size");
            FileTime modified = (FileTime) get("lastModifiedTime");
            // The change time and the inode give away a rewrite that kept the size and restored the modification time.
            // Windows tells neither.
            long changed =
                    ((FileTime) get(values.containsKey("ctime") ? "ctime" : "creationTime")).to(TimeUnit.NANOSECONDS);
            String version = size + "-" + modified.to(TimeUnit.NANOSECONDS) + "-" + changed + "-"
                    + values.getOrDefault("ino", 0);
            return new ObjectInfo(path, size, modified.toInstant(), version);
        }

        private Object get(String name) {
            return requireNonNull(values.get(name));
        }
    }

    private record InPlace(Path path) implements Lease {
        @Override
        public void close() {}
    }
}
