package io.sluice.cloud;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place in a cloud's storage, from any of the spellings that portals and tools give. Never prints its SAS. */
public final class StorageUrl {
    /** Where a container is. Two spellings of one container give equal values, unless one leaves a part out. */
    sealed interface Place {}

    /**
     * @param host the Blob host; absent when the URL does not name the account
     * @param container on OneLake, the workspace
     */
    record Azure(Optional<String> host, String container) implements Place {
        boolean isOneLake() {
            return host.filter(name -> name.endsWith(".fabric.microsoft.com")).isPresent();
        }

        Optional<String> account() {
            return isOneLake() ? Optional.of("onelake") : host.map(name -> name.substring(0, name.indexOf('.')));
        }
    }

    record S3(String bucket, Optional<String> region) implements Place {}

    record Gcs(String bucket) implements Place {}

    private final Place place;
    private final String key;
    private final Optional<String> sas;

    StorageUrl(Place place, String key, Optional<String> sas) {
        this.place = place;
        this.key = key;
        this.sas = sas;
    }

    /** Whether the text is meant as a URL rather than as a local path. It may still be one that cannot be parsed. */
    public static boolean isRemote(String text) {
        String url = text.strip();
        int schemeEnd = url.indexOf("://");
        // A single letter is a Windows drive.
        return url.startsWith("arn:aws")
                || (schemeEnd > 1 && url.indexOf('/') > schemeEnd && !url.regionMatches(true, 0, "file:", 0, 5));
    }

    /** Refuses with an {@link IllegalArgumentException} that says what is expected and does not repeat the URL. */
    public static StorageUrl parse(String url) {
        return UrlSpellings.parse(url.strip());
    }

    /** The key of an absolute URL, if it is one that can be parsed. Spaces at its end belong to the key. */
    static Optional<StorageUrl> tryParse(String url) {
        try {
            return Optional.of(UrlSpellings.parse(url));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** The decoded key inside the container, with no slash at either end; empty for the whole container. */
    public String key() {
        return key;
    }

    /** The name of the container, the bucket or the Fabric workspace. */
    public String containerName() {
        return switch (place) {
            case Azure azure -> azure.container();
            case S3 s3 -> s3.bucket();
            case Gcs gcs -> gcs.bucket();
        };
    }

    public boolean sharesContainerWith(StorageUrl other) {
        return place.equals(other.place);
    }

    public boolean isOneLake() {
        return place instanceof Azure azure && azure.isOneLake();
    }

    Place place() {
        return place;
    }

    Optional<String> sas() {
        return sas;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StorageUrl url && place.equals(url.place) && key.equals(url.key) && sas.equals(url.sas);
    }

    @Override
    public int hashCode() {
        return place.hashCode() * 31 + key.hashCode();
    }

    @Override
    public String toString() {
        String root = switch (place) {
            case Azure azure ->
                azure.host()
                        .map(host -> "abfss://" + azure.container() + "@" + host.replace(".blob.", ".dfs."))
                        .orElse("az://" + azure.container());
            case S3 s3 -> "s3://" + s3.bucket();
            case Gcs gcs -> "gs://" + gcs.bucket();
        };
        return key.isEmpty() ? root : root + "/" + key;
    }
}
