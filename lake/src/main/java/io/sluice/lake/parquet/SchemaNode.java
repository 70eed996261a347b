package io.sluice.lake.parquet;

import io.sluice.lake.parquet.ParquetColumn.Form;
import io.sluice.model.type.DataType;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A footer's schema as a tree. Lists and maps follow the backward-compatibility rules of <a
 * href="https://github.com/apache/parquet-format/blob/master/LogicalTypes.md">LogicalTypes.md</a>.
 */
record SchemaNode(SchemaElement element, List<SchemaNode> children) {
    private static final int MAX_DEPTH = 200;

    /** Reads the elements, which are in depth-first order. */
    static SchemaNode root(List<SchemaElement> elements) {
        return next(elements.iterator(), 0);
    }

    private static SchemaNode next(Iterator<SchemaElement> elements, int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("the schema is nested more than " + MAX_DEPTH + " deep");
        }
        SchemaElement element = elements.next();
        List<SchemaNode> children = new ArrayList<>();
        for (int i = 0; i < element.getNum_children(); i++) {
            children.add(next(elements, depth + 1));
        }
        return new SchemaNode(element, children);
    }

    boolean isRepeated() {
        return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    /** The column chunks that it has in each row group. */
    int leaves() {
        return children.isEmpty()
                ? 1
                : children.stream().mapToInt(SchemaNode::leaves).sum();
    }

    /** Adds its elements in depth-first order. */
    void flatten(List<SchemaElement> into) {
        into.add(element);
        children.forEach(child -> child.flatten(into));
    }

    List<ParquetColumn> columns() {
        return children.stream().map(SchemaNode::column).toList();
    }

    private ParquetColumn column() {
        return isRepeated() ? list(occurrence()) : occurrence();
    }

    /** One value of this node, whether or not it repeats. */
    private ParquetColumn occurrence() {
        if (children.isEmpty()) {
            LeafTypes.Leaf leaf = LeafTypes.of(element);
            return named(leaf.type(), leaf.form(), List.of());
        }
        if (element.isSetLogicalType() && element.getLogicalType().isSetVARIANT()) {
            return named(Primitive.VARIANT, Form.PLAIN, columns());
        }
        SchemaNode first = children.getFirst();
        if (children.size() == 1 && first.isRepeated()) {
            if (isMap()) {
                if (first.children.size() != 2 || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE) {
                    return named(Primitive.BINARY, Form.UNSUPPORTED, List.of());
                }
                List<ParquetColumn> entry = first.columns();
                return named(new MapType(entry.get(0).type(), entry.get(1).type()), Form.PLAIN, entry);
            }
            if (isList()) {
                return list(
                        first.wrapsElementOf(this) ? first.children.getFirst().column() : first.occurrence());
            }
        }
        List<ParquetColumn> members = columns();
        StructType struct =
                new StructType(members.stream().map(ParquetColumn::field).toList());
        return named(struct, isRepeated() ? Form.REPEATED_GROUP : Form.PLAIN, members);
    }

    private boolean wrapsElementOf(SchemaNode list) {
        return children.size() == 1
                && !children.getFirst().isRepeated()
                && !element.getName().equals("array")
                && !element.getName().equals(list.element.getName() + "_tuple");
    }

    private boolean isList() {
        return element.getConverted_type() == ConvertedType.LIST
                || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }

    private boolean isMap() {
        return element.getConverted_type() == ConvertedType.MAP
                || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
                || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    }

    private ParquetColumn list(ParquetColumn item) {
        return named(new ListType(item.type()), Form.PLAIN, List.of(item));
    }

    private ParquetColumn named(DataType type, Form form, List<ParquetColumn> parts) {
        OptionalInt id = element.isSetField_id() ? OptionalInt.of(element.getField_id()) : OptionalInt.empty();
        return new ParquetColumn(element.getName(), id, type, form, parts);
    }
}
