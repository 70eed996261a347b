package io.sluice.lake.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.lake.plain.PlainReaders;
import io.sluice.storage.ObjectInfo;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Judges whether files of one folder are parts of one table, by their names and then by their columns. */
final class Likeness {
    private final PlainReaders reader;
    private final Map<ObjectInfo, Set<String>> known = new HashMap<>();

    Likeness(PlainReaders reader) {
        this.reader = reader;
    }

    void forgetAllBut(List<Member> members) {
        if (!known.isEmpty()) {
            known.keySet().retainAll(members.stream().map(Member::file).collect(Collectors.toSet()));
        }
    }

    /** The files must be of one format. */
    boolean alike(List<Member> members, String folderName) {
        if (members.stream().map(Member::pathWithoutExtension).distinct().count() < members.size()) {
            return false;
        }
        if (members.stream().map(member -> member.name().stem()).distinct().count() == 1) {
            return true;
        }
        Set<String> series = members.stream().map(Member::series).collect(Collectors.toSet());
        if (series.size() > 1) {
            return alikeDespiteNames(members, series);
        }
        boolean namedAfterFolder = !series.contains("") && series.contains(FileName.series(folderName));
        return columnsAgree(members, namedAfterFolder ? (a, b) -> !Collections.disjoint(a, b) : Likeness::mostlyShared);
    }

    private boolean alikeDespiteNames(List<Member> members, Set<String> series) {
        if (2 * series.stream().filter(FileName::isPlural).count() > series.size()) {
            return false;
        }
        boolean sideBySide = members.stream()
                .collect(Collectors.groupingBy(Member::folder, Collectors.mapping(Member::series, Collectors.toSet())))
                .values()
                .stream()
                .anyMatch(inFolder -> inFolder.size() > 1);
        return columnsAgree(members, sideBySide ? Set::equals : Likeness::mostlyShared)
                && members.stream()
                                .filter(member -> !columnsOf(member).isEmpty())
                                .count()
                        > 1;
    }

    /** A file that cannot be read has no say: it may be half written, and must not break its table up meanwhile. */
    private boolean columnsAgree(List<Member> members, BiPredicate<Set<String>, Set<String>> agree) {
        Set<String> first = Set.of();
        for (int i = 0; i < members.size(); i++) {
            if (!known.containsKey(members.get(i).file())) {
                read(members.subList(i, Math.min(members.size(), i + reader.filesAtOnce())));
            }
            Set<String> columns = columnsOf(members.get(i));
            if (first.isEmpty()) {
                first = columns;
            } else if (!columns.isEmpty() && !agree.test(first, columns)) {
                return false;
            }
        }
        return true;
    }

    private Set<String> columnsOf(Member member) {
        return requireNonNull(known.get(member.file()));
    }

    private void read(List<Member> members) {
        List<ObjectInfo> files = members.stream()
                .map(Member::file)
                .filter(file -> !known.containsKey(file))
                .toList();
        List<List<String>> names =
                reader.columnNames(files, members.getFirst().name().format());
        for (int i = 0; i < files.size(); i++) {
            known.put(
                    files.get(i),
                    names.get(i).stream()
                            .map(column -> column.toLowerCase(Locale.ROOT))
                            .collect(Collectors.toUnmodifiableSet()));
        }
    }

    private static boolean mostlyShared(Set<String> a, Set<String> b) {
        return 2 * a.stream().filter(b::contains).count() > Math.min(a.size(), b.size());
    }
}
