package io.sluice.lake.plain;

import io.sluice.lake.StoredField;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.StructType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The columns of all of a table's files, matched by name.
 *
 * @param unread for a file's path, the columns that are null in it although a reader would find something by the name
 */
record UnifiedSchema(List<StoredField> columns, Map<String, Set<String>> unread) {
    static UnifiedSchema of(List<Part> parts) {
        Map<StructType, List<Part>> bySchema =
                parts.stream().collect(Collectors.groupingBy(Part::schema, LinkedHashMap::new, Collectors.toList()));
        UnifiedSchema unified = new UnifiedSchema(new ArrayList<>(), new HashMap<>());
        if (bySchema.size() == 1) {
            parts.getFirst().schema().fields().forEach(field -> unified.add(field.name(), field.type()));
            return unified;
        }
        List<String> names = Widening.names(bySchema.keySet());
        Set<String> exact = Set.copyOf(names);
        requireRelated(bySchema.values().stream().map(same -> same.getFirst()).toList());
        for (String name : names) {
            List<Stored> stored = new ArrayList<>();
            bySchema.forEach((schema, same) -> Widening.find(schema.fields(), name)
                    .ifPresent(field -> {
                        if (field.name().equals(name) || !exact.contains(field.name())) {
                            stored.add(new Stored(field, same));
                        } else {
                            unified.leaveUnread(name, same);
                        }
                    }));
            unified.add(name, unified.typeOf(name, stored));
        }
        return unified;
    }

    /** A column as some files store it. */
    private record Stored(Field field, List<Part> parts) {
        boolean hasValues() {
            return parts.stream()
                    .anyMatch(part -> part.rows() > 0
                            && part.statistics().of(List.of(field)).mayHaveValues());
        }

        String describe() {
            return field.type() + " in '" + parts.getFirst().file().path() + "'";
        }
    }

    private void add(String name, DataType type) {
        columns.add(StoredField.byName(new Field(name, type)));
    }

    private DataType typeOf(String name, List<Stored> stored) {
        // Writers guess the type of a column that holds only nulls, so such files come last and cannot object.
        List<Stored> ordered = stored.stream()
                .sorted(Comparator.comparing(column -> !column.hasValues()))
                .toList();
        DataType type = ordered.getFirst().field().type();
        Stored decisive = ordered.getFirst();
        for (Stored column : ordered) {
            Optional<DataType> wider = Widening.of(type, column.field().type());
            if (wider.isPresent()) {
                decisive = wider.get().equals(type) ? decisive : column;
                type = wider.get();
            } else if (column.hasValues()) {
                throw unreadable(
                        "Column '%s' is %s but %s, and no type holds both exactly. Rewrite one file, or move it away."
                                .formatted(name, decisive.describe(), column.describe()));
            } else {
                leaveUnread(name, column.parts());
            }
        }
        return type;
    }

    private void leaveUnread(String column, List<Part> parts) {
        parts.forEach(part -> unread.computeIfAbsent(part.file().path(), path -> new HashSet<>())
                .add(column));
    }

    static void requireRelated(List<Part> parts) {
        for (Part part : parts) {
            Part first = parts.getFirst();
            if (part.schema().fields().stream().noneMatch(field -> first.stores(field.name()))) {
                throw unreadable("The files '%s' and '%s' have no column in common. Give each table its own folder."
                        .formatted(first.file().path(), part.file().path()));
            }
        }
    }

    private static SluiceException unreadable(String reason) {
        return new SluiceException(ErrorCode.TABLE_UNREADABLE, reason);
    }
}
