package io.sluice.server;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.sluice.engine.Engine;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.server.route.Routes;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Listens for HTTP/1.1, with one event loop per core. */
public final class SluiceServer implements AutoCloseable {
    /** The method and the version around a URL. */
    private static final int REQUEST_LINE_EXTRA = 32;

    private final EventLoopGroup loops;
    private final Channel listener;
    private final Switch handler;

    private SluiceServer(EventLoopGroup loops, Channel listener, Switch handler) {
        this.handler = handler;
        this.loops = loops;
        this.listener = listener;
    }

    /**
     * Loads the network library, which is slow enough to be worth starting early on another thread. Whoever does must
     * call this again before any other use of this package: two threads could deadlock in the library's initializers.
     */
    public static synchronized void loadLibrary() {
        var _ = Epoll.isAvailable();
        ByteBufAllocator.DEFAULT.directBuffer().release();
    }

    /** With no routes. */
    public static SluiceServer start(Engine engine, ServerSettings settings) {
        return start(engine, settings, Routes.NONE);
    }

    /** Returns once requests are accepted. Throws if the address cannot be bound. */
    public static SluiceServer start(Engine engine, ServerSettings settings, Routes routes) {
        return start(new Router(engine, settings, routes), settings, Limits.DEFAULT);
    }

    static SluiceServer start(Handler first, ServerSettings settings, Limits limits) {
        Switch handler = new Switch(first);
        boolean epoll = Epoll.isAvailable();
        EventLoopGroup loops = new MultiThreadIoEventLoopGroup(
                Runtime.getRuntime().availableProcessors(),
                new DefaultThreadFactory("sluice-http", true),
                epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
        ChannelFactory<ServerChannel> sockets = epoll ? EpollServerSocketChannel::new : NioServerSocketChannel::new;
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channelFactory(sockets)
                .option(ChannelOption.SO_BACKLOG, 4096)
                .childOption(
                        ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(64, 2048, Limits.READ_BYTES))
                .childHandler(new Acceptor(handler, limits))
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
        return new SluiceServer(loops, bound.channel(), handler);
    }

    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    /**
     * Has another engine answer every request from now on, on open connections too. When this returns, no request can
     * still enter the earlier engine, which may then be retired. The address stays as it is.
     */
    public void switchTo(Engine engine, ServerSettings settings, Routes routes) {
        handler.current = ((Router) handler.current).next(engine, settings, routes);
        // A loop that has read the earlier handler is done with calling it before it runs another task.
        loops.forEach(loop -> loop.submit(() -> {}).awaitUninterruptibly());
    }

    /** Closes every connection, which cancels its query. */
    @Override
    public void close() {
        loops.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private static final class Switch implements Handler {
        private volatile Handler current;

        Switch(Handler first) {
            current = first;
        }

        @Override
        public CompletableFuture<Reply> handle(HttpRequest request, Cancellation cancellation) {
            return current.handle(request, cancellation);
        }
    }

    private static final class Acceptor extends ChannelInitializer<Channel> {
        private final Handler handler;
        private final Limits limits;
        private final AtomicInteger connections = new AtomicInteger();
        private final StreamingBudget budget;
        private final HttpDecoderConfig decoding = new HttpDecoderConfig()
                .setMaxInitialLineLength(Limits.URL_BYTES + Limits.CURSOR_BYTES + REQUEST_LINE_EXTRA)
                .setMaxHeaderSize(Limits.HEADER_BYTES);

        Acceptor(Handler handler, Limits limits) {
            this.handler = handler;
            this.limits = limits;
            budget = new StreamingBudget(limits);
        }

        @Override
        protected void initChannel(Channel channel) {
            var _ = channel.closeFuture().addListener(closed -> connections.decrementAndGet());
            boolean admitted = connections.incrementAndGet() <= limits.connections();
            channel.pipeline()
                    .addLast(
                            new HttpRequestDecoder(decoding),
                            new HttpResponseEncoder(),
                            new Connection(admitted ? handler : this::refuse, limits.idle(), budget));
        }

        private CompletableFuture<Reply> refuse(HttpRequest request, Cancellation cancellation) {
            HttpUtil.setKeepAlive(request, false);
            return CompletableFuture.completedFuture(Reply.error(
                    ErrorCode.OVERLOADED,
                    "The limit of " + limits.connections() + " connections is reached. Try again shortly."));
        }
    }
}
