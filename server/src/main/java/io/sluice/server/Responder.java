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
import io.sluice.engine.SqlRequest;
import io.sluice.lake.Snapshot;
import io.sluice.model.Cancellation;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Plan;
import io.sluice.model.query.Query;
import io.sluice.model.query.QueryLimits;
import io.sluice.model.type.Field;
import io.sluice.output.Format;
import io.sluice.output.JsonNumbers;
import io.sluice.output.JsonObjects;
import io.sluice.output.Rendering;
import io.sluice.output.RowText;
import io.sluice.server.route.Renaming;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers a door's query over HTTP, in the format that the client asks for. */
final class Responder {
    private static final AsciiString VERSION = AsciiString.cached("sluice-version");
    private static final AsciiString COUNT = AsciiString.cached("sluice-count");
    private static final AsciiString TIMING = AsciiString.cached("server-timing");
    private static final AsciiString LINK = AsciiString.cached("link");
    private static final AsciiString VARY = AsciiString.cached("accept, accept-encoding");

    private record Writer(List<Plan.Output> columns, Map<String, String> rename, JsonObjects objects) {}

    private final Engine engine;
    private final Links links;

    /** The last writer for each hash of a column list. Races only cost a writer being made twice. */
    private final @Nullable Writer[] writers = new Writer[256];

    Responder(Engine engine, Optional<URI> publicUrl) {
        this.engine = engine;
        links = new Links(publicUrl);
    }

    /** A page for JSON in its envelope, and else the whole result. */
    CompletableFuture<Reply> table(HttpRequest http, Target target, TableCall call, Cancellation cancellation) {
        long start = System.nanoTime();
        Query query = call.query();
        Rendering rendering = Negotiation.rendering(query.format(), http.headers(), call.envelope());
        boolean paged = rendering.format() == Format.JSON && call.envelope();
        EntityTags tags = new EntityTags(http, Policy.ALLOW_ALL, call.definition(), rendering, links);
        Request request = new Request(
                call.table(),
                paged ? query : firstPage(query, rendering.format()),
                call.spelling(),
                Access.ALL,
                rendering.numbers() == JsonNumbers.EXACT && rendering.format().nestsAsJson(),
                Negotiation.bypassesCache(http.headers()),
                state -> !query.usesClock() && tags.held(state).isPresent());
        return engine.answer(request, cancellation).thenCompose(answer -> {
            Snapshot snapshot = answer.snapshot();
            HttpHeaders headers = Reply.newHeaders()
                    .add(VERSION, Long.toString(snapshot.version()))
                    .add(HttpHeaderNames.VARY, VARY);
            if (!(answer instanceof Answer.Rows rows)) {
                tags.held(answer.state()).ifPresent(tag -> headers.add(HttpHeaderNames.ETAG, tag));
                return CompletableFuture.completedFuture(new Reply(HttpResponseStatus.NOT_MODIFIED, headers, null));
            }
            headers.add(TIMING, timing(rows.source(), System.nanoTime() - start));
            if (!query.usesClock()) {
                headers.add(
                        HttpHeaderNames.ETAG,
                        tags.of(answer.state(), paged && rows.cursor().isPresent()));
            }
            if (!paged) {
                return whole(http, call, rendering, rows, headers, cancellation);
            }
            Optional<String> next = rows.cursor().map(cursor -> Links.next(links.base(http.headers()), target, cursor));
            next.ifPresent(link -> headers.add(LINK, "<" + link + ">; rel=\"next\""));
            Body body = new PageBody(rows.page(), writer(rows.columns(), call.rename(), rendering.numbers()), next);
            return CompletableFuture.completedFuture(new Reply(HttpResponseStatus.OK, headers, body));
        });
    }

