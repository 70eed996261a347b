package io.sluice.lake.catalog;

import io.sluice.storage.ObjectInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Divides the plain files of a folder, and of its partition and date folders, into tables. */
final class PlainGrouping {
    /** What else a folder is for, which decides how readily its files are taken as one table. */
    enum Setting {
        /** Nothing else: even a single file makes it a table. */
        LEAF,
        /** It holds other folders, so a single file is a table beside them. */
        BRANCH,
        /** The lake's top or a Fabric schema, where each file is a table unless it is plainly part of one. */
        TOP
    }

    private final String folder;
    private final Likeness likeness;
    private final List<Location> tables = new ArrayList<>();

    private PlainGrouping(String folder, Likeness likeness) {
        this.folder = folder;
        this.likeness = likeness;
    }

    /**
     * Gives every file to one table.
     *
     * @param whole the name of the folder as a table
     * @param prefix what the names of tables inside it start with
     */
    static List<Location> group(
            String folder,
            TableName whole,
            TableName prefix,
            Setting setting,
            List<Member> members,
            Likeness likeness) {
        PlainGrouping grouping = new PlainGrouping(folder, likeness);
        by(members, Member::branch).forEach((branch, files) -> {
            if (branch.isEmpty()) {
                grouping.divide(whole, prefix, setting, files);
            } else {
                TableName name = prefix.child(String.join(".", branch));
                grouping.divide(name, name, Setting.LEAF, files);
            }
        });
        return grouping.tables;
    }

    private void divide(TableName whole, TableName prefix, Setting setting, List<Member> members) {
        List<Member> pieces = members.stream().filter(Member::isPiece).toList();
        Set<Member> own = new LinkedHashSet<>(
                pieces.size() == members.size()
                        ? pieces
                        : candidates(members)
                                .filter(files ->
                                        files.stream().filter(Member::isPiece).count() == pieces.size())
                                .filter(files -> isOneTable(whole, setting, files))
                                .findFirst()
                                .orElse(pieces));
        by(own, member -> member.name().format()).values().forEach(files -> {
            boolean oneName = by(files, member -> member.name().stem()).size() == 1
                    && !files.getFirst().isPiece();
            add(oneName ? whole.alsoKnownAs(prefix.child(files.getFirst().name().stem())) : whole, files);
        });
        // Files of one name in several date folders are one table.
        by(
                        members.stream().filter(member -> !own.contains(member)).toList(),
                        member -> member.file().name())
                .values()
                .forEach(files -> add(prefix.child(files.getFirst().name().stem()), files));
    }

    /** All the files, and then all but strays such as a manifest: those beside the partitions, or in another format. */
    private Stream<List<Member>> candidates(List<Member> members) {
        List<Member> nested = members.stream().filter(this::isNested).toList();
        Stream<List<Member>> mainFormat = by(members, member -> member.name().format()).values().stream()
                .filter(files -> 2 * files.size() > members.size());
        return Stream.concat(Stream.of(members), Stream.concat(mainFormat, Stream.of(nested)))
                .filter(files -> !files.isEmpty())
                .distinct();
    }

    private boolean isOneTable(TableName whole, Setting setting, List<Member> members) {
        if (members.stream().map(member -> member.name().format()).distinct().count() > 1) {
            return false;
        }
        boolean candidate = members.stream().allMatch(this::isNested)
                || switch (setting) {
                    case LEAF -> true;
                    case BRANCH -> members.size() > 1;
                    case TOP -> members.size() > 1 && isDatedSeries(members);
                };
        return candidate
                && likeness.alike(members, whole.text().substring(whole.text().lastIndexOf('.') + 1));
    }

    private static boolean isDatedSeries(List<Member> members) {
        return members.stream().allMatch(member -> member.name().isDated())
                && by(members, Member::series).size() == 1;
    }

    private boolean isNested(Member member) {
        return !member.file()
                .path()
                .equals(FolderName.child(folder, member.file().name()));
    }

    private void add(TableName name, List<Member> members) {
        List<ObjectInfo> files = members.stream().map(Member::file).toList();
        // Writers leave empty files for empty partitions, and create a file before they fill it.
        List<ObjectInfo> filled = files.stream().filter(file -> file.size() > 0).toList();
        tables.add(new Location.Plain(
                name,
                files.getFirst().path(),
                members.getFirst().name().format(),
                folder,
                filled.isEmpty() ? files : filled));
    }

    private static <K> Map<K, List<Member>> by(Collection<Member> members, Function<Member, K> key) {
        return members.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }
}
