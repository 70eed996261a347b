package io.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.output.JsonBuffer;
import io.sluice.server.observe.Observer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Connections under slow, hasty and vanishing clients, with a handler whose answers the test controls. */
@Timeout(60)
class ConnectionTest {
    private static final long MEGABYTE = 1 << 20;
    private static final long LARGE = 48 * MEGABYTE;
    private static final Duration LONG = Duration.ofHours(1);

    private final CompletableFuture<Cancellation> heldRequest = new CompletableFuture<>();
    private final CompletableFuture<Reply> heldReply = new CompletableFuture<>();
    private final AtomicLong produced = new AtomicLong();
    private final AtomicInteger handled = new AtomicInteger();
    private final Observer observer = new Observer(OutputStream.nullOutputStream());
    private Listener server;

    @AfterEach
    void stop() {
        server.close();
        observer.close();
    }

    private void start(Limits limits) {
        server = new Listener(this::handle, ServerTestBase.LOCAL, limits, observer);
    }

    private CompletableFuture<Reply> handle(Call call) {
        HttpRequest request = call.http();
        if (request.decoderResult().isFailure()) {
            return CompletableFuture.failedFuture(request.decoderResult().cause());
        }
        handled.incrementAndGet();
        if (request.uri().equals("/held")) {
            heldRequest.complete(call.cancellation());
            return heldReply;
        }
        if (request.uri().equals("/body")) {
            return call.body().thenApply(body -> echo(body.remaining() + " bytes"));
        }
        return CompletableFuture.completedFuture(
                switch (request.uri()) {
                    case "/large" -> Reply.of(HttpResponseStatus.OK, spaces(LARGE, () -> {}));
                    case "/fails-midway" -> Reply.of(HttpResponseStatus.OK, spaces(MEGABYTE, ConnectionTest::fail));
                    case "/fails-early" -> Reply.of(HttpResponseStatus.OK, spaces(1, ConnectionTest::fail));
                    default -> echo(request.uri());
                });
    }

    private static void fail() {
        throw new IllegalStateException("a detail for the log alone");
    }

    private static Reply echo(String text) {
        return Reply.of(HttpResponseStatus.OK, Body.of(out -> out.raw(text)));
    }

    private Body spaces(long length, Runnable atEnd) {
        return new Body() {
            private long left = length;

            @Override
            public boolean writeSome(JsonBuffer out, int enough) {
                int size = (int) Math.min(left, enough);
                out.raw(" ".repeat(size));
                produced.addAndGet(size);
                left -= size;
                if (left == 0) {
                    atEnd.run();
                }
                return left == 0;
            }

            @Override
            public long retainedBytes() {
                return length;
            }
        };
    }

    private Wire open(String path) throws IOException {
        return new Wire(server.port()).send(Wire.request("GET " + path));
    }

    private Response get(String path) {
        return Wire.exchange(server.port(), Wire.request("GET " + path));
    }

    @Test
    void answersPipelinedRequestsInOrderAndOneAtATime() throws Exception {
        start(Limits.DEFAULT);
        int count = 5 * Limits.WAITING_REQUESTS;
        String requests = IntStream.range(0, count)
                .mapToObj(i -> "GET /" + i + " HTTP/1.1\r\n\r\n")
                .collect(Collectors.joining());
        try (Wire wire = open("/held")) {
            FutureTask<Wire> sent = new FutureTask<>(() -> wire.send(requests));
            new Thread(sent).start();
            heldRequest.get();
            get("/other").ok();
            assertThat(handled).hasValue(2);

            heldReply.complete(echo("first"));
            assertThat(wire.read().text()).isEqualTo("first");
            for (int i = 0; i < count; i++) {
                assertThat(wire.read().text()).isEqualTo("/" + i);
            }
            sent.get();
        }
    }

    @Test
    void aClientThatLeavesCancelsItsQuery() throws Exception {
        start(Limits.DEFAULT);
        CompletableFuture<ErrorCode> reason = new CompletableFuture<>();
        Wire wire = open("/held");
        Cancellation query = heldRequest.get();
        query.onCancel(() -> reason.complete(query.reason().code()));
        assertThat(reason).isNotDone();

        wire.close();
        assertThat(reason.get()).isEqualTo(ErrorCode.CANCELLED);
    }

