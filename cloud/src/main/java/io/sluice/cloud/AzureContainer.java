package io.sluice.cloud;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerAsyncClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.models.BlobDownloadAsyncResponse;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import io.sluice.cloud.Faults.Access;
import io.sluice.cloud.Faults.Answer;
import io.sluice.cloud.StorageUrl.Azure;
import io.sluice.cloud.StorageUrl.Place;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.StorePaths;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.adapter.JdkFlowAdapter;

/** A Blob container, an ADLS Gen2 file system or a OneLake workspace, all through the Blob API. */
final class AzureContainer extends CloudContainer {
    private static final int BAD_REQUEST = 400;
    private static final String FOLDER_FLAG = "hdi_isfolder";
    private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");
    private static final HttpHeaderName RESOURCE_TYPE = HttpHeaderName.fromString("x-ms-resource-type");
    private static final Set<String> EXISTS =
            Set.of("BlobAlreadyExists", "PathAlreadyExists", "UnauthorizedBlobOverwrite");

    private final BlobContainerClient blobs;
    /** Only the asynchronous client hands a download over as it arrives. */
    private final BlobContainerAsyncClient downloads;

    private final Azure place;
    private final Optional<String> account;
    private final Duration patience;

    AzureContainer(
            BlobServiceClientBuilder service, Azure place, Optional<String> account, Faults faults, Duration patience) {
        super(faults);
        this.blobs = service.buildClient().getBlobContainerClient(place.container());
        this.downloads = service.buildAsyncClient().getBlobContainerAsyncClient(place.container());
        this.place = place;
        this.account = account;
        this.patience = patience;
    }

    /** Ignores {@code after}: OneLake has answered its {@code startFrom} with an empty page and no error. */
    @Override
    public Page list(Query query, @Nullable String marker) throws IOException {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(query.prefix().isEmpty() ? null : query.prefix())
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        return call(Access.READ, query.prefix(), () -> {
            var listing =
                    query.recursive() ? blobs.listBlobs(options, null) : blobs.listBlobsByHierarchy("/", options, null);
            return page((marker == null ? listing.iterableByPage() : listing.iterableByPage(marker))
                    .iterator()
                    .next());
        });
    }

    private static Page page(PagedResponse<BlobItem> page) {
        // The SDK drops the ResourceType of a directory, so one without the flag is known only by what lies in it.
        Set<String> parents = page.getValue().stream()
                .map(BlobItem::getName)
                .map(StorePaths::parent)
                .collect(Collectors.toSet());
        List<ObjectInfo> files = new ArrayList<>();
        List<String> folders = new ArrayList<>();
        for (BlobItem item : page.getValue()) {
            BlobItemProperties properties = item.getProperties();
            if (Boolean.TRUE.equals(item.isPrefix())) {
                folders.add(item.getName());
            } else if (!isFlagged(item.getMetadata())
                    && !(properties.getContentLength() == 0 && parents.contains(item.getName()))) {
                files.add(Entries.object(
                        item.getName(),
                        properties.getContentLength(),
                        properties.getLastModified().toInstant(),
                        properties.getETag()));
            }
        }
        return Entries.page(files, folders, page.getContinuationToken());
    }

    private static boolean isFlagged(@Nullable Map<String, String> metadata) {
        return metadata != null
                && metadata.entrySet().stream()
                        .anyMatch(entry ->
                                entry.getKey().equalsIgnoreCase(FOLDER_FLAG) && Boolean.parseBoolean(entry.getValue()));
    }

    @Override
    Optional<ObjectInfo> head(String key) throws IOException {
        return call(Access.READ, key, () -> {
            var response = blobs.getBlobClient(key).getPropertiesWithResponse(null, null, Context.NONE);
            var blob = response.getValue();
            return isFlagged(blob.getMetadata())
                            || "directory".equals(response.getHeaders().getValue(RESOURCE_TYPE))
                    ? Optional.empty()
                    : Optional.of(Entries.object(
                            key, blob.getBlobSize(), blob.getLastModified().toInstant(), blob.getETag()));
        });
    }