    /** The whole result of a SELECT. {@code format} is the value of {@code $format}. */
    CompletableFuture<Reply> select(
            HttpRequest http, SqlRequest sql, Optional<String> format, boolean envelope, Cancellation cancellation) {
        long start = System.nanoTime();
        Rendering rendering = Negotiation.rendering(format, http.headers(), envelope);
        return engine.select(sql, cancellation).thenCompose(result -> {
            HttpHeaders headers = Reply.newHeaders()
                    .add(TIMING, timing(Source.DUCKDB, System.nanoTime() - start))
                    .add(HttpHeaderNames.VARY, VARY);
            describe(rendering.format(), "result", headers);
            return Streamer.SHARED.stream(http, headers, rendering, result.columns(), result.rows(), 0, cancellation);
        });
    }

    private CompletableFuture<Reply> whole(
            HttpRequest http,
            TableCall call,
            Rendering rendering,
            Answer.Rows rows,
            HttpHeaders headers,
            Cancellation cancellation) {
        Query query = call.query();
        describe(rendering.format(), call.table(), headers);
        rows.page().count().ifPresent(count -> {
            if (query.count()) {
                headers.add(COUNT, Long.toString(count));
            }
            if (query.after().isEmpty()) {
                rendering
                        .format()
                        .requireRoomFor(
                                Math.min(count - query.skip(), query.top().orElse(count)));
            }
        });
        if (rows.remainder().isEmpty() && rendering.format().isText()) {
            RowText text = rendering.format() == Format.JSON
                    ? RowText.array(writer(rows.columns(), call.rename(), rendering.numbers()), call.envelope())
                    : rendering.text(fields(rows.columns(), call.rename()));
            Body body = new TextBody(text, rows.page().batches());
            return CompletableFuture.completedFuture(new Reply(HttpResponseStatus.OK, headers, body));
        }
        return Streamer.SHARED.stream(
                http,
                headers,
                rendering,
                fields(rows.columns(), call.rename()),
                new WholeResult(rows, cancellation),
                rows.page().batches().retainedBytes(),
                cancellation);
    }

    /** The largest page, so that most results need no stream. A count lets too many rows be refused at once. */
    private static Query firstPage(Query query, Format format) {
        return new Query(
                query.equalities(),
                query.apply(),
                query.filter(),
                query.count() || !format.hasRoomFor(query.top().orElse(Long.MAX_VALUE)),
                query.orderBy(),
                query.skip(),
                query.top(),
                query.select(),
                query.expand(),
                QueryLimits.MAX_PAGE_SIZE,
                query.after(),
                query.version(),
                query.asOf(),
                query.format(),
                query.usesClock());
    }

    private static void describe(Format format, String name, HttpHeaders headers) {
        headers.add(HttpHeaderNames.CONTENT_TYPE, format.contentType());
        if (format != Format.JSON && format != Format.NDJSON) {
            String file = name.replaceAll("[^\\w.-]", "_") + "." + (format == Format.CSV_EXACT ? Format.CSV : format);
            headers.add(HttpHeaderNames.CONTENT_DISPOSITION, "attachment; filename=\"" + file + "\"");
        }
    }

    private JsonObjects writer(List<Plan.Output> columns, Map<String, String> rename, JsonNumbers numbers) {
        int hash = columns.isEmpty() ? 0 : columns.get(0).name().hashCode() + 31 * columns.size();
        int slot = (hash + rename.size()) & (writers.length - 1);
        Writer writer = writers[slot];
        if (writer == null
                || writer.objects().numbers() != numbers
                || !writer.columns().equals(columns)
                || !writer.rename().equals(rename)) {
            writer = new Writer(columns, rename, new JsonObjects(fields(columns, rename), numbers));
            writers[slot] = writer;
        }
        return writer.objects();
    }

    private static List<Field> fields(List<Plan.Output> columns, Map<String, String> rename) {
        List<String> names =
                Renaming.apply(rename, columns.stream().map(Plan.Output::name).toList());
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Field(names.get(i), columns.get(i).term().type()))
                .toList();
    }

    private static String timing(Source source, long nanos) {
        long micros = nanos / 1000;
        long fraction = micros % 1000;
        return source + ";dur=" + micros / 1000 + (fraction < 10 ? ".00" : fraction < 100 ? ".0" : ".") + fraction;
    }
}
