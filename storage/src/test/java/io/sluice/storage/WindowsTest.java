package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.sluice.model.Fingerprint;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** On a file system in memory with Windows' paths, and without POSIX attributes. */
class WindowsTest {
    @AutoClose
    private final FileSystem windows = Jimfs.newFileSystem(Configuration.windows().toBuilder()
            .setAttributeViews("basic", "owner")
            .build());

    @Test
    void aLakeIsListedWithSlashes() throws IOException {
        Path folder = Files.createDirectories(windows.getPath("C:\\lake\\a"));
        Files.writeString(folder.resolve("one.csv"), "one");
        Files.writeString(windows.getPath("C:\\other.csv"), "other");
        LocalStore store = new LocalStore(folder.getParent());

        assertThat(store.list("a").files()).extracting(ObjectInfo::path).containsExactly("a/one.csv");
        assertThat(store.pathOf("file:///C:/lake/a/one.csv")).contains("a/one.csv");
        assertThat(store.stat("..\\other.csv")).isEmpty();
        assertThat(store.stat("C:\\other.csv")).isEmpty();
    }

    @Test
    void theCacheKeepsAnEntry() throws IOException {
        Fingerprint key = Fingerprint.of("key");
        try (DiskCache cache = DiskCache.open(windows.getPath("C:\\cache"), 1000)) {
            cache.create(key, file -> Files.writeString(file, "kept"));
            assertThat(Files.readString(cache.find(key).orElseThrow().path())).isEqualTo("kept");
            assertThat(cache.usedBytes()).isEqualTo(4);
        }
    }
}
