package io.sluice.server;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.AsciiString;
import io.sluice.engine.Answer;
import io.sluice.engine.Engine;
import io.sluice.engine.Request;
import io.sluice.engine.Source;
import io.sluice.engine.SqlRequest;
import io.sluice.lake.Snapshot;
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
    private static final AsciiString LINK = AsciiString.cached("link");

    private record Writer(List<Plan.Output> columns, Map<String, String> rename, JsonObjects objects) {}

    private final Engine engine;
    private final Links links;

    /** The last writer for each hash of a column list. Races only cost a writer being made twice. */
    private final @Nullable Writer[] writers = new Writer[256];

    Responder(Engine engine, Links links) {
        this.engine = engine;
        this.links = links;
    }

    /** A page for JSON in its envelope, and else the whole result. */
    CompletableFuture<Reply> table(Call call, Target target, TableCall asked) {
        Query query = asked.query();
        call.exchange().asks(asked.table(), query);
        Rendering rendering = Negotiation.rendering(query.format(), call.headers(), asked.envelope());
        boolean paged = rendering.format() == Format.JSON && asked.envelope();
        EntityTags tags = new EntityTags(call, target, asked.definition(), rendering, links);
        Request request = new Request(
                asked.table(),
                paged ? query : firstPage(query, rendering.format()),
                asked.spelling(),
                call.grants().access(),
                rendering.numbers() == JsonNumbers.EXACT && rendering.format().nestsAsJson(),
                Negotiation.bypassesCache(call.headers()),
                state -> !query.usesClock() && tags.held(state).isPresent());
        return engine.answer(request, call.cancellation()).thenCompose(answer -> {
            Snapshot snapshot = answer.snapshot();
            call.exchange().version(snapshot.version());
            HttpHeaders headers = Reply.newHeaders().add(VERSION, Long.toString(snapshot.version()));
            if (!(answer instanceof Answer.Rows rows)) {
                tags.held(answer.state()).ifPresent(tag -> headers.add(HttpHeaderNames.ETAG, tag));
                return CompletableFuture.completedFuture(new Reply(HttpResponseStatus.NOT_MODIFIED, headers, null));
            }
            call.exchange().answeredBy(rows.source());
            if (!query.usesClock()) {
                headers.add(
                        HttpHeaderNames.ETAG,
                        tags.of(answer.state(), paged && rows.cursor().isPresent()));
            }
            if (!paged) {
                return whole(call, asked, rendering, rows, headers);
            }
            Optional<String> next = rows.cursor().map(cursor -> Links.next(links.base(call), target, cursor));
            next.ifPresent(link -> headers.add(LINK, "<" + link + ">; rel=\"next\""));
            Body body = new PageBody(rows.page(), writer(rows.columns(), asked.rename(), rendering.numbers()), next);
            return CompletableFuture.completedFuture(new Reply(HttpResponseStatus.OK, headers, body));
        });
    }

    /** The whole result of a SELECT. {@code format} is the value of {@code $format}. */
    CompletableFuture<Reply> select(Call call, SqlRequest sql, Optional<String> format, boolean envelope) {
        Rendering rendering = Negotiation.rendering(format, call.headers(), envelope);
        return engine.select(sql, call.cancellation()).thenCompose(result -> {
            HttpHeaders headers = Reply.newHeaders();
            call.exchange().answeredBy(Source.DUCKDB);
            describe(rendering.format(), "result", headers);
            return Streamer.SHARED.stream(call, headers, rendering, result.columns(), result.rows(), 0);
        });
    }

    private CompletableFuture<Reply> whole(
            Call call, TableCall asked, Rendering rendering, Answer.Rows rows, HttpHeaders headers) {
        Query query = asked.query();
        describe(rendering.format(), asked.table(), headers);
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
                    ? RowText.array(writer(rows.columns(), asked.rename(), rendering.numbers()), asked.envelope())
                    : rendering.text(fields(rows.columns(), asked.rename()));
            Body body = new TextBody(text, rows.page().batches());
            return CompletableFuture.completedFuture(new Reply(HttpResponseStatus.OK, headers, body));
        }
        return Streamer.SHARED.stream(
                call,
                headers,
                rendering,
                fields(rows.columns(), asked.rename()),
                new WholeResult(rows, call.cancellation()),
                rows.page().batches().retainedBytes());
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
}
