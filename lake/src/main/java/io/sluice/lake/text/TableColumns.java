package io.sluice.lake.text;

import static java.util.Objects.requireNonNull;

import io.sluice.lake.StoredField;
import io.sluice.model.Fingerprint;
import io.sluice.model.type.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** The columns of a table, from the profiles of all its files. */
final class TableColumns {
    private final Map<String, Profile> profiles = new LinkedHashMap<>();
    /** For each name in a file's header, the table's name for that column. */
    private final Map<String, String> tableNames = new HashMap<>();

    private final Map<String, Conversion.ToStruct.Member> members = new LinkedHashMap<>();

    /** With {@code ignoreCase}, names that differ only by case are one column, unless some file has both. */
    TableColumns(List<FileProfile> files, boolean ignoreCase) {
        Set<String> clashing = new HashSet<>();
        for (FileProfile file : files) {
            Set<String> seen = new HashSet<>();
            file.columns().keySet().stream()
                    .map(TableColumns::fold)
                    .filter(name -> !seen.add(name))
                    .forEach(clashing::add);
        }
        Map<String, String> firstNames = new HashMap<>();
        for (FileProfile file : files) {
            file.columns().forEach((name, profile) -> {
                String tableName = ignoreCase && !clashing.contains(fold(name))
                        ? firstNames.computeIfAbsent(fold(name), _ -> name)
                        : name;
                tableNames.put(name, tableName);
                profiles.computeIfAbsent(tableName, _ -> new Profile()).merge(profile);
            });
            FileProfile.checkLimits(profiles);
        }
        // A key depends on the name alone, so that a new column leaves the copies of the other files valid.
        profiles.forEach((name, profile) -> members.put(
                name,
                new Conversion.ToStruct.Member(
                        "c" + Long.toHexString(Fingerprint.of(name).high()), profile.conversion())));
    }

    List<StoredField> stored() {
        return storedMembers(new Conversion.ToStruct(members));
    }

    /** Converts just the columns that the file has. */
    Conversion.ToStruct conversionOf(FileProfile file) {
        Map<String, Conversion.ToStruct.Member> own = new LinkedHashMap<>();
        for (String name : file.columns().keySet()) {
            own.put(name, requireNonNull(members.get(tableNames.get(name))));
        }
        return new Conversion.ToStruct(own);
    }

    /** The columns that stay text only because they can be read in two ways. */
    List<String> ambiguous() {
        return profiles.entrySet().stream()
                .filter(column -> column.getValue().isAmbiguous())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static List<StoredField> storedMembers(Conversion.ToStruct struct) {
        return struct.members().entrySet().stream()
                .map(member -> storedField(
                        member.getKey(),
                        member.getValue().key(),
                        member.getValue().conversion()))
                .toList();
    }

    private static StoredField storedField(String name, String key, Conversion conversion) {
        List<StoredField> children = List.of();
        if (conversion instanceof Conversion.ToStruct struct) {
            children = storedMembers(struct);
        } else if (conversion instanceof Conversion.ToList list) {
            children = List.of(storedField("element", "element", list.element()));
        }
        return new StoredField(
                new Field(name, conversion.type()), OptionalInt.empty(), List.of(key), Optional.empty(), children);
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