    @Override
    Optional<Ranged> get(String key, long first, long last) throws IOException {
        return call(Access.READ, key, answer -> answer.status() == RANGE_NOT_SATISFIABLE, Optional.empty(), () -> {
            BlobDownloadAsyncResponse response = requireNonNull(downloads
                    .getBlobAsyncClient(key)
                    .downloadStreamWithResponse(
                            new BlobRange(first, last - first + 1),
                            new DownloadRetryOptions().setMaxRetryRequests(0),
                            null,
                            false)
                    .block());
            PublishedBytes body = PublishedBytes.of(
                    JdkFlowAdapter.publisherToFlowPublisher(response.getValue().map(List::of)), patience);
            return Optional.of(new Ranged(
                    name -> Optional.ofNullable(response.getHeaders().getValue(HttpHeaderName.fromString(name))),
                    "ETag",
                    body,
                    body::close));
        });
    }

    @Override
    public boolean create(String key, byte[] content) throws IOException {
        Predicate<Answer> exists = answer -> answer.status() == HttpURLConnection.HTTP_PRECON_FAILED
                || EXISTS.contains(String.valueOf(answer.code()));
        return call(Access.WRITE, key, exists, false, () -> {
            var upload = new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(content))
                    .setRequestConditions(new BlobRequestConditions().setIfNoneMatch("*"));
            blobs.getBlobClient(key).getBlockBlobClient().uploadWithResponse(upload, null, Context.NONE);
            return true;
        });
    }

    @Override
    public Upload upload(String key, long size) throws IOException {
        BlockBlobClient blob = blobs.getBlobClient(key).getBlockBlobClient();
        // Blocks belong to the blob, so two uploads to it must not name theirs alike.
        UUID upload = UUID.randomUUID();
        // No call begins an upload. Committing a block that was never sent changes nothing, and is a bad request only
        // to those who may write.
        call(Access.WRITE, key, answer -> answer.status() == BAD_REQUEST, true, () -> {
            blob.commitBlockList(List.of(blockName(upload, 0)), true);
            return true;
        });
        SortedMap<Integer, String> blocks = new TreeMap<>();
        return new Upload() {
            @Override
            public void add(int number, long offset, byte[] part) throws IOException {
                String block = blockName(upload, number);
                write(key, () -> blob.stageBlock(block, BinaryData.fromBytes(part)));
                blocks.put(number, block);
            }

            @Override
            public void finish() throws IOException {
                write(key, () -> blob.commitBlockList(List.copyOf(blocks.values()), true));
            }

            // There is no such call. Azure drops the blocks at the blob's next commit, or after a week.
            @Override
            public void abort() {}
        };
    }

    private static String blockName(UUID upload, int number) {
        return Base64.getEncoder()
                .encodeToString(
                        String.format(Locale.ROOT, "%s-%05d", upload, number).getBytes(US_ASCII));
    }

    @Override
    boolean isAt(Place other) {
        if (!(other instanceof Azure azure) || !azure.container().equals(place.container())) {
            return false;
        }
        if (azure.isOneLake() || place.isOneLake()) {
            return azure.isOneLake() && place.isOneLake();
        }
        return azure.host().isEmpty()
                || (place.host().isEmpty()
                        ? azure.account().equals(account)
                        : azure.host().equals(place.host()));
    }

    @Override
    Optional<Answer> answerIn(Exception failure) {
        return Faults.causes(failure)
                .flatMap(cause -> Stream.ofNullable(
                        cause instanceof HttpResponseException refusal ? refusal.getResponse() : null))
                .findFirst()
                .map((HttpResponse response) -> new Answer(
                        response.getStatusCode(),
                        response.getHeaderValue(ERROR_CODE),
                        response.getHeaderValue(HttpHeaderName.RETRY_AFTER)));
    }
}
