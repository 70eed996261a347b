package io.sluice.lake.parquet;

import io.sluice.lake.ColumnBounds;
import io.sluice.lake.DataFile;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** The limits of a file's leaves outside lists and maps, over all its row groups, found by their exact names. */
final class FooterStatistics implements DataFile.Statistics {
    private record Leaf(DataType type, ColumnBounds bounds) {}

    private static final int BYTES_PER_LEAF = 250;

    private final Map<List<String>, Leaf> leaves = new HashMap<>();

    FooterStatistics(FileMetaData metadata, SchemaNode root) {
        int index = 0;
        for (SchemaNode column : root.children()) {
            index = collect(metadata, column, List.of(), false, index);
        }
    }

    /** Adds the leaves of a node, the first of which has the index given, and returns the index after the last. */
    private int collect(FileMetaData metadata, SchemaNode node, List<String> parent, boolean inList, int index) {
        List<String> path = Stream.concat(
                        parent.stream(), Stream.of(node.element().getName()))
                .toList();
        boolean repeated = inList || node.isRepeated();
        if (node.children().isEmpty()) {
            if (!repeated) {
                leaves.putIfAbsent(path, leaf(metadata, node, index));
            }
            return index + 1;
        }
        int next = index;
        for (SchemaNode child : node.children()) {
            next = collect(metadata, child, path, repeated, next);
        }
        return next;
    }

    private static Leaf leaf(FileMetaData metadata, SchemaNode node, int index) {
        boolean typeOrdered = index < metadata.getColumn_ordersSize()
                && metadata.getColumn_orders().get(index).isSetTYPE_ORDER();
        ChunkBounds chunks = new ChunkBounds(node.element(), typeOrdered);
        ColumnBounds bounds = new ColumnBounds(null, null, false, false);
        for (RowGroup group : metadata.getRow_groups()) {
            if (group.getNum_rows() > 0) {
                bounds = union(bounds, chunks.of(group.getColumns().get(index).getMeta_data()));
            }
        }
        return new Leaf(chunks.type(), bounds);
    }

    private static ColumnBounds union(ColumnBounds a, ColumnBounds b) {
        boolean mayHaveNulls = a.mayHaveNulls() || b.mayHaveNulls();
        if (!a.mayHaveValues() || !b.mayHaveValues()) {
            ColumnBounds only = a.mayHaveValues() ? a : b;
            return new ColumnBounds(only.min(), only.max(), mayHaveNulls, only.mayHaveValues());
        }
        return new ColumnBounds(
                a.min() == null || b.min() == null ? null : Collections.min(List.of(a.min(), b.min())),
                a.max() == null || b.max() == null ? null : Collections.max(List.of(a.max(), b.max())),
                mayHaveNulls,
                true);
    }

    @Override
    public ColumnBounds of(List<Field> path) {
        Leaf leaf = leaves.get(path.stream().map(Field::name).toList());
        if (leaf == null) {
            return ColumnBounds.UNKNOWN;
        }
        DataType wanted = path.getLast().type();
        ColumnBounds bounds = leaf.bounds();
        return new ColumnBounds(
                widen(bounds.min(), leaf.type(), wanted),
                widen(bounds.max(), leaf.type(), wanted),
                // Writers differ on whether a null struct counts as a null of its members.
                bounds.mayHaveNulls() || path.size() > 1,
                bounds.mayHaveValues());
    }

    private static @Nullable Value widen(@Nullable Value limit, DataType stored, DataType wanted) {
        boolean sameEncoding = stored.equals(wanted)
                || (stored.isInteger() && wanted.isInteger())
                || (stored == Primitive.FLOAT && wanted == Primitive.DOUBLE);
        return sameEncoding ? limit : null;
    }

    /** Roughly the heap that this holds. */
    int retainedBytes() {
        return leaves.values().stream()
                .mapToInt(leaf -> BYTES_PER_LEAF
                        + length(leaf.bounds().min())
                        + length(leaf.bounds().max()))
                .sum();
    }

    private static int length(@Nullable Value limit) {
        return limit instanceof Value.OfBytes bytes ? bytes.asBytes().length : 0;
    }
}
