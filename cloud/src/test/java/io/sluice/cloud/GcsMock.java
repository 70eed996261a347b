package io.sluice.cloud;

import static java.util.Objects.requireNonNullElse;

import io.sluice.cloud.MockServer.Request;
import io.sluice.cloud.MockServer.Response;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The part of Google Cloud Storage's JSON API that Sluice calls, for a bucket named {@code lake}. */
@SuppressWarnings("ArrayRecordComponent") // contents are never compared or changed
final class GcsMock implements Function<Request, Response> {
    static final int PAGE = 7;
    private static final String OBJECTS = "/storage/v1/b/lake/o";

    private record Stored(byte[] content, Instant updated, long generation) {}

    private final NavigableMap<String, Stored> objects = new ConcurrentSkipListMap<>();
    private final Map<String, ByteArrayOutputStream> sessions = new ConcurrentHashMap<>();
    private final AtomicLong generations = new AtomicLong();

    @Override
    public Response apply(Request request) {
        String path = request.uri().getRawPath();
        if (path.equals("/upload" + OBJECTS)
                && request.method().equals("POST")
                && "0".equals(request.parameter("ifGenerationMatch"))) {
            String name = request.parameter("name");
            Stored stored = new Stored(request.body(), Instant.now(), generations.incrementAndGet());
            return objects.putIfAbsent(name, stored) == null
                    ? Response.json(200, describe(name))
                    : Response.status(412);
        }
        if (path.equals("/upload" + OBJECTS)) {
            return resumable(request);
        }
        if (path.equals(OBJECTS)) {
            return list(request);
        }
        String name = path.matches(OBJECTS + "/[^/]+") ? request.uri().getPath().substring(OBJECTS.length() + 1) : "";
        if (!objects.containsKey(name)) {
            return Response.json(404, Map.of("error", Map.of("code", 404)));
        }
        return "media".equals(request.parameter("alt"))
                ? media(objects.get(name), request.header("Range"))
                : Response.json(200, describe(name));
    }

    /** Keeps only half of an upload's first part, as the service may. */
    private Response resumable(Request request) {
        if (request.method().equals("POST")) {
            String id = UUID.randomUUID().toString();
            sessions.put(id, new ByteArrayOutputStream());
            return new Response(200, Map.of("Location", request.uri() + "&upload_id=" + id), new byte[0]);
        }
        ByteArrayOutputStream kept = sessions.get(request.parameter("upload_id"));
        if (request.method().equals("DELETE")) {
            sessions.remove(request.parameter("upload_id"));
            return Response.status(499);
        }
        String[] range = request.header("Content-Range").split("[ /-]", 4);
        int known = kept.size() - Integer.parseInt(range[1]);
        kept.write(request.body(), known, kept.size() == 0 ? request.body().length / 2 : request.body().length - known);
        if (kept.size() < Integer.parseInt(range[3])) {
            return new Response(308, Map.of("Range", "bytes=0-" + (kept.size() - 1)), new byte[0]);
        }
        String name = request.parameter("name");
        objects.put(name, new Stored(kept.toByteArray(), Instant.now(), generations.incrementAndGet()));
        return Response.json(200, describe(name));
    }

    private Response list(Request request) {
        String prefix = request.parameter("prefix");
        String token = requireNonNullElse(request.parameter("pageToken"), "");
        boolean folding = request.parameter("delimiter") != null;
        List<String> names = objects.tailMap(requireNonNullElse(request.parameter("startOffset"), "")).keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> folding && name.indexOf('/', prefix.length()) >= 0
                        ? name.substring(0, name.indexOf('/', prefix.length()) + 1)
                        : name)
                .distinct()
                .filter(name -> name.compareTo(token) > 0)
                .limit(PAGE)
                .toList();
        Map<String, Object> page = new HashMap<>();
        Map<Boolean, List<String>> isFolder =
                names.stream().collect(Collectors.partitioningBy(name -> name.endsWith("/")));
        if (!isFolder.get(true).isEmpty()) {
            page.put("prefixes", isFolder.get(true));
        }
        if (!isFolder.get(false).isEmpty()) {
            page.put("items", isFolder.get(false).stream().map(this::describe).toList());
        }
        if (names.size() == PAGE) {
            page.put("nextPageToken", names.get(PAGE - 1));
        }
        return Response.json(200, page);
    }

    private static Response media(Stored object, String range) {
        String[] ends = range.substring("bytes=".length()).split("-", 2);
        int size = object.content().length;
        int first = Integer.parseInt(ends[0]);
        int last = (int) Math.min(Long.parseLong(ends[1]), size - 1L);
        if (first >= size) {
            return Response.status(416);
        }
        return new Response(
                206,
                Map.of(
                        "Content-Range", "bytes " + first + "-" + last + "/" + size,
                        "x-goog-generation", String.valueOf(object.generation()),
                        "Last-Modified",
                                DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                        object.updated().atOffset(ZoneOffset.UTC))),
                Arrays.copyOfRange(object.content(), first, last + 1));
    }

    private Map<String, String> describe(String name) {
        Stored object = objects.get(name);
        return Map.of(
                "name",
                name,
                "size",
                String.valueOf(object.content().length),
                "updated",
                object.updated().toString(),
                "generation",
                String.valueOf(object.generation()));
    }
}
