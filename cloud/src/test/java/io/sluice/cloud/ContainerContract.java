package io.sluice.cloud;

import static io.sluice.cloud.Fixtures.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.remote.Container;
import io.sluice.storage.remote.Container.Download;
import io.sluice.storage.remote.Container.Page;
import io.sluice.storage.remote.Container.Query;
import io.sluice.storage.remote.Uploads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link Container} promises. Each test keeps to a prefix of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ContainerContract {
    static final byte[] DIGITS = "0123456789".getBytes(UTF_8);

    @AutoClose("shutdownNow")
    final ExecutorService threads = Executors.newCachedThreadPool();

    abstract Container container();

    /** The same store, with smaller pages if there is a way to ask for them. */
    Container lister() {
        return container();
    }

    /** Enough objects for a listing to take more than one page. */
    abstract int moreThanAPage();

    @Test
    void readsRanges() throws IOException {
        put("ranges/a");
        assertThat(read(container(), "ranges/a", 0, 10)).isEqualTo(DIGITS);
        assertThat(read(container(), "ranges/a", 3, 4)).asString().isEqualTo("3456");
        assertThat(read(container(), "ranges/a", 9, 1)).asString().isEqualTo("9");
        assertThat(read(container(), "ranges/a", 7, 100)).asString().isEqualTo("789");
        assertThat(read(container(), "ranges/a", 7, Long.MAX_VALUE)).asString().isEqualTo("789");
        assertThat(read(container(), "ranges/a", 3, 0)).isEmpty();
        assertThat(read(container(), "ranges/a", 10, 5)).isEmpty();
        assertThat(read(container(), "ranges/a", 50, 5)).isEmpty();
    }

    @Test
    void describesAnObjectAlikeInEveryCall() throws IOException {
        put("alike/a");
        ObjectInfo object = container().stat("alike/a").orElseThrow();
        assertThat(object.path()).isEqualTo("alike/a");
        assertThat(object.size()).isEqualTo(10);
        assertThat(object.version()).isNotBlank();
        assertThat(list("alike/", false, null).files()).containsExactly(object);
        for (long offset : new long[] {2, 10}) {
            Download download = container().read("alike/a", offset, 3);
            download.bytes().close();
            assertThat(download.object()).isEqualTo(object);
        }
    }

    @Test
    void anUploadReplacesAnObjectWholeOrNotAtAll(@TempDir Path folder) throws IOException {
        byte[] content = new byte[(8 << 20) + 1000];
        new Random(1).nextBytes(content);
        Path file = Files.write(folder.resolve("file"), content);
        put("upload/a b");
        for (String key : List.of("upload/a b", "upload/new")) {
            Cancellation midway = new Cancellation();
            SluiceException stop = new SluiceException(ErrorCode.CANCELLED, "Stopped.");
            assertThatThrownBy(() -> Uploads.replace(container(), key, file, _ -> midway.cancel(stop), midway))
                    .isSameAs(stop);
        }
        assertThat(keys("upload/", true)).containsExactly("upload/a b");
        assertThat(read(container(), "upload/a b", 0, 100)).isEqualTo(DIGITS);

        Uploads.replace(container(), "upload/a b", file, _ -> {}, new Cancellation());
        assertThat(Arrays.mismatch(read(container(), "upload/a b", 0, Long.MAX_VALUE), content))
                .isEqualTo(-1);
    }

    @Test
    void anEmptyObjectIsAnObject() throws IOException {
        assertThat(container().create("empty/a", new byte[0])).isTrue();
        assertThat(container().stat("empty/a").map(ObjectInfo::size)).contains(0L);
        assertThat(read(container(), "empty/a", 0, 100)).isEmpty();
        assertThat(keys("empty/", true)).containsExactly("empty/a");
    }

    @Test
    void whatIsMissingIsMissing() throws IOException {
        put("missing/folder/a");
        assertThat(container().stat("missing/a")).isEmpty();
        assertThat(container().stat("missing/folder")).isEmpty();
        assertThatThrownBy(() -> container().read("missing/a", 0, 1)).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> container().read("missing/a", 0, 0)).isInstanceOf(NoSuchFileException.class);
        assertThat(keys("missing/nothing/", true)).isEmpty();
    }

    @Test
    void listsOneLevelOrAll() throws IOException {
        put("tree/a", "tree/ab", "tree/b/c", "tree/b/d/e", "tree2/x");
        assertThat(keys("tree/", false)).containsExactlyInAnyOrder("tree/a", "tree/ab");
        assertThat(list("tree/", false, null).folders()).containsExactly("tree/b");
        assertThat(keys("tree/", true)).containsExactlyInAnyOrder("tree/a", "tree/ab", "tree/b/c", "tree/b/d/e");
        assertThat(list("tree/", true, null).folders()).isEmpty();
        assertThat(keys("tree/a", false)).containsExactlyInAnyOrder("tree/a", "tree/ab");
        assertThat(list("", false, null).folders()).contains("tree", "tree2");
    }

    @Test
    void leavesNothingOutAfterAKey() throws IOException {
        put("after/1", "after/2", "after/3", "after/4/a");
        Page page = list("after/", false, "after/2");
        assertThat(page.files()).extracting(ObjectInfo::path).contains("after/3");
        assertThat(page.folders()).containsExactly("after/4");
    }

    @Test
    void pagesGiveEachObjectOnce() throws Exception {
        List<String> keys = IntStream.range(0, moreThanAPage())
                .mapToObj(i -> "pages/a b+" + i)
                .toList();
        inParallel(8, part -> {
            for (int i = part; i < keys.size(); i += 8) {
                container().create(keys.get(i), new byte[0]);
            }
            return true;
        });
        assertThat(lister().list(new Query("pages/", true, null), null).next()).isNotNull();
        assertThat(keys("pages/", true).stream().sorted())
                .isEqualTo(keys.stream().sorted().toList());
        assertThat(keys("pages/", false)).hasSameSizeAs(keys);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a b",
                "100%",
                "a%20b",
                "a%2Fb",
                "a+b",
                "R&D=x",
                "what?",
                "no#1",
                "née 日本 🚕",
                "t=13:00",
                "{a}*[b]",
                "<'\">",
                "a;b,c@$~"
            })
    void oddKeysStayAsTheyAre(String name) throws IOException {
        String folder = "odd/" + name;
        String key = folder + "/" + name;
        assertThat(container().create(key, name.getBytes(UTF_8))).isTrue();
        assertThat(container().stat(key).map(ObjectInfo::path)).contains(key);
        assertThat(read(container(), key, 0, 100)).asString(UTF_8).isEqualTo(name);
        assertThat(keys(folder + "/", false)).containsExactly(key);
        assertThat(list("odd/", false, null).folders()).contains(folder);
    }

    @Test
    void createNeverOverwrites() throws IOException {
        put("once/a");
        assertThat(container().create("once/a", new byte[] {1})).isFalse();
        assertThat(read(container(), "once/a", 0, 100)).isEqualTo(DIGITS);
    }

    @Test
    void aRaceToCreateHasOneWinner() throws Exception {
        for (int round = 0; round < 10; round++) {
            String key = "race/" + round;
            CyclicBarrier start = new CyclicBarrier(8);
            List<Boolean> won = inParallel(8, racer -> {
                start.await();
                return container().create(key, new byte[] {(byte) racer});
            });
            assertThat(won).containsOnlyOnce(true);
            assertThat(read(container(), key, 0, 100)).containsExactly(won.indexOf(true));
        }
    }

    @Test
    void manyRangesDownloadAtOnce() throws Exception {
        int size = 64 * 1024;
        byte[] content = noise(32 * size);
        container().create("parallel/a", content);
        CyclicBarrier allOpen = new CyclicBarrier(32);
        List<Boolean> right = inParallel(32, part -> {
            try (InputStream bytes =
                    container().read("parallel/a", (long) part * size, size).bytes()) {
                allOpen.await(1, TimeUnit.MINUTES);
                return Arrays.equals(bytes.readAllBytes(), Arrays.copyOfRange(content, part * size, (part + 1) * size));
            }
        });
        assertThat(right).containsOnly(true);
    }

    @Test
    void takesNoUrlOfAnotherPlaceForItsOwn() {
        assertThat(Stream.of(
                        "s3://other/a",
                        "gs://other/a",
                        "az://other/a",
                        "https://example.invalid/lake/a",
                        "/etc/a",
                        container().id() + "2/a"))
                .allSatisfy(url -> assertThat(container().keyOf(url)).isEmpty());
        assertThat(container().keyOf(container().id() + "/t/a.parquet")).contains("t/a.parquet");
    }

    interface Task {
        boolean run(int index) throws Exception;
    }

    List<Boolean> inParallel(int count, Task task) throws Exception {
        List<Boolean> results = new ArrayList<>();
        for (Future<Boolean> result : threads.invokeAll(IntStream.range(0, count)
                .<Callable<Boolean>>mapToObj(i -> () -> task.run(i))
                .toList())) {
            results.add(result.get());
        }
        return results;
    }

    static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(4).nextBytes(bytes);
        return bytes;
    }

    void put(String... keys) throws IOException {
        for (String key : keys) {
            assertThat(container().create(key, DIGITS)).isTrue();
        }
    }

    List<String> keys(String prefix, boolean recursive) throws IOException {
        return list(prefix, recursive, null).files().stream()
                .map(ObjectInfo::path)
                .toList();
    }

    Page list(String prefix, boolean recursive, String after) throws IOException {
        List<ObjectInfo> files = new ArrayList<>();
        List<String> folders = new ArrayList<>();
        String marker = null;
        do {
            Page page = lister().list(new Query(prefix, recursive, after), marker);
            files.addAll(page.files());
            folders.addAll(page.folders());
            marker = page.next();
        } while (marker != null);
        return new Page(files, folders, null);
    }
}