    @Test
    void makesABodyOnlyAsFastAsItIsRead() throws Exception {
        start(Limits.DEFAULT);
        try (Wire slow = open("/large")) {
            Response head = slow.readHead();
            for (long before = -1; produced.get() != before; Thread.sleep(100)) {
                before = produced.get();
            }
            assertThat(produced.get()).isLessThan(LARGE / 2);
            get("/other").ok();

            assertThat(slow.readBody(head).bytes().length).isEqualTo(LARGE);
        }
    }

    @Test
    void refusesALargeResponseWhileOthersHoldTheBudget() throws Exception {
        start(new Limits(10, LONG, LONG, LARGE, LONG));
        try (Wire slow = open("/large")) {
            slow.readHead().ok();
            get("/large").assertError(ErrorCode.OVERLOADED, "48 MB", "$first");
            get("/small").ok();
        }
        while (get("/large").status() != 200) {
            Thread.sleep(10);
        }
    }

    @Test
    void aSlowReaderMakesWayOnceItsGraceIsOver() throws IOException {
        start(new Limits(10, LONG, LONG, LARGE, Duration.ZERO));
        try (Wire slow = open("/large")) {
            Response head = slow.readHead();

            assertThat(get("/large").ok().bytes().length).isEqualTo(LARGE);
            assertThatThrownBy(() -> slow.readBody(head)).isInstanceOf(SocketException.class);
        }
    }

    @Test
    void dropsIdleClientsButNotOneThatWaitsForAQuery() throws Exception {
        start(new Limits(10, Duration.ofMillis(500), LONG, LARGE, LONG));
        try (Wire waiting = open("/held");
                Wire stalled = open("/large");
                Wire unfinished = new Wire(server.port()).send("GET /")) {
            assertThat(unfinished.hasEnded()).isTrue();
            while (get("/large").status() != 200) {
                Thread.sleep(10);
            }
            assertThatIOException().isThrownBy(stalled::read);

            heldReply.complete(echo("late"));
            assertThat(waiting.read().text()).isEqualTo("late");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET /",
                "GET / HTTP/1.1\r\nX: ",
                "POST /body HTTP/1.1\r\nContent-Length: 100000\r\n\r\n",
                "POST /body HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nffff\r\n"
            })
    void refusesASenderThatNeverPausesButNeverEnds(String start) throws Exception {
        start(new Limits(10, LONG, Duration.ofMillis(300), LARGE, LONG));
        try (Wire idle = open("/first").send("\r\n");
                Wire slow = new Wire(server.port()).send(start)) {
            while (!slow.hasInput()) {
                slow.send("x");
                Thread.sleep(20);
            }
            slow.read().assertError(ErrorCode.REQUEST_TIMEOUT, "to arrive");
            assertThat(slow.hasEnded()).isTrue();

            idle.read().ok();
            assertThat(idle.send(Wire.post("/body", "abc")).read().text()).isEqualTo("3 bytes");
        }
    }

    @Test
    void aBodyThatWaitsItsTurnIsNotTheSendersSlowness() throws Exception {
        start(new Limits(10, LONG, Duration.ofSeconds(1), LARGE, LONG));
        try (Wire wire = open("/held").send(Wire.post("/body", "x".repeat(40_000)));
                Wire clock = new Wire(server.port()).send("GET /")) {
            clock.read().assertError(ErrorCode.REQUEST_TIMEOUT);
            heldReply.complete(echo("first"));
            assertThat(wire.read().text()).isEqualTo("first");
            assertThat(wire.read().text()).isEqualTo("40000 bytes");
        }
    }

