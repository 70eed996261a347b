package io.sluice.server.observe;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.engine.Failures;
import io.sluice.engine.Source;
import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.query.Query;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * One request and its reply, filled in as they go along. Its steps may run on several threads, one after another. If
 * the client leaves midway, what a worker is just noting may be missing from the log.
 */
public final class Exchange {
    private final Observer observer;
    private final Cancellation cancellation = new Cancellation();
    private boolean responded;
    private boolean ended;

    final String id;
    final @Nullable TraceContext trace;
    final String method;
    final long arrival = System.nanoTime();
    InetAddress client;

    @Nullable
    String caller;

    boolean seesEverything;
    Door door = Door.NONE;

    @Nullable
    String route;

    @Nullable
    String table;

    @Nullable
    Query query;

    boolean hasVersion;
    long version;

    @Nullable
    Source engine;

    @Nullable
    ErrorCode error;

    int status = ErrorCode.CANCELLED.status();
    long bytes;
    boolean aborted;

    /** Since the arrival. */
    long nanosToCaller;

    long nanosToHead;
    long nanosToEnd;

    /** What is left of the time until the head, after sign-in, the table's check and the queues. */
    long engineNanos;

    Exchange(Observer observer, HttpRequest request, InetAddress peer) {
        this.observer = observer;
        id = RequestIds.of(request.headers());
        trace = TraceContext.of(request.headers());
        method = request.method().name();
        client = peer;
    }

    /** Stops the request's work. Whoever sends the reply cancels it in the end. */
    public Cancellation cancellation() {
        return cancellation;
    }

    /** The client that a trusted proxy speaks for. */
    public void client(InetAddress address) {
        client = address;
    }

    /** Only a caller from whom nothing is hidden is told what was read. */
    public void caller(String name, boolean seesEverything) {
        caller = name;
        this.seesEverything = seesEverything;
        nanosToCaller = elapsed();
    }

    public void door(Door door) {
        this.door = door;
    }

    /** {@code path} is as configured, with its parameters' names. */
    public void route(String path) {
        door = Door.ROUTE;
        route = path;
    }

    public void asks(String table, Query query) {
        this.table = table;
        this.query = query;
    }

    /** The version of the table that it is answered from. */
    public void version(long version) {
        this.version = version;
        hasVersion = true;
    }

    public void answeredBy(Source engine) {
        this.engine = engine;
    }

    public void failed(ErrorCode code) {
        error = code;
    }

    /** Also logs the cause, if the caller is not told it: of a fault in Sluice, or of a response that is under way. */
    public void failed(Throwable thrown) {
        Throwable failure = Failures.unwrap(thrown);
        if (failure instanceof SluiceException known && known.code() != ErrorCode.INTERNAL) {
            error = known.code();
            if (responded) {
                FailureLog.aborted(id, known);
            }
        } else {
            error = ErrorCode.INTERNAL;
            FailureLog.fault(id, failure);
        }
    }

    /** Adds its headers to a response that is about to be sent. */
    public void respond(HttpResponseStatus status, HttpHeaders headers) {
        this.status = status.code();
        responded = true;
        noteHead();
        headers.add(RequestIds.HEADER, id);
        if (trace != null) {
            headers.add(TraceContext.HEADER, trace.header());
        }
        if (engine != null) {
            headers.add(ServerTiming.HEADER, ServerTiming.of(engine, nanosToHead, effort(), seesEverything));
        }
    }

    /** Counts a piece of the body, as it goes over the wire. */
    public void sent(long count) {
        bytes += count;
    }

    /** Call it on the event loop, once the reply has been sent or cannot be. Only the first call counts. */
    public void end(boolean aborted) {
        if (ended) {
            return;
        }
        ended = true;
        this.aborted = aborted;
        if (!responded) {
            noteHead();
        }
        nanosToEnd = elapsed();
        observer.ended(this);
    }

    Effort effort() {
        return cancellation.effort();
    }

    /** Whether the query has been held against its table, so that each name in it is known to be no mistyped value. */
    boolean isBound() {
        return hasVersion || !effort().detours().isEmpty();
    }

    private void noteHead() {
        nanosToHead = elapsed();
        if (caller == null) {
            nanosToCaller = nanosToHead;
        }
        Effort effort = effort();
        long waited = effort.isEmpty() ? 0 : effort.nanos(Effort.Wait.CHECK) + effort.nanos(Effort.Wait.QUEUE);
        engineNanos = nanosToHead - nanosToCaller - waited;
    }

    private long elapsed() {
        return System.nanoTime() - arrival;
    }
}
