package io.sluice.server;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.DuplexChannel;
import io.sluice.server.network.Encryption;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The ways to end a connection, which tell the client whether what it has is whole. */
final class Hangup {
    private static final Duration DELIVERY_POLL = Duration.ofMillis(50);

    /** Linux's TCP state while the client has yet to acknowledge all that was sent. */
    private static final int FIN_WAIT1 = 4;

    private Hangup() {}

    /** Resets it: to an HTTP/1.0 client, such as many a proxy, an orderly close ends a complete body. */
    static void abort(Channel channel) {
        if (channel.isActive()) {
            channel.config().setOption(ChannelOption.SO_LINGER, 0);
        }
        closeSocket(channel);
    }

    /** Closes it once all is written. */
    static void close(Channel channel) {
        var _ = channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    /**
     * Ends the output once all is written, and closes when the client does, or has had all of it and at least {@code
     * wait} has passed. Closing with input unread resets the connection, which can destroy the response before the
     * client reads it, and what the kernel still holds is lost if the process ends and its container goes.
     */
    static void linger(Channel channel, Duration wait) {
        var _ = channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(_ -> {
            var ended = isEncrypted(channel) ? Encryption.endOutput(channel) : channel.newSucceededFuture();
            var _ = ended.addListener(_ -> {
                var _ = ((DuplexChannel) channel).shutdownOutput();
                closeOnceDelivered(channel, wait);
            });
        });
    }

    static boolean isEncrypted(Channel channel) {
        return channel.pipeline().get(Encryption.HANDLER) != null;
    }

    private static void closeOnceDelivered(Channel channel, Duration wait) {
        Runnable check = () -> {
            if (channel.isActive()
                    && channel instanceof EpollSocketChannel socket
                    && socket.tcpInfo().state() == FIN_WAIT1) {
                closeOnceDelivered(channel, DELIVERY_POLL);
            } else {
                closeSocket(channel);
            }
        };
        var _ = channel.eventLoop().schedule(check, wait.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Goes past TLS, whose closing notice would vouch for all that came before it. */
    private static void closeSocket(Channel channel) {
        ChannelHandlerContext first = channel.pipeline().firstContext();
        if (first != null) {
            var _ = first.close();
        }
    }
}
