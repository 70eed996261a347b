package io.sluice.storage;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Operations on whole folders. */
public final class Folders {
    private static final Logger LOG = LoggerFactory.getLogger(Folders.class);
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    private Folders() {}

    /**
     * Makes a folder and its missing parents, for this user alone. On Windows they take their parent's rights, which in
     * a user's profile come to the same.
     */
    public static void createPrivate(Path folder) throws IOException {
        if (isPosix(folder)) {
            Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
        } else {
            Files.createDirectories(folder);
        }
    }

    /** Gives a folder that exists the rights of {@link #createPrivate}. */
    static void makePrivate(Path folder) throws IOException {
        if (isPosix(folder)) {
            Files.setPosixFilePermissions(folder, PRIVATE);
        }
    }

    /** Like {@link #delete}, for temporary files whose staying is no reason to fail. */
    public static void discard(Path path) {
        try {
            delete(path);
        } catch (IOException e) {
            LOG.debug("Cannot delete {}", path, e);
        }
    }

    /** Deletes a file, or a folder with all that it holds, if it exists. Links are deleted, not followed. */
    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                for (Path child : children) {
                    delete(child);
                }
            }
        }
        Files.deleteIfExists(path);
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
