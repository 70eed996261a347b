package io.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.sluice.engine.SqlRequest;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.query.QueryParser;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** {@code POST /sql}. */
final class SqlDoor {
    private final Responder responder;
    private final Guard guard;

    SqlDoor(Responder responder, Guard guard) {
        this.responder = responder;
        this.guard = guard;
    }

    CompletableFuture<Reply> answer(Call call, Target target) {
        if (!call.grants().sql()) {
            throw new SluiceException(
                    ErrorCode.FORBIDDEN, "This caller may not run SQL. That takes a role with `sql: true`.");
        }
        HttpRequest http = call.http();
        if (!http.method().equals(HttpMethod.POST)) {
            call.exchange().failed(ErrorCode.METHOD_NOT_ALLOWED);
            Reply refusal = Reply.error(ErrorCode.METHOD_NOT_ALLOWED, "Use POST, with the SELECT as the body.");
            refusal.headers().set(HttpHeaderNames.ALLOW, "POST");
            return CompletableFuture.completedFuture(refusal);
        }
        guard.requireSameOrigin(http.headers());
        Optional<String> format = format(target);
        requirePlainBody(http);
        return call.body().thenCompose(body -> {
            SqlRequest sql = SqlBody.parse(text(http, body), call.grants().access());
            return responder.select(call, sql, format, true);
        });
    }

    private static Optional<String> format(Target target) {
        for (Map.Entry<String, String> parameter : target.parameters()) {
            if (!parameter.getKey().equalsIgnoreCase("$format")) {
                throw new SluiceException(
                        ErrorCode.UNKNOWN_OPTION,
                        "/sql has no option " + Names.quote(parameter.getKey())
                                + ", only $format. The SELECT and its parameters go in the body.");
            }
        }
        return QueryParser.parse(target.parameters()).format();
    }

    /** Whatever its type is said to be: curl calls all that it posts a form. */
    private static void requirePlainBody(HttpRequest http) {
        if (http.headers().get(HttpHeaderNames.CONTENT_TYPE, "").startsWith("multipart/")
                || !http.headers()
                        .get(HttpHeaderNames.CONTENT_ENCODING, "identity")
                        .equals("identity")) {
            throw new SluiceException(
                    ErrorCode.UNSUPPORTED_MEDIA_TYPE,
                    "Send the body as text/plain or application/json, without compression.");
        }
    }

    private static String text(HttpRequest http, ByteBuffer body) {
        Charset charset = HttpUtil.getCharset(http, UTF_8);
        try {
            String text = charset.newDecoder().decode(body).toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY, "The body is not valid " + charset + ". Send it as UTF-8.", e);
        }
    }
}
