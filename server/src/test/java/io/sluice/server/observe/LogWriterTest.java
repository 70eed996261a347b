package io.sluice.server.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** With outputs that hang or fail, which a test cannot give a server more simply. */
@Timeout(60)
class LogWriterTest {
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    private interface Obstacle {
        void meet() throws IOException;
    }

    @Test
    void linesFromManyThreadsArriveWholeByTheClose() {
        List<String> lines =
                IntStream.range(0, 100_000).mapToObj(i -> "line " + i).toList();
        try (LogWriter log = new LogWriter(written)) {
            lines.parallelStream().forEach(line -> log.add(line(line)));
        }
        assertThat(written.toString(UTF_8).lines().sorted().toList())
                .isEqualTo(lines.stream().sorted().toList());
    }

    @Test
    void anOutputThatHangsLosesWhatIsOverTheLimitAndSaysSo() {
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        int room = LogWriter.MAX_BYTES / 1024;
        try (LogWriter log = new LogWriter(behind(() -> {
            reached.complete(true);
            released.join();
        }))) {
            log.add(line("first"));
            reached.join();
            IntStream.range(0, room + 7).forEach(_ -> log.add(line("x".repeat(1023))));
            assertThat(log.dropped()).isEqualTo(7);
            released.complete(true);
        }
        List<String> lines = written.toString(UTF_8).lines().toList();
        assertThat(lines.size()).isEqualTo(1 + room + 1);
        assertThat(lines.getLast()).matches("\\{\"time\":\"[^\"]+\",\"dropped\":7}");
    }

    @Test
    void anOutputThatNeverReturnsDoesNotHoldUpTheClose() {
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        try (LogWriter log = new LogWriter(behind(released::join))) {
            log.add(line("lost"));
        }
        assertThat(written.size()).isZero();
        released.complete(true);
    }

    @Test
    void writingGoesOnAfterAFailure() throws InterruptedException {
        AtomicBoolean full = new AtomicBoolean(true);
        try (LogWriter log = new LogWriter(behind(() -> {
            if (full.get()) {
                throw new IOException("No space left on device");
            }
        }))) {
            log.add(line("lost"));
            while (log.dropped() == 0) {
                Thread.sleep(10);
            }
            full.set(false);
            log.add(line("kept"));
        }
        assertThat(written.toString(UTF_8)).endsWith("\"dropped\":1}\nkept\n");
    }

    private OutputStream behind(Obstacle obstacle) {
        return new FilterOutputStream(written) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                obstacle.meet();
                out.write(bytes, from, length);
            }
        };
    }

    private static byte[] line(String text) {
        return (text + "\n").getBytes(UTF_8);
    }
}