    @Test
    void drainingAnswersAllThatIsAskedAndClosesTheIdle() throws Exception {
        start(Limits.DEFAULT);
        try (Wire idle = open("/first");
                Wire halfSent = open("/first").send("GET /late HT");
                Wire working = open("/held").send(Wire.request("GET /pipelined"));
                Wire reading = open("/large")) {
            idle.read().ok();
            halfSent.read().ok();
            heldRequest.get();
            Response head = reading.readHead();

            Thread drain = Thread.ofPlatform().start(() -> server.drain(LONG));
            assertThat(idle.hasEnded()).isTrue();

            assertThat(get("/new").ok().header("Connection")).isEqualTo("close");
            assertThat(halfSent.send("TP/1.1\r\n\r\n").read().ok().header("Connection"))
                    .isEqualTo("close");
            heldReply.complete(echo("held"));
            assertThat(working.read().ok().header("Connection")).isNull();
            assertThat(working.read().ok().header("Connection")).isEqualTo("close");
            assertThat(drain.isAlive()).isTrue();
            assertThat(reading.readBody(head).bytes().length).isEqualTo(LARGE);
            drain.join();
            assertThatIOException().isThrownBy(() -> open("/refused"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.1", "1.0"})
    void whatOutlastsTheGraceIsAbortedVisibly(String version) throws Exception {
        start(Limits.DEFAULT);
        try (Wire stalled = new Wire(server.port()).send("GET /large HTTP/" + version + "\r\n\r\n");
                Wire working = open("/held")) {
            Response head = stalled.readHead();
            Cancellation query = heldRequest.get();
            server.drain(Duration.ofMillis(100));
            server.close();
            assertThatThrownBy(() -> stalled.readBody(head)).isInstanceOf(SocketException.class);
            assertThatThrownBy(working::read).isInstanceOf(SocketException.class);
            assertThat(query.isCancelled()).isTrue();
        }
    }

    @Test
    void tlsTellsAWholeStreamFromAnAbortedOne(@TempDir Path folder) throws Exception {
        SelfSigned certificate = SelfSigned.ec(folder);
        server = new Listener(this::handle, certificate.settings(), Limits.DEFAULT, observer);
        try (Wire whole = certificate.connect(server.port()).send("GET /large HTTP/1.0\r\n\r\n");
                Wire failing = certificate.connect(server.port()).send("GET /fails-midway HTTP/1.0\r\n\r\n")) {
            assertThat(whole.read().bytes().length).isEqualTo(LARGE);
            assertThatIOException().isThrownBy(failing::read);
        }
    }

    @Test
    void dropsAHandshakeThatStalls(@TempDir Path folder) throws Exception {
        Limits limits = new Limits(10, LONG, Duration.ofMillis(200), LARGE, LONG);
        server = new Listener(this::handle, SelfSigned.ec(folder).settings(), limits, observer);
        try (Wire wire = new Wire(server.port()).send("\026\003\001\001\000")) {
            while (!wire.hasEnded()) {} // an alert may come first
        }
        assertThat(handled).hasValue(0);
    }

    @Test
    void abortsAStreamThatFailsMidway() throws IOException {
        start(Limits.DEFAULT);
        for (String version : new String[] {"1.1", "1.0"}) {
            try (Wire wire = new Wire(server.port()).send("GET /fails-midway HTTP/" + version + "\r\n\r\n")) {
                assertThatThrownBy(wire::read).as(version).isInstanceOf(SocketException.class);
            }
        }
    }

    @Test
    void aFailureBeforeTheFirstByteIsAnErrorWithoutItsDetail() {
        start(Limits.DEFAULT);

        assertThat(get("/fails-early").assertError(ErrorCode.INTERNAL, "log").text())
                .doesNotContain("detail");
    }

    @Test
    void endsAStreamToAnHttp10ClientByClosing() {
        start(Limits.DEFAULT);
        Response response = Wire.exchange(server.port(), "GET /large HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");

        assertThat(response.header("Connection")).isEqualTo("close");
        assertThat(response.bytes().length).isEqualTo(LARGE);
    }

    @Test
    void refusesConnectionsOverTheLimit() throws Exception {
        start(new Limits(1, LONG, LONG, LARGE, LONG));
        try (Wire first = open("/first")) {
            first.read().ok();
            get("/second").assertError(ErrorCode.OVERLOADED, "1 connections");
        }
        while (get("/third").status() != 200) {
            Thread.sleep(10);
        }
    }

    @Test
    void saysWhenThePortIsTaken() {
        start(Limits.DEFAULT);
        ServerSettings taken = new ServerSettings("127.0.0.1", server.port(), Optional.empty(), Optional.empty());

        assertThatThrownBy(() -> new Listener(this::handle, taken, Limits.DEFAULT, observer))
                .isInstanceOf(SluiceException.class)
                .hasMessageContainingAll(":" + server.port(), "--port");
    }
}
