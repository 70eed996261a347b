package io.sluice.server;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.NetUtil;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.ScheduledFuture;
import io.sluice.engine.Failures;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.server.observe.Observer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one client's requests in turn, on its event loop, and only as fast as the client reads. */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final Duration LINGER = Duration.ofSeconds(2);

    /** What all of a server's connections have in common. */
    record Shared(Limits limits, StreamingBudget budget, Observer observer) {}

    private record Waiting(HttpRequest request, @Nullable Upload upload) {}

    private final Channel channel;
    private final InetAddress address;
    private final RequestDecoder decoder;
    private final Handler handler;
    private final Shared shared;
    private final Queue<Waiting> waiting = new ArrayDeque<>(2);

    /** Known at the first request, when it is clear whether the client speaks TLS. */
    private Call.@Nullable Peer peer;

    /** The body that is arriving. */
    private @Nullable Upload upload;

    /** The request whose turn it is. A door works on it until it has a transfer. */
    private @Nullable Call call;

    private @Nullable Transfer transfer;
    private @Nullable ScheduledFuture<?> watchdog;
    private boolean serving;
    private boolean yielding;

    /** Set while the client waits for a stream's worker, which is not the client's idleness. */
    private boolean starved;

    /** Nothing is sent while it is in doubt whether the client may have it. */
    private int reviews;

    private boolean draining;
    private boolean closing;
    private long quietNanos;
    private long sendingNanos;

    /** Both are for draining: whether a reply has ended since the last look, and when it was last seen at work. */
    private boolean active;

    private long idleSince;

    Connection(Channel channel, RequestDecoder decoder, Handler handler, Shared shared) {
        this.channel = channel;
        address = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        this.decoder = decoder;
        this.handler = handler;
        this.shared = shared;
    }

    Channel channel() {
        return channel;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        long period = shared.limits().checkPeriod().toNanos();
        watchdog = channel.eventLoop().scheduleAtFixedRate(() -> watch(period), period, period, TimeUnit.NANOSECONDS);
    }

    /** Time is counted in these steps, so that a request need not read the clock. */
    private void watch(long nanos) {
        Limits limits = shared.limits();
        if (decoder.isMidRequest() && channel.config().isAutoRead() && !closing) {
            sendingNanos += nanos;
            if (sendingNanos > limits.sending().toNanos()) {
                refuseSlowRequest(limits.tooSlow());
                return;
            }
        }
        if ((call == null || transfer != null) && !starved && reviews == 0) {
            quietNanos += nanos;
            if (quietNanos > limits.idle().toNanos()) {
                end();
            }
        }
    }

    private void refuseSlowRequest(SluiceException reason) {
        sendingNanos = 0;
        if (upload != null) {
            upload.fail(reason);
        } else {
            HttpRequest headless = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/");
            headless.setDecoderResult(DecoderResult.failure(reason));
            waiting.add(new Waiting(headless, null));
            serve();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest request && !closing) {
            boolean hasBody = request.decoderResult().isSuccess() && Framing.hasBody(request);
            upload = hasBody ? new Upload(channel, request, shared.budget()) : null;
            waiting.add(new Waiting(request, upload));
            if (waiting.size() > Limits.WAITING_REQUESTS) {
                end();
            } else if (hasBody || draining) {
                paceReading(); // what else came in this read decides whether the connection can be kept
            } else {
                serve();
            }
        } else if (upload != null && !closing && message instanceof HttpContent content) {
            upload.add(content);
        }
        if (message instanceof LastHttpContent && !closing) {
            upload = null;
            sendingNanos = 0;
        }
        ReferenceCountUtil.release(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (!waiting.isEmpty()) {
            serve();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        serve();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        closing = true;
        if (call != null || upload != null) {
            SluiceException left = new SluiceException(ErrorCode.CANCELLED, "The client left.");
            if (upload != null) {
                upload.fail(left);
            }
            if (transfer != null) {
                transfer.close();
            } else if (call != null) {
                call.cancel(left);
                call.exchange().end(true);
            }
        }
        if (watchdog != null) {
            watchdog.cancel(false);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        fail(failure);
    }

    private void fail(Throwable failure) {
        // A failed handshake is the client's affair, as a lost connection is.
        Throwable cause = failure instanceof DecoderException ? failure.getCause() : failure;
        if (!(cause instanceof IOException) && channel.isActive()) {
            if (call != null) {
                call.exchange().failed(failure);
            } else {
                LOG.error("A connection failed", failure);
            }
        }
        end();
    }

    /** Closes now, in a way that shows a response under way to be incomplete. */
    private void end() {
        boolean sending = call != null || closing;
        closing = true;
        if (sending) {
            Hangup.abort(channel);
        } else {
            var _ = channel.close();
        }
    }

    /** Ends it as the server stops. */
    void stop() {
        if (call != null) {
            call.exchange()
                    .failed(new SluiceException(
                            ErrorCode.NOT_READY, "It did not finish within limits.shutdown_grace."));
        }
        end();
    }

    /**
     * Makes the next response the last, and closes once it has been idle for {@code patience}, in which a request that
     * the client has already sent can still arrive. To be called again and again.
     */
    void drain(long now, Duration patience) {
        if (!draining || active || call != null || !waiting.isEmpty() || decoder.isMidRequest()) {
            draining = true;
            active = false;
            idleSince = now;
        } else if (!closing && now - idleSince >= patience.toNanos()) {
            closing = true;
            Hangup.linger(channel, Duration.ZERO);
        }
    }

    /** Holds the response under way until {@code judge} has let it go on, or has failed. */
    void review(Function<Call, CompletableFuture<?>> judge) {
        Call reviewed = call;
        if (reviewed == null) {
            return;
        }
        reviews++;
        var _ = judge.apply(reviewed)
                .whenCompleteAsync(
                        (_, failure) -> {
                            reviews--;
                            if (failure != null && reviewed.equals(call)) {
                                revoke(reviewed, Failures.unwrap(failure));
                            }
                            serve();
                        },
                        channel.eventLoop());
    }

    private void revoke(Call revoked, Throwable cause) {
        if (cause instanceof SluiceException reason && (transfer == null || !transfer.isStarted())) {
            revoked.revoke(reason);
        } else {
            fail(cause);
        }
    }

    /** Does what can be done now. A write can call back into this, which is then left to the outer call. */
    private void serve() {
        if (serving) {
            return;
        }
        serving = true;
        try {
            while (!closing
                    && !yielding
                    && !starved
                    && reviews == 0
                    && channel.isWritable()
                    && (transfer != null || (call == null && !waiting.isEmpty()))) {
                quietNanos = 0;
                if (transfer != null) {
                    send(transfer);
                } else {
                    begin(waiting.remove());
                }
            }
            paceReading();
        } catch (RuntimeException | Error e) {
            fail(e);
        } finally {
            serving = false;
        }
    }

    /** Reading goes on during a request, to notice a client that leaves. It stops for what nobody has asked for yet. */
    private void paceReading() {
        boolean reads = closing || (waiting.isEmpty() && (upload == null || upload.isWanted()));
        if (channel.config().isAutoRead() != reads) {
            channel.config().setAutoRead(reads);
        }
    }

    private void begin(Waiting next) {
        HttpRequest request = next.request();
        if (!request.protocolVersion().isKeepAliveDefault()
                && !request.headers().contains(HttpHeaderNames.HOST)) {
            // HTTP/1.0 needs no Host, and load balancers' probes often send none.
            request.headers().set(HttpHeaderNames.HOST, NetUtil.toSocketAddressString((InetSocketAddress)
                    channel.localAddress()));
        }
        if (peer == null) {
            peer = new Call.Peer(address, Hangup.isEncrypted(channel), channel.eventLoop());
        }
        Call begun = new Call(request, next.upload(), peer, shared.observer().begin(request, address));
        call = begun;
        CompletableFuture<Reply> reply = handler.handle(begun);
        if (reply.isDone()) {
            transfer = new Transfer(channel, begun, reply, shared.budget());
            return;
        }
        var _ = reply.whenCompleteAsync(
                (_, _) -> {
                    transfer = new Transfer(channel, begun, reply, shared.budget());
                    if (closing) {
                        transfer.close();
                    }
                    serve();
                },
                channel.eventLoop());
    }

    private void send(Transfer current) {
        Pipe pipe = current.pipe();
        if (pipe != null && !pipe.isReady(() -> channel.eventLoop().execute(this::resume))) {
            starved = true;
            return;
        }
        if (draining && waiting.isEmpty() && !decoder.isMidRequest()) {
            current.makeLast();
        }
        if (!current.sendPiece()) {
            // A scheduled task, unlike a plain one, runs only after the loop has seen to its other connections.
            yielding = true;
            var _ = channel.eventLoop()
                    .schedule(
                            () -> {
                                yielding = false;
                                serve();
                            },
                            0,
                            TimeUnit.NANOSECONDS);
            return;
        }
        boolean moreMayCome = !requireNonNull(call).isRead() || !waiting.isEmpty() || draining;
        current.close();
        transfer = null;
        call = null;
        active = true;
        if (!current.keepsAlive()) {
            closing = true;
            waiting.clear();
            if (moreMayCome) {
                Hangup.linger(channel, LINGER);
            } else {
                Hangup.close(channel);
            }
        }
    }

    private void resume() {
        starved = false;
        serve();
    }
}
