package io.sluice.lake.plain;

import static java.util.Objects.requireNonNull;

import io.sluice.lake.Snapshot;
import io.sluice.lake.StoredField;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.type.Field;
import io.sluice.storage.ObjectInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files that a pattern matches, as a table: all of them, or those that a filter leaves. Its columns are the sample's
 * whichever files it holds, and a file that would change them is refused.
 */
public final class MatchedTable extends WithoutHistory {
    /**
     * What a table is made of. Each list is sorted by path.
     *
     * @param sample the files that give the columns, which need not be among {@code files}
     * @param whole whether no matching file is left out
     */
    public record Selection(List<ObjectInfo> sample, PathColumns columns, List<ObjectInfo> files, boolean whole) {}

    private final Selection selection;
    private final Map<ObjectInfo, Part> parts = new HashMap<>();
    private final Snapshot snapshot;

    /** Reads the files that {@code previous} does not know, and is {@code previous} itself if nothing has changed. */
    public static MatchedTable of(
            PlainReaders readers, PlainTable.Key key, Selection selection, @Nullable MatchedTable previous) {
        return previous != null
                        && previous.selection.files().equals(selection.files())
                        && previous.selection.sample().equals(selection.sample())
                ? previous
                : new MatchedTable(readers, key, selection, previous);
    }

    private MatchedTable(
            PlainReaders readers, PlainTable.Key key, Selection selection, @Nullable MatchedTable previous) {
        super(key);
        this.selection = selection;
        Partitioning partitioning = selection.columns().of(selection.files(), this::misfit);
        PartReader reader = readers.of(key.format());
        // With the sample first, the columns come out as the sample's unless a file adds to them.
        List<ObjectInfo> all = Stream.concat(selection.sample().stream(), selection.files().stream())
                .distinct()
                .toList();
        PartReader.Contents contents = reader.read(all, previous == null ? Map.of() : previous.parts);
        contents.parts().forEach(part -> parts.put(part.file(), part));
        if (all.size() > selection.sample().size()) {
            requireSampledColumns(reader, partitioning, contents);
        }
        // The index follows one line of snapshots for each id, so other folders get another.
        List<String> id = new ArrayList<>(List.of(key.idIn(readers.store())));
        if (!selection.whole()) {
            id.add("part");
            id.addAll(selection.columns().distinctValues(selection.files()));
        }
        List<Part> own = selection.files().stream()
                .map(file -> requireNonNull(parts.get(file)))
                .toList();
        snapshot = new PartReader.Contents(own, contents.schema())
                .snapshot(
                        key,
                        Fingerprint.of(id).toString(),
                        partitioning,
                        previous == null ? List.of() : previous.snapshot.files());
    }

    @Override
    public Snapshot latest() {
        return snapshot;
    }

    private void requireSampledColumns(PartReader reader, Partitioning partitioning, PartReader.Contents contents) {
        List<StoredField> expected = partitioning.appendTo(
                reader.read(selection.sample(), parts).schema().columns());
        for (StoredField column : partitioning.appendTo(contents.schema().columns())) {
            if (!expected.contains(column)) {
                Field field = column.field();
                ObjectInfo file = selection.files().stream()
                        .filter(candidate -> !selection.sample().contains(candidate))
                        .filter(candidate -> !partitioning
                                .appendTo(withSample(reader, candidate))
                                .equals(expected))
                        .findFirst()
                        .orElse(selection.files().getFirst());
                throw misfit(file, "needs the column '%s' of type %s".formatted(field.name(), field.type()));
            }
        }
    }

    private List<StoredField> withSample(PartReader reader, ObjectInfo file) {
        return reader.read(
                        Stream.concat(selection.sample().stream(), Stream.of(file))
                                .toList(),
                        parts)
                .schema()
                .columns();
    }

    private SluiceException misfit(ObjectInfo file, String difference) {
        return new SluiceException(
                ErrorCode.TABLE_UNREADABLE,
                ("The file '%s' %s, unlike the first and last files ('%s'), which give the table its columns."
                                + " Set `prune: false` on the shortcut to take the columns from all files.")
                        .formatted(
                                file.path(),
                                difference,
                                selection.sample().stream()
                                        .map(ObjectInfo::path)
                                        .collect(Collectors.joining("', '"))));
    }
}
