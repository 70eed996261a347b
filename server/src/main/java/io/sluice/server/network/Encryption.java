package io.sluice.server.network;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.UncheckedIOException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts TLS on connections. Only this class names Netty's TLS classes, so a server without TLS never loads them. */
public final class Encryption {
    /** The name in a pipeline of the handler that encrypts, once a client has begun a handshake. */
    public static final String HANDLER = "tls";

    private static final Logger LOG = LoggerFactory.getLogger(Encryption.class);

    /** Those with forward secrecy and authenticated encryption. */
    private static final List<String> CIPHERS = List.of(
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");

    private final SslContext context;
    private final Duration handshakeTime;

    public Encryption(Tls tls, Duration handshakeTime) {
        this.handshakeTime = handshakeTime;
        try {
            context = SslContextBuilder.forServer(tls.key(), tls.chain())
                    .protocols("TLSv1.3", "TLSv1.2")
                    .ciphers(CIPHERS)
                    .build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
        try {
            tls.chain().getFirst().checkValidity();
        } catch (CertificateException _) {
            LOG.warn(
                    "Clients will refuse tls.certificate: it is valid only from {} to {}",
                    tls.chain().getFirst().getNotBefore().toInstant(),
                    tls.chain().getFirst().getNotAfter().toInstant());
        }
    }

    /** For the front of a new connection's pipeline. It lets plain HTTP through, so that this can be refused in words. */
    public ChannelHandler newHandler() {
        return new OptionalSslHandler(context) {
            @Override
            protected String newSslHandlerName() {
                return HANDLER;
            }

            @Override
            protected SslHandler newSslHandler(ChannelHandlerContext channel, SslContext tls) {
                SslHandler handler = tls.newHandler(channel.alloc());
                handler.setHandshakeTimeoutMillis(handshakeTime.toMillis());
                // A slow reader needs the notice too, or it takes a whole response for a cut one.
                handler.setCloseNotifyFlushTimeoutMillis(0);
                return handler;
            }
        };
    }

    /** Tells the client of an encrypted connection that all has been sent. */
    public static ChannelFuture endOutput(Channel channel) {
        return ((SslHandler) channel.pipeline().get(HANDLER)).closeOutbound();
    }
}
