package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs commands in a home folder, and keeps what they print. Closing stops the one that serves. */
final class Run implements AutoCloseable {
    private static final Pattern URL = Pattern.compile("http://127\\.0\\.0\\.1:\\S+");

    final StringWriter out = new StringWriter();
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    final StringWriter err = new StringWriter();
    final Map<String, String> variables = new HashMap<>();
    boolean onScreen;

    private final Path home;
    private final ExecutorService background = Executors.newSingleThreadExecutor();

    Run(Path home, Map<String, String> variables) {
        this.home = home;
        this.variables.put("HOME", home.toString());
        this.variables.putAll(variables);
    }

    int toEnd(String... arguments) {
        OutputStream stdout = new ByteArrayOutputStream() {
            @Override
            public synchronized void flush() {
                bytes.writeBytes(toByteArray());
                out.write(toString(UTF_8));
                reset();
            }
        };
        return Main.run(
                new Environment(variables, home),
                new Terminal(stdout, () -> onScreen),
                new PrintWriter(err, true),
                arguments);
    }

    /** Starts a command that serves, and gives the URLs that it prints. */
    List<String> start(StringWriter printed, String... arguments) throws InterruptedException {
        var command = background.submit(() -> toEnd(arguments));
        while (!printed.toString().contains("/catalog")) {
            assertThat(command.isDone()).as(err::toString).isFalse();
            Thread.sleep(20);
        }
        return URL.matcher(printed.toString())
                .results()
                .map(match -> match.group())
                .toList();
    }

    /** Starts {@code serve} on a free port, and gives its address. */
    String serve(String... arguments) throws InterruptedException {
        String[] line = Stream.concat(Stream.of("serve", "--port", "0"), Stream.of(arguments))
                .toArray(String[]::new);
        return start(err, line).get(0).replace("/catalog", "");
    }

    @Override
    public void close() {
        background.shutdownNow();
        assertThatCode(() -> assertThat(background.awaitTermination(30, TimeUnit.SECONDS))
                        .isTrue())
                .doesNotThrowAnyException();
    }
}
