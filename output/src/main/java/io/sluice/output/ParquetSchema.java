package io.sluice.output;

import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Field;
import io.sluice.model.type.Layout;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.LogicalTypes;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** Columns as Parquet's tree of groups and leaves. */
final class ParquetSchema {
    private static final int MAX_INT_PRECISION = 9;

    /** A node on the way to a leaf, and which child of its parent it is. */
    record Step(SchemaElement element, int child) {
        FieldRepetitionType repetition() {
            return element.getRepetition_type();
        }
    }

    /** A column of plain values. */
    record Leaf(List<Step> path, DataType type) {
        Type stored() {
            return path.getLast().element().getType();
        }

        int maxDefinition() {
            return (int)
                    path.stream().filter(step -> step.repetition() != REQUIRED).count();
        }

        int maxRepetition() {
            return (int)
                    path.stream().filter(step -> step.repetition() == REPEATED).count();
        }
    }

    final List<SchemaElement> elements = new ArrayList<>();
    final List<Leaf> leaves = new ArrayList<>();

    ParquetSchema(List<Field> columns) {
        elements.add(new SchemaElement("schema").setNum_children(columns.size()));
        members(List.of(), columns);
    }

    private void members(List<Step> parent, List<Field> fields) {
        if (fields.isEmpty()) {
            throw new SluiceException(
                    ErrorCode.NOT_ACCEPTABLE,
                    parent.isEmpty()
                            ? "Parquet cannot hold rows without columns. Ask for another format."
                            : "Parquet cannot hold the struct without members in column "
                                    + Names.quote(parent.getFirst().element().getName())
                                    + ". Leave the column out, or ask for arrow.");
        }
        for (int i = 0; i < fields.size(); i++) {
            value(parent, i, fields.get(i).name(), OPTIONAL, fields.get(i).type());
        }
    }

    private void value(List<Step> parent, int child, String name, FieldRepetitionType repetition, DataType type) {
        List<Step> path = descend(parent, child, name, repetition);
        SchemaElement element = path.getLast().element();
        switch (type) {
            case StructType(List<Field> fields) -> {
                element.setNum_children(fields.size());
                members(path, fields);
            }
            case ListType(DataType item) -> {
                element.setLogicalType(LogicalTypes.LIST).setConverted_type(ConvertedType.LIST);
                value(repeated(path, "list", 1), 0, "element", OPTIONAL, item);
            }
            case MapType(DataType key, DataType value) -> {
                element.setLogicalType(LogicalTypes.MAP).setConverted_type(ConvertedType.MAP);
                List<Step> entries = repeated(path, "key_value", 2);
                value(entries, 0, "key", REQUIRED, key);
                value(entries, 1, "value", OPTIONAL, value);
            }
            case DecimalType decimal -> {
                describe(decimal, element);
                leaves.add(new Leaf(path, type));
            }
            case Primitive primitive -> {
                describe(primitive, element);
                leaves.add(new Leaf(path, type));
            }
        }
    }

    private List<Step> repeated(List<Step> parent, String name, int children) {
        parent.getLast().element().setNum_children(1);
        List<Step> path = descend(parent, 0, name, REPEATED);
        path.getLast().element().setNum_children(children);
        return path;
    }

    private List<Step> descend(List<Step> parent, int child, String name, FieldRepetitionType repetition) {
        SchemaElement element = new SchemaElement(name).setRepetition_type(repetition);
        elements.add(element);
        return Stream.concat(parent.stream(), Stream.of(new Step(element, child)))
                .toList();
    }

    private static void describe(DecimalType type, SchemaElement element) {
        element.setLogicalType(LogicalTypes.DECIMAL(type.scale(), type.precision()))
                .setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(type.precision())
                .setScale(type.scale());
        if (type.layout() == Layout.LONG) {
            element.setType(type.precision() <= MAX_INT_PRECISION ? Type.INT32 : Type.INT64);
        } else {
            element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(Encodings.WIDE_DECIMAL_BYTES);
        }
    }

    /** Converted types are for readers that are older than logical types. */
    private static void describe(Primitive type, SchemaElement element) {
        TimeUnit unit =
                type.countsNanoseconds() ? TimeUnit.NANOS(new NanoSeconds()) : TimeUnit.MICROS(new MicroSeconds());
        var _ = switch (type) {
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case INT8 -> integer(element, Byte.SIZE).setConverted_type(ConvertedType.INT_8);
            case INT16 -> integer(element, Short.SIZE).setConverted_type(ConvertedType.INT_16);
            case INT32 -> element.setType(Type.INT32);
            case INT64 -> element.setType(Type.INT64);
            case FLOAT -> element.setType(Type.FLOAT);
            case DOUBLE -> element.setType(Type.DOUBLE);
            case DATE ->
                element.setType(Type.INT32).setLogicalType(LogicalTypes.DATE).setConverted_type(ConvertedType.DATE);
            case TIME, TIME_NS ->
                element.setType(Type.INT64).setLogicalType(LogicalType.TIME(new TimeType(false, unit)));
            case TIMESTAMP -> timestamp(element, true, unit).setConverted_type(ConvertedType.TIMESTAMP_MICROS);
            case TIMESTAMP_NS -> timestamp(element, true, unit);
            case TIMESTAMP_NTZ, TIMESTAMP_NTZ_NS -> timestamp(element, false, unit);
            case STRING ->
                element.setType(Type.BYTE_ARRAY)
                        .setLogicalType(LogicalTypes.UTF8)
                        .setConverted_type(ConvertedType.UTF8);
            case VARIANT ->
                element.setType(Type.BYTE_ARRAY)
                        .setLogicalType(LogicalTypes.JSON)
                        .setConverted_type(ConvertedType.JSON);
            case BINARY -> element.setType(Type.BYTE_ARRAY);
            case UUID ->
                element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                        .setType_length(2 * Long.BYTES)
                        .setLogicalType(LogicalTypes.UUID);
        };
    }

    private static SchemaElement integer(SchemaElement element, int bits) {
        return element.setType(Type.INT32).setLogicalType(LogicalType.INTEGER(new IntType((byte) bits, true)));
    }

    private static SchemaElement timestamp(SchemaElement element, boolean utc, TimeUnit unit) {
        return element.setType(Type.INT64).setLogicalType(LogicalType.TIMESTAMP(new TimestampType(utc, unit)));
    }
}
