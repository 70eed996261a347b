package io.sluice.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Fingerprint;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
    private static final Fingerprint A = Fingerprint.of("a");
    private static final Fingerprint B = Fingerprint.of("b");
    private static final Fingerprint C = Fingerprint.of("c");
    private static final CacheWriter HUNDRED_BYTES = file -> Files.write(file, new byte[100]);

    @TempDir
    Path folder;

    @Test
    void entriesSurviveARestartUnlessDamaged() throws IOException {
        Path damaged;
        try (DiskCache cache = DiskCache.open(folder, 1000)) {
            cache.create(A, file -> Files.writeString(file, "first"));
            cache.create(A, file -> Files.writeString(file, "kept"));
            damaged = cache.create(B, file -> Files.writeString(file, "good")).path();
        }
        Files.writeString(damaged, "gooe");

        try (DiskCache cache = DiskCache.open(folder, 1000)) {
            assertThat(cache.find(A).orElseThrow().path()).hasContent("kept");
            assertThat(cache.find(B)).isEmpty();
            assertThat(damaged).doesNotExist();
        }
    }

    @Test
    void aBudgetIsCutToWhatTheDiskHasRoomFor() throws IOException {
        Path unmade = folder.resolve("not/made/yet");
        long disk = Files.getFileStore(folder).getTotalSpace();

        assertThat(DiskCache.affordable(unmade, 1000)).isEqualTo(1000);
        assertThat(DiskCache.affordable(unmade, 2 * disk)).isPositive().isLessThan(disk);
    }

    @Test
    void evictsTheLeastUsedAndSaysSo() throws IOException {
        try (DiskCache cache = DiskCache.open(folder, 250)) {
            CacheEntry popular = cache.create(A, HUNDRED_BYTES);
            IntStream.range(0, 20).forEach(i -> popular.touch());
            CacheEntry idle = cache.create(B, HUNDRED_BYTES);
            AtomicInteger notices = new AtomicInteger();
            idle.onEvicted(notices::incrementAndGet);

            cache.create(C, HUNDRED_BYTES);

            assertThat(notices).hasValue(1);
            assertThat(idle.lease()).isEmpty();
            assertThat(popular.path()).exists();
            assertThat(bytesOnDisk()).isEqualTo(200);

            for (int i = 0; i < 20; i++) {
                cache.create(Fingerprint.of("later" + i), HUNDRED_BYTES);
            }
            assertThat(cache.find(A)).as("past popularity wears off").isEmpty();
        }
    }

    @Test
    void aLeaseOutlastsEvictionAndDeletion() throws IOException {
        try (DiskCache cache = DiskCache.open(folder, 150)) {
            Lease lease = cache.lease(A, HUNDRED_BYTES);
            assertThatThrownBy(() -> cache.create(B, HUNDRED_BYTES))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("cache.size");
            cache.find(A).orElseThrow().delete();
            assertThat(cache.find(A)).isEmpty();
            assertThat(lease.path()).exists();

            lease.close();
            assertThat(bytesOnDisk()).isZero();
        }
    }

    @Test
    void aFailedEntryLeavesNothingAndEvictsNothing() throws IOException {
        try (DiskCache cache = DiskCache.open(folder, 150)) {
            cache.create(A, HUNDRED_BYTES);
            assertThatThrownBy(() -> cache.create(B, file -> Files.write(file, new byte[151])))
                    .isInstanceOf(IOException.class);
            assertThatThrownBy(() -> cache.getOrCreate(B, file -> {
                        HUNDRED_BYTES.write(file);
                        throw new IOException("No space left on device");
                    }))
                    .isInstanceOf(CacheException.class)
                    .hasMessageContainingAll("No space", "cache.size");

            assertThat(cache.find(A)).isPresent();
            assertThat(bytesOnDisk()).isEqualTo(100);
        }
    }

    @Test
    void equalConcurrentCallsBuildOnce() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (DiskCache cache = DiskCache.open(folder, 1000)) {
            AtomicInteger builds = new AtomicInteger();
            Callable<CacheEntry> call = () -> cache.getOrCreate(A, file -> {
                builds.incrementAndGet();
                HUNDRED_BYTES.write(file);
            });
            for (var result : threads.invokeAll(Collections.nCopies(32, call))) {
                assertThat(result.get().size()).isEqualTo(100);
            }
            assertThat(builds).hasValue(1);
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void keepsToItsOwnPrivateFolder() throws IOException {
        Path foreign = Files.writeString(folder.resolve("notes.txt"), "x".repeat(500));
        try (DiskCache cache = DiskCache.open(folder, 100)) {
            cache.create(A, HUNDRED_BYTES);
            cache.create(B, HUNDRED_BYTES);
        }
        assertThat(foreign).exists();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(DiskCache.SUBFOLDER))))
                .isEqualTo("rwx------");
    }

    @Test
    void recoversWhenItsFolderBecomesUsableOrIsWiped() throws IOException {
        Path obstacle = Files.createFile(folder.resolve("obstacle"));
        try (DiskCache cache = DiskCache.open(obstacle.resolve("cache"), 150)) {
            assertThat(cache.find(A)).isEmpty();
            assertThatThrownBy(() -> cache.create(A, HUNDRED_BYTES))
                    .isInstanceOf(IOException.class)
                    .hasMessageNotContaining(folder.toString());

            Files.delete(obstacle);
            assertThat(cache.getOrCreate(A, HUNDRED_BYTES).path()).exists();
            Folders.delete(obstacle);
            assertThat(cache.getOrCreate(A, HUNDRED_BYTES).path()).exists();
        }
    }

    @Test
    void sharesItsFolderWithAnotherProcessAndCleansUpAfterIt() throws Exception {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        try (DiskCache cache = DiskCache.open(folder, 150)) {
            assertThat(cache.find(A)).isEmpty();
            Process other = new ProcessBuilder(
                            java.toString(),
                            "-cp",
                            System.getProperty("java.class.path"),
                            OtherProcess.class.getName(),
                            folder.toString())
                    .start();
            Path othersScratch;
            try (BufferedReader output = other.inputReader(UTF_8)) {
                othersScratch = Path.of(output.readLine());
                assertThat(cache.find(A)).isPresent();
                assertThatThrownBy(() -> cache.create(B, HUNDRED_BYTES)).hasMessageContaining("no room");
            } finally {
                other.destroyForcibly().waitFor();
            }

            cache.create(B, HUNDRED_BYTES);
            assertThat(cache.find(A)).isEmpty();
            assertThat(othersScratch).exists();
            DiskCache.open(folder, 150).close();
            assertThat(othersScratch).doesNotExist();
            assertThat(cache.scratchFolder()).exists();
        }
    }

    /** Holds a lease until it is killed. */
    static final class OtherProcess {
        public static void main(String[] arguments) throws IOException {
            try (DiskCache cache = DiskCache.open(Path.of(arguments[0]), 150);
                    Lease _ = cache.lease(A, HUNDRED_BYTES)) {
                System.out.println(cache.scratchFolder());
                System.in.readAllBytes();
            }
        }

        private OtherProcess() {}
    }

    private long bytesOnDisk() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
