package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.sluice.model.Fingerprint;
import io.sluice.output.Rendering;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The ETags of one request. They are weak, since gzip and cursors change the bytes but not the rows. A page with a next
 * link gets a new tag every half hour, or a client that revalidates would keep a cursor past its expiry.
 */
final class EntityTags {
    private static final long HALF_HOUR_MILLIS = Duration.ofMinutes(30).toMillis();

    private final Call call;
    private final Target target;
    private final String definition;
    private final Rendering rendering;
    private final Links links;

    /** {@code definition} is as in {@link TableCall}. */
    EntityTags(Call call, Target target, String definition, Rendering rendering, Links links) {
        this.links = links;
        this.call = call;
        this.target = target;
        this.definition = definition;
        this.rendering = rendering;
    }

    String of(Fingerprint state, boolean hasNextLink) {
        Fingerprint tag = state.with(
                call.grants().access().identity(),
                definition,
                rendering.format().name(),
                rendering.numbers().name(),
                target.uri());
        return hasNextLink
                ? "W/\"" + tag.with(links.base(call)) + "-" + System.currentTimeMillis() / HALF_HOUR_MILLIS + "\""
                : "W/\"" + tag + "\"";
    }

    /** The current tag that the client says it holds, if any. */
    Optional<String> held(Fingerprint state) {
        String held = call.headers().get(HttpHeaderNames.IF_NONE_MATCH);
        return held == null
                ? Optional.empty()
                : Stream.of(of(state, false), of(state, true))
                        .filter(tag -> held.equals("*") || held.contains(tag.substring(2)))
                        .findFirst();
    }
}
