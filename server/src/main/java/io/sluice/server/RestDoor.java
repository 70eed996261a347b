package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.AsciiString;
import io.sluice.engine.Answer;
import io.sluice.engine.Engine;
import io.sluice.engine.Request;
import io.sluice.engine.Source;
import io.sluice.lake.Snapshot;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Plan;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryParser;
import io.sluice.model.type.Field;
import io.sluice.output.JsonNumbers;
import io.sluice.output.JsonObjects;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code /api/TABLE}, optionally followed by {@code /COLUMN/VALUE} pairs. */
final class RestDoor {
    private static final AsciiString VERSION = AsciiString.cached("sluice-version");
    private static final AsciiString TIMING = AsciiString.cached("server-timing");
    private static final AsciiString LINK = AsciiString.cached("link");
    private static final AsciiString VARY = AsciiString.cached("accept, accept-encoding");

    /** Options that a client may change from one page to the next. */
    private static final Set<String> PER_PAGE = Set.of(Links.AFTER, "$first", "$count", "$format");

    private record Writer(List<Plan.Output> columns, JsonObjects objects) {}

    private final Engine engine;
    private final Links links;

    /** The last writer for each hash of a column list. Races only cost a writer being made twice. */
    private final @Nullable Writer[] writers = new Writer[256];

    RestDoor(Engine engine, Optional<URI> publicUrl) {
        this.engine = engine;
        links = new Links(publicUrl);
    }

    CompletableFuture<Reply> get(HttpRequest http, Target target, Cancellation cancellation) {
        long start = System.nanoTime();
        List<Map.Entry<String, String>> parameters = parameters(target);
        Query query = QueryParser.parse(parameters);
        JsonNumbers numbers = Negotiation.json(query.format(), http.headers());
        boolean bypass = Negotiation.bypassesCache(http.headers());
        Policy policy = Policy.ALLOW_ALL;
        EntityTags tags = new EntityTags(http, policy, numbers, links);
        Request request = new Request(
                target.segments().get(1),
                query,
                () -> spelling(parameters),
                Access.ALL,
                numbers == JsonNumbers.EXACT,
                bypass,
                snapshot -> !query.usesClock() && tags.held(snapshot).isPresent());
        return engine.answer(request, cancellation).thenApply(answer -> {
            Snapshot snapshot = answer.snapshot();
            Reply reply;
            if (answer instanceof Answer.Rows rows) {
                Optional<String> next =
                        rows.cursor().map(cursor -> Links.next(links.base(http.headers()), target, cursor));
                reply = Reply.of(
                        HttpResponseStatus.OK, new PageBody(rows.page(), writer(rows.columns(), numbers), next));
                HttpHeaders headers = reply.headers().add(TIMING, timing(rows.source(), System.nanoTime() - start));
                next.ifPresent(link -> headers.add(LINK, "<" + link + ">; rel=\"next\""));
                if (!query.usesClock()) {
                    headers.add(HttpHeaderNames.ETAG, tags.of(snapshot, next.isPresent()));
                }
            } else {
                reply = Reply.of(HttpResponseStatus.NOT_MODIFIED, null);
                tags.held(snapshot).ifPresent(tag -> reply.headers().add(HttpHeaderNames.ETAG, tag));
            }
            reply.headers().add(VERSION, Long.toString(snapshot.version())).add(HttpHeaderNames.VARY, VARY);
            return reply;
        });
    }

    private static List<Map.Entry<String, String>> parameters(Target target) {
        List<String> path = target.segments();
        if (path.size() == 2) {
            return target.parameters();
        }
        List<Map.Entry<String, String>> parameters = new ArrayList<>(target.parameters());
        for (int i = 2; i < path.size(); i += 2) {
            if (path.get(i).startsWith("$")) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        Names.quote(path.get(i))
                                + " is not a column. Options go after the question mark, as in ?$count=true.");
            }
            if (i + 1 == path.size()) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        Names.quote(path.get(i))
                                + " has no value. After the table, a path has pairs: /api/TABLE/COLUMN/VALUE."
                                + (i == 2 ? " A table in a subfolder is named FOLDER.TABLE." : ""));
            }
            parameters.add(Map.entry(path.get(i), path.get(i + 1)));
        }
        return parameters;
    }

    private static String spelling(List<Map.Entry<String, String>> parameters) {
        return parameters.stream()
                .filter(parameter -> !PER_PAGE.contains(parameter.getKey().toLowerCase(Locale.ROOT)))
                .map(parameter -> parameter.getKey().length() + ":" + parameter.getKey()
                        + parameter.getValue().length() + ":" + parameter.getValue())
                .sorted()
                .collect(Collectors.joining());
    }

    private JsonObjects writer(List<Plan.Output> columns, JsonNumbers numbers) {
        int hash = columns.isEmpty() ? 0 : columns.get(0).name().hashCode() + 31 * columns.size();
        int slot = hash & (writers.length - 1);
        Writer writer = writers[slot];
        if (writer == null
                || writer.objects().numbers() != numbers
                || !writer.columns().equals(columns)) {
            writer = new Writer(
                    columns,
                    new JsonObjects(
                            columns.stream()
                                    .map(column -> new Field(
                                            column.name(), column.term().type()))
                                    .toList(),
                            numbers));
            writers[slot] = writer;
        }
        return writer.objects();
    }

    private static String timing(Source source, long nanos) {
        long micros = nanos / 1000;
        long fraction = micros % 1000;
        return source + ";dur=" + micros / 1000 + (fraction < 10 ? ".00" : fraction < 100 ? ".0" : ".") + fraction;
    }
}
