package io.sluice.lake.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.storage.ObjectInfo;
import io.sluice.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.jspecify.annotations.Nullable;

/** Finds a table's current metadata file without a catalog. */
final class MetadataFolder {
    private static final int NEWEST_FORMAT = 3;
    private static final List<String> SUFFIXES = List.of(".gz.metadata.json", ".metadata.json", ".metadata.json.gz");
    private static final Pattern NUMBERED = Pattern.compile("v?(\\d{1,18})(-.*)?");
    private static final Pattern COUNTED = Pattern.compile("v\\d{1,18}");
    private static final int MAX_HINT_BYTES = 1024;

    /** How long a remote folder goes without a full listing, which alone shows a writer that skips version numbers. */
    private static final Duration FULL_LISTING_INTERVAL = Duration.ofMinutes(5);

    private record Parsed(ObjectInfo file, TableMetadata metadata) {}

    private record Current(Parsed parsed, Optional<ObjectInfo> hint) {}

    private final ObjectStore store;
    private final String folder;
    private @Nullable Current current;
    private long listedAt;

    MetadataFolder(ObjectStore store, String tableFolder) {
        this.store = store;
        this.folder = TableFiles.join(tableFolder, "metadata");
    }

    /** The same object for as long as the current file stays the same. */
    synchronized TableMetadata current() {
        try {
            Optional<ObjectInfo> hint = store.stat(folder + "/version-hint.text");
            if (current == null || !stillCurrent(current, hint)) {
                current = new Current(search(hint), hint);
                listedAt = System.nanoTime();
            }
            return current.parsed().metadata();
        } catch (IOException e) {
            throw Failures.storage(folder, e);
        }
    }

    /** Parses the metadata file at a path in the store. */
    TableMetadata read(String path) {
        byte[] bytes = TableFiles.read(store, path);
        TableMetadata metadata =
                Failures.parsing(path, () -> TableMetadataParser.read(new InMemoryInputFile(path, bytes)));
        if (metadata.formatVersion() > NEWEST_FORMAT) {
            throw Failures.unsupported(
                    "format version " + metadata.formatVersion(),
                    "Serve a copy in version " + NEWEST_FORMAT + " or older.");
        }
        return metadata;
    }

    /** Where files are named v1, v2 and so on, the next name is known, which saves listing a folder that only grows. */
    private boolean stillCurrent(Current known, Optional<ObjectInfo> hint) throws IOException {
        ObjectInfo file = known.parsed().file();
        if (store.isRemote() && version(file) >= 0) {
            return hint.equals(known.hint())
                    && System.nanoTime() - listedAt < FULL_LISTING_INTERVAL.toNanos()
                    && newestNear(file).equals(Set.of(file));
        }
        if (hint.isEmpty()
                || !hint.equals(known.hint())
                || !COUNTED.matcher(stem(file.name())).matches()) {
            return false;
        }
        for (String suffix : SUFFIXES) {
            if (store.stat(folder + "/v" + (version(file) + 1) + suffix).isPresent()) {
                return false;
            }
        }
        return store.stat(file.path()).equals(Optional.of(file));
    }

    /** The metadata files of this version or later among those named like it and like the next, up to the last digit. */
    private Set<ObjectInfo> newestNear(ObjectInfo file) throws IOException {
        String lead = file.name().startsWith("v") ? "v" : "";
        int width = stem(file.name()).substring(lead.length()).split("-", 2)[0].length();
        Set<String> prefixes = new HashSet<>();
        for (long version : List.of(version(file), version(file) + 1)) {
            String number = Long.toString(version);
            String digits = "0".repeat(Math.max(0, width - number.length())) + number;
            prefixes.add(lead + digits.substring(0, digits.length() - 1));
        }
        Set<ObjectInfo> found = new HashSet<>();
        for (String prefix : prefixes) {
            found.addAll(store.listStartingWith(folder, prefix));
        }
        found.removeIf(other -> !isMetadata(other) || version(other) < version(file));
        return found;
    }

    private static boolean isMetadata(ObjectInfo file) {
        return !file.name().startsWith(".") && !stem(file.name()).equals(file.name());
    }

    private Parsed search(Optional<ObjectInfo> hint) throws IOException {
        NavigableMap<Long, List<ObjectInfo>> versions = store.list(folder).files().stream()
                .filter(MetadataFolder::isMetadata)
                .collect(Collectors.groupingBy(MetadataFolder::version, TreeMap::new, Collectors.toList()));
        if (versions.isEmpty()) {
            throw Failures.unreadable(
                    "The Iceberg table has no *.metadata.json file in " + folder + ". Restore its metadata.");
        }
        List<ObjectInfo> hinted = hint.isPresent() ? named(hintText(hint.get()), versions) : List.of();
        if (hinted.isEmpty()) {
            return parse(only(versions.lastEntry().getValue()));
        }
        // A writer commits first and updates the hint afterwards, so the versions that follow it without a gap count.
        long newest = version(hinted.getFirst());
        while (newest >= 0 && versions.containsKey(newest + 1)) {
            newest++;
        }
        if (newest == version(hinted.getFirst())) {
            return parse(only(hinted));
        }
        Parsed successor = parse(only(requireNonNull(versions.get(newest))));
        if (current != null && current.hint().equals(hint) && current.parsed().equals(successor)) {
            return successor;
        }
        // Unless they were left behind by a table that was dropped.
        Parsed pointedAt = parse(hinted.getFirst());
        String uuid = pointedAt.metadata().uuid();
        return uuid == null || uuid.equals(successor.metadata().uuid()) ? successor : pointedAt;
    }

    private Parsed parse(ObjectInfo file) {
        return current != null && current.parsed().file().equals(file)
                ? current.parsed()
                : new Parsed(file, read(file.path()));
    }

    private String hintText(ObjectInfo hint) throws IOException {
        try {
            return new String(store.read(hint.path(), 0, MAX_HINT_BYTES), UTF_8).strip();
        } catch (NoSuchFileException e) {
            return ""; // some writers replace the hint by deleting it first
        }
    }

    /** The files that a hint names, by version number or by stem. */
    private static List<ObjectInfo> named(String hint, Map<Long, List<ObjectInfo>> versions) {
        if (hint.matches("\\d{1,18}")) {
            return versions.getOrDefault(Long.parseLong(hint), List.of());
        }
        return versions.values().stream()
                .flatMap(List::stream)
                .filter(file -> stem(file.name()).equals(stem(hint)))
                .toList();
    }

    private static ObjectInfo only(List<ObjectInfo> rivals) {
        if (rivals.size() > 1) {
            throw Failures.unreadable(
                    "The Iceberg table has rival metadata files of one version, "
                            + rivals.get(0).name() + " and " + rivals.get(1).name()
                            + ", and only its catalog knows which was committed. Remove the other, or write the name of the right one into metadata/version-hint.text.");
        }
        return rivals.getFirst();
    }

    private static String stem(String name) {
        for (String suffix : SUFFIXES) {
            if (name.endsWith(suffix)) {
                return name.substring(0, name.length() - suffix.length());
            }
        }
        return name;
    }

    /** The number that a file's name starts with, or -1. */
    private static long version(ObjectInfo file) {
        Matcher name = NUMBERED.matcher(stem(file.name()));
        return name.matches() ? Long.parseLong(name.group(1)) : -1;
    }
}
