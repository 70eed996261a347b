package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.sluice.model.Fingerprint;
import io.sluice.model.bind.Policy;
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

    private final HttpRequest request;
    private final Policy policy;
    private final String definition;
    private final Rendering rendering;
    private final Links links;

    /** {@code definition} is as in {@link TableCall}. */
    EntityTags(HttpRequest request, Policy policy, String definition, Rendering rendering, Links links) {
        this.links = links;
        this.request = request;
        this.policy = policy;
        this.definition = definition;
        this.rendering = rendering;
    }

    String of(Fingerprint state, boolean hasNextLink) {
        Fingerprint tag = state.with(
                policy.identity(),
                definition,
                rendering.format().name(),
                rendering.numbers().name(),
                request.uri());
        return hasNextLink
                ? "W/\"" + tag.with(links.base(request.headers())) + "-" + System.currentTimeMillis() / HALF_HOUR_MILLIS
                        + "\""
                : "W/\"" + tag + "\"";
    }

    /** The current tag that the client says it holds, if any. */
    Optional<String> held(Fingerprint state) {
        String held = request.headers().get(HttpHeaderNames.IF_NONE_MATCH);
        return held == null
                ? Optional.empty()
                : Stream.of(of(state, false), of(state, true))
                        .filter(tag -> held.equals("*") || held.contains(tag.substring(2)))
                        .findFirst();
    }
}
