package io.sluice.cloud;

import static io.sluice.cloud.UrlSpellings.escape;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cloud.Faults.Access;
import io.sluice.cloud.Faults.Answer;
import io.sluice.cloud.StorageUrl.Place;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.remote.TransientFailure;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** A Google Cloud Storage bucket, through a few calls of the JSON API. Google's own client for it weighs 60 MB. */
final class GcsContainer extends CloudContainer {
    private static final String FIELDS = "name,size,updated,generation";
    private static final int RESUME_INCOMPLETE = 308;
    private static final int UPLOAD_CANCELLED = 499;
    private static final int LARGEST_ERROR = 1 << 16;

    /** The service's answer other than success. */
    private static final class Unsuccessful extends Exception {
        private static final long serialVersionUID = 1L;
        private final transient Answer answer;

        Unsuccessful(Answer answer) {
            this.answer = answer;
        }
    }

    private final HttpClient http;
    private final StorageUrl.Gcs place;
    private final String objects;
    private final String uploads;
    private final Optional<Identity<String>> identity;
    private final Duration patience;

    GcsContainer(
            HttpClient http,
            Endpoint endpoint,
            StorageUrl.Gcs place,
            Optional<Identity<String>> identity,
            Faults faults,
            Duration patience) {
        super(faults);
        this.http = http;
        this.place = place;
        this.objects = endpoint + "/storage/v1/b/" + place.bucket() + "/o";
        this.uploads = endpoint + "/upload/storage/v1/b/" + place.bucket() + "/o";
        this.identity = identity;
        this.patience = patience;
    }

    @Override
    public Page list(Query query, @Nullable String marker) throws IOException {
        String url = objects + "?fields=items(" + FIELDS + "),prefixes,nextPageToken&prefix=" + escape(query.prefix())
                + (query.recursive() ? "" : "&delimiter=%2F")
                + (query.after() == null ? "" : "&startOffset=" + escape(query.after()))
                + (marker == null ? "" : "&pageToken=" + escape(marker));
        return call(Access.READ, query.prefix(), () -> {
            JsonNode page = json(request(url));
            return Entries.page(
                    page.path("items").valueStream().map(GcsContainer::object).toList(),
                    page.path("prefixes").valueStream().map(JsonNode::asText).toList(),
                    page.path("nextPageToken").textValue());
        });
    }

    @Override
    Optional<ObjectInfo> head(String key) throws IOException {
        return call(
                Access.READ,
                key,
                () -> Optional.of(object(json(request(objects + "/" + escape(key) + "?fields=" + FIELDS)))));
    }

    @Override
    Optional<Ranged> get(String key, long first, long last) throws IOException {
        // Accepting gzip gets the stored bytes. Otherwise GCS unpacks an object marked as such, and ignores the range.
        return call(
                Access.READ,
                key,
                answer -> answer.status() == RANGE_NOT_SATISFIABLE,
                Optional.empty(),
                () -> Optional.of(send(request(objects + "/" + escape(key) + "?alt=media")
                        .header("Range", "bytes=" + first + "-" + last)
                        .header("Accept-Encoding", "gzip"))));
    }

    @Override
    public boolean create(String key, byte[] content) throws IOException {
        return call(Access.WRITE, key, answer -> answer.status() == HttpURLConnection.HTTP_PRECON_FAILED, false, () -> {
            json(request(uploads + "?uploadType=media&ifGenerationMatch=0&name=" + escape(key))
                    .header("Content-Type", "application/octet-stream")
                    .POST(BodyPublishers.ofByteArray(content)));
            return true;
        });
    }

    /** A resumable upload, which the service finishes when it has the last byte. */
    @Override
    public Upload upload(String key, long size) throws IOException {
        String session = call(Access.WRITE, key, () -> {
            Ranged answer = send(request(uploads + "?uploadType=resumable&name=" + escape(key))
                    .POST(BodyPublishers.noBody()));
            answer.body().close();
            // Only the query is taken, so that no answer can lead the token to another host.
            return uploads + "?"
                    + URI.create(answer.headers().apply("Location").orElseThrow())
                            .getRawQuery();
        });
        return new Upload() {
            @Override
            public void add(int number, long offset, byte[] part) throws IOException {
                write(key, () -> sendPart(session, offset, part, size));
            }

            @Override
            public void finish() {}

            @Override
            public void abort() throws IOException {
                call(Access.WRITE, key, answer -> answer.status() == UPLOAD_CANCELLED, true, () -> {
                    send(request(session).DELETE()).body().close();
                    return true;
                });
            }
        };
    }

    /** The service may keep less than it was sent. Sent again, it skips what it has. */
    private void sendPart(String session, long offset, byte[] part, long size)
            throws IOException, InterruptedException, Unsuccessful {
        long last = offset + part.length - 1;
        var response = http.send(
                request(session)
                        .header("Content-Range", "bytes " + offset + "-" + last + "/" + size)
                        .PUT(BodyPublishers.ofByteArray(part))
                        .build(),
                BodyHandlers.ofPublisher());
        if (response.statusCode() != RESUME_INCOMPLETE) {
            accept(response).body().close();
            return;
        }
        PublishedBytes.of(response.body(), patience).close();
        if (last == size - 1 || !response.headers().allValues("Range").contains("bytes=0-" + last)) {
            throw new TransientFailure(id() + " kept only some of a part", Duration.ZERO);
        }
    }

    @Override
    boolean isAt(Place other) {
        return place.equals(other);
    }

    @Override
    Optional<Answer> answerIn(Exception failure) {
        return failure instanceof Unsuccessful unsuccessful ? Optional.of(unsuccessful.answer) : Optional.empty();
    }

    private static ObjectInfo object(JsonNode item) {
        return Entries.object(
                item.required("name").asText(),
                Long.parseLong(item.required("size").asText()),
                Instant.parse(item.required("updated").asText()),
                item.required("generation").asText());
    }

    private HttpRequest.Builder request(String url) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url)).timeout(patience);
        return identity.isEmpty()
                ? request
                : request.header(
                        "Authorization", "Bearer " + identity.get().proof().current());
    }

    private JsonNode json(HttpRequest.Builder request) throws IOException, InterruptedException, Unsuccessful {
        try (InputStream body = send(request).body()) {
            JsonNode json = SmallCalls.JSON.readTree(body.readAllBytes());
            if (!json.isObject()) {
                throw new EOFException();
            }
            return json;
        }
    }

    private Ranged send(HttpRequest.Builder request) throws IOException, InterruptedException, Unsuccessful {
        return accept(http.send(request.build(), BodyHandlers.ofPublisher()));
    }

    private Ranged accept(HttpResponse<Flow.Publisher<List<ByteBuffer>>> response) throws IOException, Unsuccessful {
        PublishedBytes body = PublishedBytes.of(response.body(), patience);
        if (response.statusCode() / 100 == 2) {
            return new Ranged(response.headers()::firstValue, "x-goog-generation", body, body::close);
        }
        try (body) {
            // Read, so that the connection can be used again.
            body.readNBytes(LARGEST_ERROR);
        }
        throw new Unsuccessful(new Answer(
                response.statusCode(),
                null,
                response.headers().firstValue("Retry-After").orElse(null)));
    }
}
