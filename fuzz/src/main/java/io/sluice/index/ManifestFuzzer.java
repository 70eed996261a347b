package io.sluice.index;

import io.sluice.fuzz.Inputs;
import io.sluice.model.Fingerprint;
import io.sluice.storage.DiskCache;
import java.io.IOException;
import java.nio.file.Files;

/** A manifest that passes its checksum, whatever it holds, is read or ignored. */
public final class ManifestFuzzer {
    private static final Parts PARTS = new Parts(DiskCache.open(Inputs.folder(), 64 << 20), new BuildQueue());
    private static final Manifest MANIFEST = new Manifest("table", 1 << 20, PARTS);

    private ManifestFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        PARTS.cache()
                .create(
                        Fingerprint.of(Part.FORMAT, "segments", "table", Integer.toString(1 << 20)),
                        file -> Files.write(file, input));
        MANIFEST.load();
    }
}
