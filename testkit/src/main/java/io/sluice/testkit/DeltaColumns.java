package io.sluice.testkit;

import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A fixture table's columns as they evolve, and the protocol and metadata actions that describe them. */
final class DeltaColumns {
    private final String tableId = UUID.randomUUID().toString();
    private final DeltaFixture.Mapping mapping;
    private final Map<String, String> properties;
    private final Set<String> features;
    /** Under column mapping each {@link Field#id()} is the column's number, and otherwise its name. */
    private final List<Field> fields = new ArrayList<>();

    private final List<Integer> partitions;
    private final Map<String, List<Object>> typeChanges = new HashMap<>();
    private int lastId;

    DeltaColumns(
            StructType schema,
            List<String> partitionedBy,
            DeltaFixture.Mapping mapping,
            Map<String, String> properties,
            Set<String> features) {
        this.mapping = mapping;
        this.properties = new TreeMap<>(properties);
        this.features = new TreeSet<>(features);
        schema.fields().forEach(this::add);
        this.partitions = partitionedBy.stream().map(this::indexOf).toList();
    }

    int size() {
        return fields.size();
    }

    void add(Field field) {
        fields.add(numbered(field));
    }

    void rename(String from, String to) {
        if (mapping == DeltaFixture.Mapping.NONE) {
            throw new IllegalStateException("renaming needs column mapping");
        }
        Field old = fields.get(indexOf(from));
        fields.set(indexOf(from), new Field(to, old.type(), old.id()));
    }

    void widen(String name, DataType type) {
        Field old = fields.get(indexOf(name));
        fields.set(indexOf(name), new Field(name, type, old.id()));
        features.add("typeWidening");
        typeChanges
                .computeIfAbsent(old.id(), id -> new ArrayList<>())
                .add(Map.of(
                        "fromType", DeltaJson.type(old.type(), this::notes),
                        "toType", DeltaJson.type(type, this::notes)));
    }

    /** The schema of a data file. */
    StructType stored() {
        return (StructType) mapFields(
                new StructType(withoutPartitions(fields)),
                field -> new Field(physicalName(field), field.type(), field.id()));
    }

    boolean recordsFieldIds() {
        return mapping != DeltaFixture.Mapping.NONE;
    }

    <T> List<T> withoutPartitions(List<T> row) {
        return IntStream.range(0, row.size())
                .filter(i -> !partitions.contains(i))
                .mapToObj(row::get)
                .toList();
    }

    Map<String, @Nullable String> partitionValues(List<Object> row) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        partitions.forEach(i -> values.put(physicalName(fields.get(i)), DeltaJson.partitionValue(row.get(i))));
        return values;
    }

    List<String> actions() {
        StructType schema = new StructType(fields);
        Map<String, String> configuration = new TreeMap<>(properties);
        if (mapping != DeltaFixture.Mapping.NONE) {
            features.add("columnMapping");
            configuration.put("delta.columnMapping.mode", mapping.name().toLowerCase(Locale.ROOT));
            configuration.put("delta.columnMapping.maxColumnId", Integer.toString(lastId));
        }
        if (DeltaJson.holds(schema, Primitive.TIMESTAMP_NTZ)) {
            features.add("timestampNtz");
        }
        if (DeltaJson.holds(schema, Primitive.VARIANT)) {
            features.add("variantType");
        }
        Map<String, Object> protocol = features.isEmpty()
                ? Map.of("minReaderVersion", 1, "minWriterVersion", 2)
                : Map.of(
                        "minReaderVersion",
                        3,
                        "minWriterVersion",
                        7,
                        "readerFeatures",
                        features,
                        "writerFeatures",
                        features);
        Map<String, Object> metadata = Map.of(
                "id", tableId,
                "format", Map.of("provider", "parquet", "options", Map.of()),
                "schemaString", DeltaJson.text(DeltaJson.type(schema, this::notes)),
                "partitionColumns",
                        partitions.stream().map(i -> fields.get(i).name()).toList(),
                "configuration", configuration);
        return List.of(DeltaJson.text(Map.of("protocol", protocol)), DeltaJson.text(Map.of("metaData", metadata)));
    }

    private Map<String, Object> notes(Field field) {
        Map<String, Object> notes = new TreeMap<>();
        if (mapping != DeltaFixture.Mapping.NONE) {
            notes.put("delta.columnMapping.id", Integer.parseInt(field.id()));
            notes.put("delta.columnMapping.physicalName", physicalName(field));
        }
        List<Object> changes = typeChanges.get(field.id());
        if (changes != null && fields.contains(field)) {
            notes.put("delta.typeChanges", changes);
        }
        return notes;
    }

    private String physicalName(Field field) {
        return mapping == DeltaFixture.Mapping.NONE ? field.name() : "col-" + field.id();
    }

    private Field numbered(Field column) {
        UnaryOperator<Field> number = field -> new Field(
                field.name(),
                field.type(),
                mapping == DeltaFixture.Mapping.NONE ? field.name() : Integer.toString(++lastId));
        return number.apply(new Field(column.name(), mapFields(column.type(), number)));
    }

    private static DataType mapFields(DataType type, UnaryOperator<Field> change) {
        return switch (type) {
            case StructType struct ->
                new StructType(struct.fields().stream()
                        .map(field ->
                                change.apply(new Field(field.name(), mapFields(field.type(), change), field.id())))
                        .toList());
            case MapType map -> new MapType(mapFields(map.key(), change), mapFields(map.value(), change));
            case ListType list -> new ListType(mapFields(list.element(), change));
            default -> type;
        };
    }

    private int indexOf(String name) {
        return IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no column " + name));
    }
}
