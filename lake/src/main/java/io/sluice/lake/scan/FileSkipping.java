package io.sluice.lake.scan;

import io.sluice.lake.ColumnBounds;
import io.sluice.lake.DataFile;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.type.Field;
import io.sluice.model.type.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rules out files by their constants and statistics. It may keep a useless file, but never drops a useful one. */
public final class FileSkipping {
    private FileSkipping() {}

    /** False only if no row of the file passes. */
    public static boolean mayMatch(DataFile file, Condition condition) {
        return switch (condition) {
            case Condition.And(var parts) -> parts.stream().allMatch(part -> mayMatch(file, part));
            case Condition.Or(var parts) -> parts.stream().anyMatch(part -> mayMatch(file, part));
            case Condition.In in -> overlaps(bounds(file, in.term()), in.values());
            case Condition.Contains contains -> bounds(file, contains.term()).mayHaveValues();
        };
    }

    private static ColumnBounds bounds(DataFile file, Scalar term) {
        List<Field> path = path(term);
        if (path.isEmpty()) {
            return ColumnBounds.UNKNOWN;
        }
        Optional<Value> constant = file.constants().get(path.get(0).id());
        if (constant == null) {
            return file.statistics().of(path);
        }
        return new ColumnBounds(constant.orElse(null), constant.orElse(null), constant.isEmpty(), constant.isPresent());
    }

    /** The column and the members that lead to the term's value; empty if it is computed. */
    private static List<Field> path(Scalar term) {
        if (term instanceof Scalar.Member member) {
            List<Field> struct = path(member.struct());
            return struct.isEmpty()
                    ? struct
                    : Stream.concat(struct.stream(), Stream.of(member.field())).toList();
        }
        return term instanceof Scalar.Column column ? List.of(column.field()) : List.of();
    }

    private static boolean overlaps(ColumnBounds bounds, ValueSet values) {
        if (values.hasNull() && bounds.mayHaveNulls()) {
            return true;
        }
        if (!bounds.mayHaveValues()) {
            return false;
        }
        // Ranges ascend, so only the first that is not wholly below the minimum can decide.
        List<ValueSet.Range> ranges = values.ranges();
        int low = 0;
        int high = ranges.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            ValueSet.Range range = ranges.get(middle);
            if (precedes(range.high(), bounds.min(), range.includesHigh())) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < ranges.size()
                && !precedes(
                        bounds.max(), ranges.get(low).low(), ranges.get(low).includesLow());
    }

    /** Whether one interval surely ends before another starts; {@code closed} is whether they meet at an equal value. */
    private static boolean precedes(@Nullable Value end, @Nullable Value start, boolean closed) {
        return end != null && start != null && (closed ? end.compareTo(start) < 0 : end.compareTo(start) <= 0);
    }
}
