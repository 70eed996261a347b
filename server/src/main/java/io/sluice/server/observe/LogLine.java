package io.sluice.server.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.NetUtil;
import io.sluice.model.Effort;
import java.net.InetAddress;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes requests as lines of JSON. For one thread, as it keeps the text that the next line is likely to repeat. */
final class LogLine {
    private static final int MAX_NAME_LENGTH = 256;
    private static final int MAX_METHOD_LENGTH = 16;

    /** What was given as a table's name, but found none, may be any part of a mistyped URL. */
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.-]{0,63}");

    private final StringBuilder out = new StringBuilder();
    private long second;
    private String upToSecond = "";
    private @Nullable InetAddress client;
    private String clientText = "";

    byte[] of(Exchange exchange, boolean slow) {
        start();
        out.append("Z\",\"request_id\":\"").append(exchange.id);
        if (exchange.trace != null) {
            out.append("\",\"trace_id\":\"").append(exchange.trace.traceId());
            out.append("\",\"parent_id\":\"").append(exchange.trace.parentId());
        }
        if (!exchange.client.equals(client)) {
            client = exchange.client;
            clientText = NetUtil.toAddressString(exchange.client);
        }
        out.append("\",\"client\":\"").append(clientText).append('"');
        text(",\"caller\":\"", exchange.caller, MAX_NAME_LENGTH);
        request(exchange);
        outcome(exchange);
        if (slow) {
            explanation(exchange);
        }
        return end();
    }

    /** The line that stands for those that were lost. */
    byte[] dropped(long lines) {
        start();
        out.append("Z\",\"dropped\":").append(lines);
        return end();
    }

    /** Up to the time's last digit. */
    private void start() {
        long now = System.currentTimeMillis();
        if (now / 1000 != second) {
            second = now / 1000;
            upToSecond =
                    "{\"time\":\"" + Instant.ofEpochSecond(second).toString().replace('Z', '.');
        }
        out.setLength(0);
        Text.thousandths(out.append(upToSecond), now);
    }

    private byte[] end() {
        return out.append("}\n").toString().getBytes(UTF_8);
    }

    private void request(Exchange exchange) {
        boolean bound = exchange.table != null && exchange.isBound();
        String table = exchange.table != null
                        && (bound
                                || exchange.route != null
                                || PLAIN_NAME.matcher(exchange.table).matches())
                ? exchange.table
                : null;
        text(",\"method\":\"", exchange.method, MAX_METHOD_LENGTH);
        if (exchange.route == null && table != null) {
            text(",\"path\":\"/api/", table, MAX_NAME_LENGTH);
        } else {
            text(",\"path\":\"", exchange.route != null ? exchange.route : exchange.door.path(), MAX_NAME_LENGTH);
        }
        if (bound && exchange.query != null) {
            text(",\"query\":\"", QueryShape.of(exchange.query), QueryShape.MAX_LENGTH);
        }
        text(",\"table\":\"", table, MAX_NAME_LENGTH);
        if (exchange.hasVersion) {
            out.append(",\"version\":").append(exchange.version);
        }
        if (!exchange.effort().isEmpty()) {
            tables(exchange.effort().tables());
        }
    }

    private void tables(Map<String, Long> versions) {
        String before = ",\"tables\":[{\"table\":\"";
        for (Map.Entry<String, Long> read : versions.entrySet()) {
            text(before, read.getKey(), MAX_NAME_LENGTH);
            out.append(",\"version\":").append(read.getValue());
            before = "},{\"table\":\"";
        }
        out.append(versions.isEmpty() ? "" : "}]");
    }

    private void outcome(Exchange exchange) {
        if (exchange.engine != null) {
            out.append(",\"engine\":\"").append(exchange.engine).append('"');
        }
        out.append(",\"status\":").append(exchange.status);
        if (exchange.error != null) {
            out.append(",\"error\":\"").append(exchange.error).append('"');
        }
        out.append(",\"bytes\":").append(exchange.bytes);
        Text.millis(out.append(",\"duration_ms\":"), exchange.nanosToEnd);
        out.append(exchange.aborted ? ",\"aborted\":true" : ",\"aborted\":false");
    }

    private void explanation(Exchange exchange) {
        Effort effort = exchange.effort();
        out.append(",\"slow\":{\"why\":[");
        String between = "";
        for (Effort.Detour detour : effort.detours()) {
            out.append(between).append('"').append(Effort.label(detour)).append('"');
            between = ",";
        }
        out.append(']');
        time("sign_in", exchange.nanosToCaller);
        for (Effort.Wait wait : Effort.Wait.values()) {
            time(Effort.label(wait), effort.nanos(wait));
        }
        time("engine", exchange.engineNanos);
        time("send", exchange.nanosToEnd - exchange.nanosToHead);
        for (Effort.Count count : Effort.Count.values()) {
            out.append(",\"").append(Effort.label(count)).append("\":").append(effort.total(count));
        }
        out.append('}');
    }

    private void time(String name, long nanos) {
        Text.millis(out.append(",\"").append(name).append("_ms\":"), nanos);
    }

    /** {@code before} has the opening quote. Tamed text has only two characters left to escape. */
    private void text(String before, @Nullable String value, int length) {
        if (value != null && !value.isEmpty()) {
            String escaped = Text.isPlain(value, length)
                    ? value
                    : Text.tame(value, length).replace("\\", "\\\\").replace("\"", "\\\"");
            out.append(before).append(escaped).append('"');
        }
    }
}
