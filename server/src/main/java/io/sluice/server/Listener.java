package io.sluice.server;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.ServerChannelRecvByteBufAllocator;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.server.network.Encryption;
import io.sluice.server.observe.Observer;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Listens for HTTP/1.1 with one event loop per core, and has a handler answer. */
final class Listener implements AutoCloseable {
    private static final int BACKLOG = 4096;
    private static final Duration DRAIN_STEP = Duration.ofMillis(50);

    /** How long a request may be on its way without the server knowing of it. */
    private static final Duration IN_TRANSIT = Duration.ofSeconds(1);

    private final Connection.Shared shared;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final EventLoopGroup loops;
    private final Channel socket;
    private volatile Handler handler;
    private volatile @Nullable Encryption encryption;
    private volatile boolean draining;

    /** Returns once requests are accepted. Throws if the address cannot be bound. */
    Listener(Handler first, ServerSettings settings, Limits limits, Observer observer) {
        shared = new Connection.Shared(limits, new StreamingBudget(limits), observer);
        handler = first;
        encryption = encryption(settings, limits);
        boolean epoll = Epoll.isAvailable();
        loops = new MultiThreadIoEventLoopGroup(
                Runtime.getRuntime().availableProcessors(),
                new DefaultThreadFactory("sluice-http", true),
                epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
        ChannelFactory<ServerChannel> sockets = epoll ? EpollServerSocketChannel::new : NioServerSocketChannel::new;
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channelFactory(sockets)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                // Takes all that wait. With epoll, the default takes one connection for each turn of the loop.
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new ServerChannelRecvByteBufAllocator()
                                .respectMaybeMoreData(false)
                                .maxMessagesPerRead(BACKLOG))
                .childOption(
                        ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(64, 2048, Limits.READ_BYTES))
                .childHandler(new Acceptor())
                .bind(new InetSocketAddress(settings.host(), settings.port()))
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            var _ = loops.shutdownGracefully(0, 0, TimeUnit.SECONDS);
            throw new SluiceException(
                    ErrorCode.INTERNAL,
                    "Cannot listen on " + settings.host() + ":" + settings.port() + " ("
                            + Objects.toString(bound.cause().getMessage(), "unknown host")
                            + "). Choose another --host or --port.",
                    bound.cause());
        }
        socket = bound.channel();
    }

    int port() {
        return ((InetSocketAddress) socket.localAddress()).getPort();
    }

    /** When this returns, no request can enter the earlier handler, and no reply goes on that {@code review} fails. */
    void switchTo(Handler next, ServerSettings settings, Function<Call, CompletableFuture<?>> review) {
        encryption = encryption(settings, shared.limits());
        handler = next;
        // A loop that has read the earlier handler is done with calling it before it runs another task.
        onEach(connection -> connection.review(review));
    }

    /**
     * Returns once every connection has closed, or the grace is over. New ones are accepted for as long as earlier ones
     * last, since a load balancer takes a while to learn of the stop, but not so late that they could not be answered.
     */
    void drain(Duration grace) {
        long deadline = System.nanoTime() + grace.toNanos();
        draining = true;
        Set<Connection> earlier = Set.copyOf(connections);
        drainUntil(deadline - IN_TRANSIT.toNanos(), () -> Collections.disjoint(earlier, connections));
        stopAccepting();
        drainUntil(deadline, connections::isEmpty);
    }

    /** Aborts every response that is under way, and cancels its query. */
    @Override
    public void close() {
        if (!loops.isShuttingDown()) {
            socket.close().awaitUninterruptibly();
            onEach(Connection::stop);
            loops.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
        }
    }

    private void drainUntil(long deadline, BooleanSupplier done) {
        while (true) {
            long start = System.nanoTime();
            onEach(connection -> connection.drain(start, IN_TRANSIT));
            if (done.getAsBoolean() || start - deadline >= 0) {
                return;
            }
            // Heeds no interrupt: that is how the stop was asked for.
            loops.schedule(() -> {}, DRAIN_STEP.toNanos(), TimeUnit.NANOSECONDS).awaitUninterruptibly();
        }
    }

    /** Closing resets the connections that the kernel has yet to hand over, so it is best done just after it has. */
    private void stopAccepting() {
        socket.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelReadComplete(ChannelHandlerContext context) {
                var _ = context.close();
            }
        });
        if (!socket.closeFuture().awaitUninterruptibly(DRAIN_STEP.toMillis())) {
            socket.close().awaitUninterruptibly();
        }
    }

    /** Runs on each connection's own loop, and waits. */
    private void onEach(Consumer<Connection> action) {
        List<Future<?>> sweeps = new ArrayList<>();
        for (EventExecutor loop : loops) {
            sweeps.add(loop.submit(() -> connections.stream()
                    .filter(connection -> connection.channel().eventLoop().equals(loop))
                    .forEach(action)));
        }
        sweeps.forEach(Future::awaitUninterruptibly);
    }

    private static @Nullable Encryption encryption(ServerSettings settings, Limits limits) {
        return settings.tls().isEmpty() ? null : new Encryption(settings.tls().get(), limits.sending());
    }

    private CompletableFuture<Reply> refuse(Call call) {
        HttpUtil.setKeepAlive(call.http(), false);
        return CompletableFuture.failedFuture(new SluiceException(
                ErrorCode.OVERLOADED,
                "The limit of " + shared.limits().connections() + " connections is reached. Try again shortly."));
    }

    private final class Acceptor extends ChannelInitializer<Channel> {
        @Override
        protected void initChannel(Channel channel) {
            boolean admitted = connections.size() < shared.limits().connections();
            RequestDecoder decoder = new RequestDecoder();
            Connection connection = new Connection(
                    channel, decoder, admitted ? call -> handler.handle(call) : Listener.this::refuse, shared);
            connections.add(connection);
            shared.observer().connectionOpened();
            var _ = channel.closeFuture().addListener(_ -> {
                connections.remove(connection);
                shared.observer().connectionClosed();
            });
            if (draining) {
                connection.drain(System.nanoTime(), IN_TRANSIT);
            }
            Encryption tls = encryption;
            if (tls != null) {
                channel.pipeline().addLast(tls.newHandler());
            }
            channel.pipeline().addLast(decoder, new HttpResponseEncoder(), connection);
        }
    }
}
