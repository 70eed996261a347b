package io.sluice.lake.iceberg;

import io.sluice.lake.StoredField;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** A table's Iceberg schemas as Sluice's fields, and how to find those in files with and without field ids. */
final class Columns {
    private final List<Schema> oldestFirst;
    private final Map<Integer, List<String>> namesInFiles = new HashMap<>();

    Columns(TableMetadata metadata) {
        oldestFirst = metadata.schemas().stream()
                .sorted(Comparator.comparingInt(Schema::schemaId))
                .toList();
        String mapping = nameMapping(metadata);
        if (mapping.isEmpty()) {
            useFirstNames();
        } else {
            use(parse(mapping).asMappedFields().fields());
        }
    }

    /** The table's name mapping as JSON, or the empty string. */
    static String nameMapping(TableMetadata metadata) {
        return metadata.property(TableProperties.DEFAULT_NAME_MAPPING, "");
    }

    List<StoredField> of(Schema schema) {
        if (schema.columns().isEmpty()) {
            throw Failures.unreadable("The Iceberg table has no columns. Add one.");
        }
        return schema.columns().stream().map(this::stored).toList();
    }

    /**
     * A column that holds nothing but the field with this id, inside the structs that lead to it, and that has the
     * field's id as its own. The field may have been dropped since.
     */
    StoredField only(int id) {
        Schema schema = newestWith(oldestFirst, List.of(id))
                .orElseThrow(() -> Failures.unreadable("The Iceberg table has equality deletes on the field with id "
                        + id + ", which none of its schemas has. Compact the table."));
        StoredField column =
                stored(TypeUtil.select(schema, Set.of(id)).columns().getFirst());
        String name = Integer.toString(id);
        return new StoredField(
                new Field(name, column.field().type()),
                column.parquetId(),
                column.names(),
                column.fallback(),
                column.children());
    }

    static Optional<Schema> newestWith(List<Schema> schemas, List<Integer> ids) {
        return schemas.stream()
                .filter(schema -> ids.stream().allMatch(id -> schema.findField(id) != null))
                .max(Comparator.comparingInt(Schema::schemaId));
    }

    private StoredField stored(Types.NestedField source) {
        Type type = source.type();
        List<StoredField> children = type.isNestedType()
                ? type.asNestedType().fields().stream().map(this::stored).toList()
                : List.of();
        Field field = new Field(
                source.name(),
                type(source, children.stream().map(StoredField::field).toList()),
                Integer.toString(source.fieldId()));
        return new StoredField(
                field,
                OptionalInt.of(source.fieldId()),
                namesInFiles.getOrDefault(source.fieldId(), List.of()),
                Optional.ofNullable(source.initialDefault()).map(value -> Values.of(Values.plain(value), field.type())),
                children);
    }

    private static DataType type(Types.NestedField source, List<Field> children) {
        Type type = source.type();
        return switch (type.typeId()) {
            case BOOLEAN -> Primitive.BOOLEAN;
            case INTEGER -> Primitive.INT32;
            case LONG -> Primitive.INT64;
            case FLOAT -> Primitive.FLOAT;
            case DOUBLE -> Primitive.DOUBLE;
            case DATE -> Primitive.DATE;
            case TIME -> Primitive.TIME;
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC() ? Primitive.TIMESTAMP : Primitive.TIMESTAMP_NTZ;
            case TIMESTAMP_NANO ->
                ((Types.TimestampNanoType) type).shouldAdjustToUTC()
                        ? Primitive.TIMESTAMP_NS
                        : Primitive.TIMESTAMP_NTZ_NS;
            case STRING, UNKNOWN ->
                Primitive.STRING; // no file stores a column of the unknown type, so it reads as null
            case UUID -> Primitive.UUID;
            case FIXED, BINARY -> Primitive.BINARY;
            case VARIANT -> Primitive.VARIANT;
            case DECIMAL -> {
                Types.DecimalType decimal = (Types.DecimalType) type;
                if (decimal.scale() > decimal.precision() || decimal.precision() < 1) {
                    throw unsupported(source);
                }
                yield new DecimalType(decimal.precision(), decimal.scale());
            }
            case STRUCT -> {
                if (children.isEmpty()) {
                    throw unsupported(source);
                }
                yield new StructType(children);
            }
            case LIST -> new ListType(children.getFirst().type());
            case MAP -> new MapType(children.get(0).type(), children.get(1).type());
            case GEOMETRY, GEOGRAPHY -> throw unsupported(source);
        };
    }

    private static SluiceException unsupported(Types.NestedField field) {
        return Failures.unsupported(
                "the type " + field.type() + " (in '" + field.name() + "')",
                "Drop the column, or store it as another type.");
    }

    private static NameMapping parse(String mapping) {
        try {
            return NameMappingParser.fromJson(mapping);
        } catch (RuntimeException e) {
            throw new SluiceException(
                    ErrorCode.TABLE_UNREADABLE,
                    "The Iceberg table's property " + TableProperties.DEFAULT_NAME_MAPPING
                            + " is not a valid name mapping. Correct it.",
                    e);
        }
    }

    private void use(List<MappedField> mapping) {
        for (MappedField field : mapping) {
            if (field.id() != null) {
                namesInFiles.put(field.id(), List.copyOf(field.names()));
            }
            if (field.nestedMapping() != null) {
                use(field.nestedMapping().fields());
            }
        }
    }

    /** Without a mapping, a name belongs to the first field that had it: a column added again must start out empty. */
    private void useFirstNames() {
        Set<String> taken = new HashSet<>();
        for (Schema schema : oldestFirst) {
            schema.idToName().forEach((id, path) -> {
                if (taken.add(path)) {
                    String name = schema.findField(id).name();
                    namesInFiles.merge(
                            id,
                            List.of(name),
                            (old, added) -> Stream.concat(old.stream(), added.stream())
                                    .distinct()
                                    .toList());
                }
            });
        }
    }
}
