package io.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.sluice.fuzz.Inputs;
import io.sluice.model.bind.Access;
import java.util.Optional;

/** Any text is read, or refused with a message, as the body of {@code /sql} and as the headers that pick a format. */
public final class BodyFuzzer {
    private BodyFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        Inputs.unlessRefused(() -> SqlBody.parse(text, Access.ALL));
        HttpHeaders headers =
                Reply.newHeaders().add(HttpHeaderNames.ACCEPT, text).add(HttpHeaderNames.ACCEPT_ENCODING, text);
        Negotiation.acceptsGzip(headers);
        Inputs.unlessRefused(() -> Negotiation.rendering(Optional.empty(), headers, true));
        Inputs.unlessRefused(() -> Negotiation.rendering(Optional.of(text), Reply.newHeaders(), true));
    }
}
