package io.sluice.lake.iceberg;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.jspecify.annotations.Nullable;

/**
 * Which of some delete files apply to a data file, by the rules of
 * <a href="https://iceberg.apache.org/spec/#scan-planning">scan planning</a>.
 */
final class DeleteIndex {
    private final Map<String, List<Entry>> positionsByFile = new HashMap<>();
    private final Map<Partition, List<Entry>> positionsByPartition = new HashMap<>();
    private final Map<Partition, List<Entry>> equalitiesByPartition = new HashMap<>();
    private final List<Entry> globalEqualities = new ArrayList<>();

    DeleteIndex(Stream<Entry> deletes) {
        // Newest first, so that a search stops at the first delete that is too old.
        deletes.sorted(Comparator.comparingLong(Entry::sequence).reversed())
                .forEachOrdered(delete -> listFor(delete).add(delete));
    }

    /** The file's deletion vector, which holds all its earlier position deletes; or else its position delete files. */
    List<Entry> positions(Entry data) {
        List<Entry> deletes = Stream.of(
                        positionsByFile.get(data.key().location()), positionsByPartition.get(data.partition()))
                .flatMap(candidates -> since(candidates, data.sequence()))
                .toList();
        return deletes.stream()
                .filter(delete -> delete.vector() != null)
                .findFirst()
                .map(List::of)
                .orElse(deletes);
    }

    /** Unlike position deletes, these spare the rows of their own commit. */
    Stream<Entry> equalities(Entry data) {
        return Stream.concat(
                since(globalEqualities, data.sequence() + 1),
                since(equalitiesByPartition.get(data.partition()), data.sequence() + 1));
    }

    private List<Entry> listFor(Entry delete) {
        if (delete.content() == FileContent.EQUALITY_DELETES) {
            return delete.partition().parts().isEmpty()
                    ? globalEqualities
                    : equalitiesByPartition.computeIfAbsent(delete.partition(), _ -> new ArrayList<>());
        }
        return delete.target() != null
                ? positionsByFile.computeIfAbsent(delete.target(), _ -> new ArrayList<>())
                : positionsByPartition.computeIfAbsent(delete.partition(), _ -> new ArrayList<>());
    }

    private static Stream<Entry> since(@Nullable List<Entry> newestFirst, long sequence) {
        return newestFirst == null
                ? Stream.empty()
                : newestFirst.stream().takeWhile(delete -> delete.sequence() >= sequence);
    }
}
