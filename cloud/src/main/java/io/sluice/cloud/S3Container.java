package io.sluice.cloud;

import static java.util.Objects.requireNonNull;

import io.sluice.cloud.Faults.Access;
import io.sluice.cloud.Faults.Answer;
import io.sluice.cloud.StorageUrl.Place;
import io.sluice.storage.ObjectInfo;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A bucket on S3 or a compatible store. */
final class S3Container extends CloudContainer {
    private final S3Client client;
    private final String bucket;

    S3Container(S3Client client, String bucket, Faults faults) {
        super(faults);
        this.client = client;
        this.bucket = bucket;
    }

    @Override
    public Page list(Query query, @Nullable String marker) throws IOException {
        return call(Access.READ, query.prefix(), () -> {
            ListObjectsV2Response page = client.listObjectsV2(request -> request.bucket(bucket)
                    .prefix(query.prefix())
                    .delimiter(query.recursive() ? null : "/")
                    .startAfter(marker == null ? query.after() : null)
                    .continuationToken(marker)
                    .encodingType(EncodingType.URL));
            return Entries.page(
                    page.contents().stream()
                            .map(object ->
                                    Entries.object(object.key(), object.size(), object.lastModified(), object.eTag()))
                            .toList(),
                    page.commonPrefixes().stream().map(CommonPrefix::prefix).toList(),
                    // A cut listing that gave no way on must not pass for a whole one.
                    Boolean.TRUE.equals(page.isTruncated()) ? requireNonNull(page.nextContinuationToken()) : null);
        });
    }

    @Override
    Optional<ObjectInfo> head(String key) throws IOException {
        return call(Access.READ, key, () -> {
            HeadObjectResponse object =
                    client.headObject(request -> request.bucket(bucket).key(key));
            return Optional.of(Entries.object(key, object.contentLength(), object.lastModified(), object.eTag()));
        });
    }

    @Override
    Optional<Ranged> get(String key, long first, long last) throws IOException {
        return call(Access.READ, key, answer -> answer.status() == RANGE_NOT_SATISFIABLE, Optional.empty(), () -> {
            var body =
                    client.getObject(request -> request.bucket(bucket).key(key).range("bytes=" + first + "-" + last));
            return Optional.of(
                    new Ranged(body.response().sdkHttpResponse()::firstMatchingHeader, "ETag", body, body::abort));
        });
    }

    @Override
    public boolean create(String key, byte[] content) throws IOException {
        return call(Access.WRITE, key, answer -> answer.status() == HttpURLConnection.HTTP_PRECON_FAILED, false, () -> {
            // MinIO drops the connection after a 412 without saying so, which would fail whichever call came next.
            client.putObject(
                    request -> request.bucket(bucket)
                            .key(key)
                            .ifNoneMatch("*")
                            .overrideConfiguration(call -> call.putHeader("Connection", "close")),
                    RequestBody.fromBytes(content));
            return true;
        });
    }

    @Override
    public Upload upload(String key, long size) throws IOException {
        String id = call(
                Access.WRITE,
                key,
                () -> client.createMultipartUpload(
                                request -> request.bucket(bucket).key(key))
                        .uploadId());
        SortedMap<Integer, CompletedPart> parts = new TreeMap<>();
        return new Upload() {
            @Override
            public void add(int number, long offset, byte[] part) throws IOException {
                String tag = call(
                        Access.WRITE,
                        key,
                        () -> client.uploadPart(
                                        request -> request.bucket(bucket)
                                                .key(key)
                                                .uploadId(id)
                                                .partNumber(number),
                                        RequestBody.fromBytes(part))
                                .eTag());
                parts.put(
                        number,
                        CompletedPart.builder().partNumber(number).eTag(tag).build());
            }

            @Override
            public void finish() throws IOException {
                write(
                        key,
                        () -> client.completeMultipartUpload(request -> request.bucket(bucket)
                                .key(key)
                                .uploadId(id)
                                .multipartUpload(all -> all.parts(parts.values()))));
            }

            @Override
            public void abort() throws IOException {
                write(
                        key,
                        () -> client.abortMultipartUpload(
                                request -> request.bucket(bucket).key(key).uploadId(id)));
            }
        };
    }

    @Override
    boolean isAt(Place place) {
        return place instanceof StorageUrl.S3 s3 && s3.bucket().equals(bucket);
    }

    @Override
    Optional<Answer> answerIn(Exception failure) {
        if (!(failure instanceof S3Exception answer)) {
            return Optional.empty();
        }
        Optional<AwsErrorDetails> details = Optional.ofNullable(answer.awsErrorDetails());
        return Optional.of(new Answer(
                answer.statusCode(),
                details.map(AwsErrorDetails::errorCode).orElse(null),
                details.map(AwsErrorDetails::sdkHttpResponse)
                        .flatMap(response -> response.firstMatchingHeader("Retry-After"))
                        .orElse(null)));
    }
}
