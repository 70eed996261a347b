package io.sluice.server.observe;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.concurrent.FastThreadLocal;
import io.sluice.engine.Engine;
import java.io.OutputStream;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;

/** Counts and logs a server's requests, across its reloads. Safe for concurrent use; only {@link #close} blocks. */
public final class Observer implements AutoCloseable {
    public static final String METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private static final FastThreadLocal<LogLine> LINE = new FastThreadLocal<>() {
        @Override
        protected LogLine initialValue() {
            return new LogLine();
        }
    };

    private final Traffic traffic = new Traffic();
    private final LogWriter log;
    private volatile LogSettings settings = LogSettings.DEFAULT;

    /** {@code log} takes the requests' lines, and is never closed. */
    public Observer(OutputStream log) {
        this.log = new LogWriter(log);
    }

    public void configure(LogSettings settings) {
        this.settings = settings;
    }

    /** Every exchange must be {@link Exchange#end ended}. */
    public Exchange begin(HttpRequest request, InetAddress peer) {
        traffic.unfinished.increment();
        return new Exchange(this, request, peer);
    }

    public void connectionOpened() {
        traffic.connectionsOpened.increment();
        traffic.connections.increment();
    }

    public void connectionClosed() {
        traffic.connections.decrement();
    }

    /** Notes whether the configuration file, as it was just read again, is in use. */
    public void reloaded(boolean applied) {
        (applied ? traffic.reloadsApplied : traffic.reloadsRefused).increment();
        traffic.lastReloadRefused = !applied;
    }

    /** The body of {@code /metrics}, of {@link #METRICS_TYPE}. */
    public CompletableFuture<byte[]> metrics(Engine engine) {
        return CompletableFuture.supplyAsync(
                () -> Metrics.render(traffic, log.dropped(), engine), Thread::startVirtualThread);
    }

    /** Writes the last lines. Call it once no request is left. */
    @Override
    public void close() {
        log.close();
    }

    void ended(Exchange exchange) {
        traffic.unfinished.decrement();
        traffic.count(exchange);
        LogSettings current = settings;
        boolean slow = exchange.nanosToEnd >= current.slow().toNanos();
        if (slow) {
            traffic.slow.increment();
        }
        if (slow || current.access()) {
            log.add(LINE.get().of(exchange, slow));
        }
    }
}
