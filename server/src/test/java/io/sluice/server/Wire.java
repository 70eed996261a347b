package io.sluice.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One loopback connection, for what an HTTP client would refuse to send or would hide. */
final class Wire implements AutoCloseable {
    private final Socket socket;
    private final InputStream in;

    Wire(int port) throws IOException {
        this(port, new Socket());
    }

    /** {@code socket} is not connected yet, and may be one for TLS. */
    Wire(int port, Socket socket) throws IOException {
        this.socket = socket;
        socket.setReceiveBufferSize(64 * 1024);
        socket.setSoTimeout(30_000);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        in = new BufferedInputStream(socket.getInputStream());
    }

    /** A request without a body. {@code start} is its method and target. */
    static String request(String start, String... headers) {
        return start + " HTTP/1.1\r\nHost: localhost\r\n" + String.join("\r\n", headers)
                + (headers.length == 0 ? "\r\n" : "\r\n\r\n");
    }

    static String post(String target, String body, String... headers) {
        String length = "Content-Length: " + body.getBytes(UTF_8).length;
        return request(
                        "POST " + target,
                        Stream.concat(Stream.of(length), Stream.of(headers)).toArray(String[]::new))
                + body;
    }

    static Response exchange(int port, String request) {
        try (Wire wire = new Wire(port)) {
            return wire.send(request).read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Wire send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return this;
    }

    Response read() throws IOException {
        return readBody(readHead());
    }

    Response readHead() throws IOException {
        int status = Integer.parseInt(line().substring("HTTP/1.1 ".length(), "HTTP/1.1 200".length()));
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] parts = line.split(": ", 2);
            headers.merge(parts[0], parts[1], (first, second) -> first + ", " + second);
        }
        return new Response(status, headers, new byte[0]);
    }

    Response readBody(Response head) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        if (head.header("Content-Length") != null) {
            body.write(exactly(Integer.parseInt(head.header("Content-Length"))));
        } else if (head.header("Transfer-Encoding") != null) {
            for (int size = -1; size != 0; line()) {
                size = Integer.parseInt(line(), 16);
                body.write(exactly(size));
            }
        } else if (head.status() != 304 && head.status() != 204) {
            in.transferTo(body);
        }
        return new Response(head.status(), head.headers(), body.toByteArray());
    }

    /** Waits for the next byte, and says whether the server closed instead. */
    boolean hasEnded() throws IOException {
        return in.read() < 0;
    }

    boolean hasInput() throws IOException {
        return in.available() > 0;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private byte[] exactly(int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (byte next = exactly(1)[0]; next != '\n'; next = exactly(1)[0]) {
            line.write(next);
        }
        return line.toString(ISO_8859_1).stripTrailing();
    }
}
