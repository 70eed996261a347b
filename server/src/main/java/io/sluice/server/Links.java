package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.sluice.server.network.Forwarded;
import io.sluice.server.network.TrustedProxies;
import java.net.URI;
import java.util.Optional;

/** Makes the link to a request's next page. */
final class Links {
    static final String AFTER = "$after";

    private final Optional<String> publicUrl;
    private final TrustedProxies proxies;

    Links(Optional<URI> publicUrl, TrustedProxies proxies) {
        this.publicUrl = publicUrl.map(url -> url.toASCIIString().replaceFirst("/+$", ""));
        this.proxies = proxies;
    }

    /** What links start with, for a request that the {@link Guard} has admitted. */
    String base(Call call) {
        if (publicUrl.isPresent()) {
            return publicUrl.get();
        }
        boolean secure = call.peer().encrypted();
        String host = call.headers().get(HttpHeaderNames.HOST);
        if (proxies.contains(call.peer().address())) {
            secure = Forwarded.scheme(call.headers())
                    .map("https"::equalsIgnoreCase)
                    .orElse(secure);
            host = Forwarded.host(call.headers())
                    .filter(name -> Guard.HOST.matcher(name).matches())
                    .orElse(host);
        }
        return (secure ? "https://" : "http://") + host;
    }

    static String next(String base, Target target, String cursor) {
        StringBuilder rest = new StringBuilder(target.rawPath()).append('?');
        for (int i = 0; i < target.parameters().size(); i++) {
            if (!target.parameters().get(i).getKey().equalsIgnoreCase(AFTER)) {
                rest.append(target.rawParameters().get(i)).append('&');
            }
        }
        target.functionKey().ifPresent(key -> rest.append(key).append('&'));
        String escaped = Target.forLink(rest.toString());
        if (escaped.length() > Limits.URL_BYTES + 1) {
            throw Limits.urlTooLong();
        }
        return base + escaped + AFTER + "=" + cursor;
    }
}
