package io.sluice.server;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.NetUtil;
import io.netty.util.ReferenceCountUtil;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one client's requests in turn, on its event loop, and only as fast as the client reads. */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private static final int IDLE_CHECKS = 4;
    private static final Duration LINGER = Duration.ofSeconds(2);

    private final Handler handler;
    private final Duration idle;
    private final StreamingBudget budget;
    private final Queue<HttpRequest> waiting = new ArrayDeque<>(2);

    /** Set while a door works on a request. */
    private @Nullable Cancellation working;

    private @Nullable Upload upload;
    private @Nullable Transfer transfer;
    private @Nullable ScheduledFuture<?> watchdog;
    private boolean serving;
    private boolean yielding;

    /** Set while the client waits for a stream's worker, which is not the client's idleness. */
    private boolean starved;

    private boolean closing;
    private int quietChecks;

    Connection(Handler handler, Duration idle, StreamingBudget budget) {
        this.handler = handler;
        this.idle = idle;
        this.budget = budget;
    }

    @Override
    public void channelActive(ChannelHandlerContext channel) {
        long period = idle.toNanos() / IDLE_CHECKS;
        watchdog = channel.executor()
                .scheduleAtFixedRate(
                        () -> {
                            if (working == null && !starved && ++quietChecks > IDLE_CHECKS) {
                                end(channel);
                            }
                        },
                        period,
                        period,
                        TimeUnit.NANOSECONDS);
    }

    @Override
    public void channelRead(ChannelHandlerContext channel, Object message) {
        if (message instanceof HttpRequest request && !closing) {
            if (Upload.isNeeded(request)) {
                upload = new Upload(request, budget, () -> channel.executor().execute(() -> end(channel)));
            } else {
                enqueue(channel, request);
            }
        }
        Upload current = upload;
        if (current != null) {
            Optional<HttpRequest> whole = current.add(message);
            if (whole.isPresent()) {
                current.close();
                upload = null;
                enqueue(channel, whole.get());
            } else {
                serve(channel);
            }
        }
        ReferenceCountUtil.release(message);
    }

    private void enqueue(ChannelHandlerContext channel, HttpRequest request) {
        waiting.add(request);
        if (waiting.size() > Limits.WAITING_REQUESTS) {
            end(channel);
        }
        serve(channel);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext channel) {
        serve(channel);
    }

    @Override
    public void channelInactive(ChannelHandlerContext channel) {
        closing = true;
        if (working != null) {
            working.cancel(new SluiceException(ErrorCode.CANCELLED, "The client left."));
        }
        if (transfer != null) {
            transfer.close();
        }
        if (upload != null) {
            upload.close();
        }
        if (watchdog != null) {
            watchdog.cancel(false);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext channel, Throwable failure) {
        if (!(failure instanceof IOException) && channel.channel().isActive()) {
            if (failure instanceof SluiceException known && known.code() != ErrorCode.INTERNAL) {
                LOG.warn("A response was aborted: {}", known.getMessage());
            } else {
                LOG.error("A response was aborted", failure);
            }
        }
        end(channel);
    }

    /** Closes now, in a way that shows a response under way to be incomplete. */
    private void end(ChannelHandlerContext channel) {
        boolean sending = transfer != null || closing;
        closing = true;
        if (sending) {
            Transfer.abort(channel);
        } else {
            var _ = channel.close();
        }
    }

    /** Does what can be done now. A write can call back into this, which is then left to the outer call. */
    private void serve(ChannelHandlerContext channel) {
        if (serving) {
            return;
        }
        serving = true;
        try {
            while (!closing
                    && !yielding
                    && !starved
                    && working == null
                    && channel.channel().isWritable()
                    && (transfer != null || !waiting.isEmpty())) {
                quietChecks = 0;
                if (transfer != null) {
                    send(channel, transfer);
                } else {
                    begin(channel, waiting.remove());
                }
            }
            if (upload != null && !closing && working == null && transfer == null && waiting.isEmpty()) {
                upload.invite(channel);
            }
            // Reading goes on during a request, to notice a client that leaves; it stops once another is waiting.
            if (channel.channel().config().isAutoRead() != waiting.isEmpty()) {
                channel.channel().config().setAutoRead(waiting.isEmpty());
            }
        } catch (RuntimeException | Error e) {
            exceptionCaught(channel, e);
        } finally {
            serving = false;
        }
    }

    private void begin(ChannelHandlerContext channel, HttpRequest request) {
        if (!request.protocolVersion().isKeepAliveDefault()
                && !request.headers().contains(HttpHeaderNames.HOST)) {
            // HTTP/1.0 needs no Host, and load balancers' probes often send none.
            request.headers().set(HttpHeaderNames.HOST, NetUtil.toSocketAddressString((InetSocketAddress)
                    channel.channel().localAddress()));
        }
        Cancellation cancellation = new Cancellation();
        CompletableFuture<Reply> reply = handler.handle(request, cancellation).exceptionally(Reply::error);
        if (reply.isDone()) {
            transfer = new Transfer(channel, request, reply.join(), budget, cancellation);
            return;
        }
        working = cancellation;
        var _ = reply.thenAcceptAsync(
                ready -> {
                    working = null;
                    transfer = new Transfer(channel, request, ready, budget, cancellation);
                    if (closing) {
                        transfer.close();
                    }
                    serve(channel);
                },
                channel.executor());
    }

    private void send(ChannelHandlerContext channel, Transfer current) {
        Pipe pipe = current.pipe();
        if (pipe != null && !pipe.isReady(() -> channel.executor().execute(() -> resume(channel)))) {
            starved = true;
            return;
        }
        if (!current.sendPiece()) {
            // A scheduled task, unlike a plain one, runs only after the loop has seen to its other connections.
            yielding = true;
            var _ = channel.executor()
                    .schedule(
                            () -> {
                                yielding = false;
                                serve(channel);
                            },
                            0,
                            TimeUnit.NANOSECONDS);
            return;
        }
        current.close();
        transfer = null;
        if (!current.keepsAlive()) {
            closing = true;
            ChannelFutureListener close = current.leavesInputUnread() || !waiting.isEmpty()
                    ? Connection::linger
                    : ChannelFutureListener.CLOSE;
            waiting.clear();
            var _ = channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(close);
        }
    }

    private void resume(ChannelHandlerContext channel) {
        starved = false;
        serve(channel);
    }

    /** Closing with input unread resets the connection, which can destroy the response before the client reads it. */
    private static void linger(ChannelFuture sent) {
        DuplexChannel socket = (DuplexChannel) sent.channel();
        var _ = socket.shutdownOutput();
        Runnable close = () -> {
            var _ = socket.close();
        };
        var _ = socket.eventLoop().schedule(close, LINGER.toNanos(), TimeUnit.NANOSECONDS);
    }
}
