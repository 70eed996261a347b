package io.sluice.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;

/**
 * A kept-alive HTTP/1.1 connection over a blocking socket. It shares the cores with the server that it measures, so it
 * does less than a general client would: for a small request, one write and one read.
 */
final class HttpConnection implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 120_000;

    private final String serverName;
    private final Socket socket;
    private final String requestEnd;
    private final byte[] buffer = new byte[64 * 1024];
    private int position;
    private int limit;

    HttpConnection(String serverName, int port) throws IOException {
        this.serverName = serverName;
        this.requestEnd = " HTTP/1.1\r\nHost: " + Server.HOST + ":" + port + "\r\nCache-Control: no-cache\r\n\r\n";
        this.socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(TIMEOUT_MILLIS);
    }

    /** Gives the engine that {@code Server-Timing} names, or an empty string. Any status but 200 is an exception. */
    String get(String path, OutputStream body) throws IOException {
        socket.getOutputStream().write(("GET " + path + requestEnd).getBytes(ISO_8859_1));
        return response(path, body);
    }

    void post(String path, String text, OutputStream body) throws IOException {
        String head = "POST " + path + requestEnd.stripTrailing() + "\r\nContent-Type: text/plain\r\nContent-Length: "
                + text.getBytes(UTF_8).length;
        socket.getOutputStream().write((head + "\r\n\r\n" + text).getBytes(UTF_8));
        response(path, body);
    }

    private String response(String path, OutputStream body) throws IOException {
        String status = line();
        String engine = "";
        int length = -1;
        for (String header = line(); !header.isEmpty(); header = line()) {
            if (isNamed(header, "content-length:")) {
                length = Integer.parseInt(value(header));
            } else if (isNamed(header, "server-timing:")) {
                engine = value(header).split(";", 2)[0];
            }
        }
        if (!status.startsWith("HTTP/1.1 200")) {
            ByteArrayOutputStream error = new ByteArrayOutputStream();
            readBody(length, error);
            throw new IOException(serverName + " gave " + status + " for " + path + ": " + error.toString(UTF_8));
        }
        readBody(length, body);
        return engine;
    }

    private static boolean isNamed(String header, String name) {
        return header.regionMatches(true, 0, name, 0, name.length());
    }

    private static String value(String header) {
        return header.substring(header.indexOf(':') + 1).trim();
    }

    /** A body without a length is chunked. */
    private void readBody(int length, OutputStream body) throws IOException {
        if (length >= 0) {
            copy(length, body);
            return;
        }
        int chunk;
        do {
            chunk = Integer.parseInt(line(), 16);
            copy(chunk, body);
            line();
        } while (chunk > 0);
    }

    private void copy(int length, OutputStream body) throws IOException {
        for (int left = length; left > 0; ) {
            fill();
            int part = Math.min(left, limit - position);
            body.write(buffer, position, part);
            position += part;
            left -= part;
        }
    }

    private String line() throws IOException {
        fill();
        int start = position;
        while (position < limit) {
            if (buffer[position++] == '\n') {
                return new String(buffer, start, position - start, ISO_8859_1).stripTrailing();
            }
        }
        return (new String(buffer, start, limit - start, ISO_8859_1) + line()).stripTrailing();
    }

    private void fill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = socket.getInputStream().read(buffer);
            if (limit < 0) {
                throw new EOFException(serverName + " closed the connection");
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
