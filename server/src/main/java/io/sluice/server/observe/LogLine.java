package io.sluice.server.observe;

import io.netty.util.NetUtil;
import io.sluice.model.Effort;
import io.sluice.output.JsonBuffer;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a request as one line of JSON. For one thread, which reuses it. */
final class LogLine {
    private static final int MAX_NAME_LENGTH = 256;
    private static final int MAX_METHOD_LENGTH = 16;

    /** What was given as a table's name, but found none, may be any part of a mistyped URL. */
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.-]{0,63}");

    private final JsonBuffer out = new JsonBuffer(1024);
    private long second;
    private String upToSecond = "";

    /** Valid until the next call. */
    JsonBuffer of(Exchange exchange, boolean slow) {
        start();
        out.raw(",\"request_id\":\"").raw(exchange.id).raw('"');
        if (exchange.trace != null) {
            out.raw(",\"trace_id\":\"").raw(exchange.trace.traceId());
            out.raw("\",\"parent_id\":\"").raw(exchange.trace.parentId()).raw('"');
        }
        out.raw(",\"client\":\"").raw(NetUtil.toAddressString(exchange.client)).raw('"');
        text(",\"caller\":", exchange.caller, MAX_NAME_LENGTH);
        request(exchange);
        outcome(exchange);
        if (slow) {
            explanation(exchange);
        }
        return out.raw('}').raw('\n');
    }

    /** The line that stands for those that were lost. */
    JsonBuffer dropped(long lines) {
        start();
        return out.raw(",\"dropped\":").number(lines).raw('}').raw('\n');
    }

    private void start() {
        long now = System.currentTimeMillis();
        if (now / 1000 != second) {
            second = now / 1000;
            upToSecond =
                    "{\"time\":\"" + Instant.ofEpochSecond(second).toString().replace('Z', '.');
        }
        out.clear();
        long millis = now % 1000;
        out.raw(upToSecond).number(millis / 100).number(millis / 10 % 10).number(millis % 10);
        out.raw('Z').raw('"');
    }

    private void request(Exchange exchange) {
        boolean bound = exchange.table != null && exchange.isBound();
        String table = exchange.table != null
                        && (bound
                                || exchange.route != null
                                || PLAIN_NAME.matcher(exchange.table).matches())
                ? exchange.table
                : null;
        String path = exchange.route != null ? exchange.route : table != null ? "/api/" + table : exchange.door.path();
        text(",\"method\":", exchange.method, MAX_METHOD_LENGTH);
        text(",\"path\":", path, MAX_NAME_LENGTH);
        if (bound && exchange.query != null) {
            text(",\"query\":", QueryShape.of(exchange.query), QueryShape.MAX_LENGTH);
        }
        text(",\"table\":", table, MAX_NAME_LENGTH);
        if (exchange.hasVersion) {
            out.raw(",\"version\":").number(exchange.version);
        }
        if (!exchange.effort().isEmpty()) {
            tables(exchange.effort().tables());
        }
    }

    private void tables(Map<String, Long> versions) {
        String before = ",\"tables\":[{\"table\":";
        for (Map.Entry<String, Long> read : versions.entrySet()) {
            text(before, read.getKey(), MAX_NAME_LENGTH);
            out.raw(",\"version\":").number(read.getValue());
            before = "},{\"table\":";
        }
        out.raw(versions.isEmpty() ? "" : "}]");
    }

    private void outcome(Exchange exchange) {
        if (exchange.engine != null) {
            out.raw(",\"engine\":\"").raw(exchange.engine.toString()).raw('"');
        }
        out.raw(",\"status\":").number(exchange.status);
        if (exchange.error != null) {
            out.raw(",\"error\":\"").raw(exchange.error.name()).raw('"');
        }
        out.raw(",\"bytes\":").number(exchange.bytes);
        out.raw(",\"duration_ms\":").raw(Text.millis(exchange.nanosToEnd));
        out.raw(exchange.aborted ? ",\"aborted\":true" : ",\"aborted\":false");
    }

    private void explanation(Exchange exchange) {
        Effort effort = exchange.effort();
        out.raw(",\"slow\":{\"why\":[");
        String between = "";
        for (Effort.Detour detour : effort.detours()) {
            out.raw(between).string(Effort.label(detour));
            between = ",";
        }
        out.raw(']');
        time("sign_in", exchange.nanosToCaller);
        for (Effort.Wait wait : Effort.Wait.values()) {
            time(Effort.label(wait), effort.nanos(wait));
        }
        time("engine", exchange.engineNanos);
        time("send", exchange.nanosToEnd - exchange.nanosToHead);
        for (Effort.Count count : Effort.Count.values()) {
            out.raw(',').string(Effort.label(count)).raw(':').number(effort.total(count));
        }
        out.raw('}');
    }

    private void time(String name, long nanos) {
        out.raw(",\"").raw(name).raw("_ms\":").raw(Text.millis(nanos));
    }

    private void text(String before, @Nullable String value, int length) {
        if (value != null && !value.isEmpty()) {
            out.raw(before).string(Text.tame(value, length));
        }
    }
}
