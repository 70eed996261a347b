package io.sluice.cloud;

import io.sluice.storage.remote.Container;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens containers. A cloud's SDK is loaded when a URL first needs it, and equal settings share one sign-in. */
public final class Clouds {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Surroundings around;
    private @Nullable AzureStores azure;
    private @Nullable S3Stores s3;
    private @Nullable GcsStores gcs;

    public Clouds(Map<String, String> environment) {
        this(new Surroundings(environment, InstantSource.system(), PATIENCE, System.err::println));
    }

    Clouds(Surroundings around) {
        this.around = around;
        // The SDKs log what services answer and the URLs that fail, either of which may hold a secret.
        for (String sdk : List.of("com.azure", "com.microsoft.aad", "software.amazon.awssdk")) {
            System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log." + sdk, "off");
        }
    }

    /**
     * Makes no call: signing in waits for the container's first.
     *
     * @throws IllegalArgumentException if settings are missing or do not fit the URL
     */
    public Container open(StorageUrl url, Credentials settings) {
        settings.checkFit(url.place());
        return switch (url.place()) {
            case StorageUrl.Azure place -> azure().open(place, url.sas(), settings);
            case StorageUrl.S3 place -> s3().open(place, settings);
            case StorageUrl.Gcs place -> gcs().open(place, settings);
        };
    }

    /**
     * Reads a secret as the Azure identity that the environment gives.
     *
     * @param name may end in a slash and a version
     * @throws IllegalArgumentException saying why it cannot be read
     */
    public String keyVaultSecret(String vault, String name) {
        return azure().keyVault().secret(vault, name);
    }

    private synchronized AzureStores azure() {
        if (azure == null) {
            azure = new AzureStores(around);
        }
        return azure;
    }

    private synchronized S3Stores s3() {
        if (s3 == null) {
            s3 = new S3Stores(around);
        }
        return s3;
    }

    private synchronized GcsStores gcs() {
        if (gcs == null) {
            gcs = new GcsStores(around);
        }
        return gcs;
    }
}
