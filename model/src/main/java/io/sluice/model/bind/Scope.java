package io.sluice.model.bind;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.model.type.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that names refer to: a table's, a grouping's output, or a struct's members. */
final class Scope {
    private final List<Plan.Output> outputs;
    private final Map<String, Plan.Output> byName;
    private final Set<Field> caseless;

    Scope(List<Field> fields) {
        this(fields.stream().map(field -> new Plan.Output(field.name(), new Scalar.Column(field))));
    }

    private Scope(Stream<Plan.Output> columns) {
        byName = new HashMap<>();
        caseless = Set.of();
        outputs = columns.toList();
        outputs.forEach(output -> byName.putIfAbsent(output.name(), output));
    }

    private Scope(Scope columns, Set<Field> caseless) {
        outputs = columns.outputs;
        byName = columns.byName;
        this.caseless = caseless;
    }

    /** Some of the columns under new names, which are the map's keys. */
    Scope picking(SequencedMap<String, String> columns) {
        return new Scope(columns.entrySet().stream()
                .map(column -> new Plan.Output(
                        column.getKey(), column(column.getValue()).term())));
    }

    Scope only(Predicate<String> names) {
        return outputs.stream().map(Plan.Output::name).allMatch(names)
                ? this
                : new Scope(outputs.stream().filter(output -> names.test(output.name())));
    }

    Plan.@Nullable Output exactly(String name) {
        return byName.get(name);
    }

    Scope ignoringCase(Set<Field> columns) {
        return columns.isEmpty() ? this : new Scope(this, columns);
    }

    /** Text that is made from such text also ignores case, as it would keep its collation in SQL. */
    boolean ignoresCase(Scalar term) {
        if (caseless.isEmpty() || term.type() != Primitive.STRING) {
            return false;
        }
        return term instanceof Scalar.Call call
                ? call.arguments().stream().anyMatch(this::ignoresCase)
                : term instanceof Scalar.Column column && caseless.contains(column.field());
    }

    /** The scope of a grouping's output. */
    Scope after(Grouping grouping) {
        Stream<Field> keys =
                grouping.keys().stream().filter(key -> ignoresCase(key.term())).map(Grouping.Key::output);
        Stream<Field> extremes = grouping.aggregates().stream()
                .filter(aggregate -> aggregate.term() != null && ignoresCase(aggregate.term()))
                .map(Grouping.Aggregate::output);
        Scope output = new Scope(grouping.output());
        return caseless.isEmpty()
                ? output
                : output.ignoringCase(Stream.concat(keys, extremes).collect(Collectors.toSet()));
    }

    List<Plan.Output> outputs() {
        return outputs;
    }

    /** Matches exactly, then ignoring case. */
    Plan.Output column(String name) {
        return column(name, unknown -> Optional.empty());
    }

    /** {@code advice} may explain an unknown name better than the nearest one does. */
    Plan.Output column(String name, Function<String, Optional<String>> advice) {
        Plan.Output output = find(name);
        if (output == null) {
            List<String> names = outputs.stream().map(Plan.Output::name).toList();
            throw new SluiceException(
                    ErrorCode.UNKNOWN_COLUMN,
                    "There is no column " + Names.quote(name) + "."
                            + advice.apply(name).map(" "::concat).orElseGet(() -> Names.suggestion(name, names)));
        }
        return output;
    }

    /** The column that a path starts at, or that is named by the whole of it, as a group key inside a struct is. */
    Resolved resolve(List<String> segments) {
        Plan.Output whole =
                segments.size() > 1 && find(segments.get(0)) == null ? find(String.join("/", segments)) : null;
        return whole != null
                ? new Resolved(whole, List.of())
                : new Resolved(column(segments.get(0)), segments.subList(1, segments.size()));
    }

    /** A column, and the names that lead to a value inside it. */
    record Resolved(Plan.Output column, List<String> members) {}

    /** Follows names into structs and maps. */
    static Scalar descend(Scalar start, List<String> members) {
        Scalar term = start;
        for (int i = 0; i < members.size(); i++) {
            term = member(term, members.get(i));
        }
        return term;
    }

    static Field field(StructType struct, String name) {
        return ((Scalar.Column) new Scope(struct.fields()).column(name).term()).field();
    }

    private static Scalar member(Scalar parent, String name) {
        if (parent.type() instanceof StructType struct) {
            return new Scalar.Member(parent, field(struct, name));
        }
        if (parent.type() instanceof MapType map && map.key() == Primitive.STRING) {
            Scalar key = new Scalar.Constant(Value.of(name), Primitive.STRING);
            return new Scalar.Call(Operation.LOOKUP, List.of(parent, key), map.value());
        }
        if (parent.type() == Primitive.VARIANT) {
            throw new SluiceException(ErrorCode.NOT_IMPLEMENTED, "Sluice does not support paths into a variant.");
        }
        throw Types.invalid("A value of type " + parent.type() + " has no member " + Names.quote(name) + "."
                + (parent.type() instanceof ListType ? " Test a list's elements with any or all." : ""));
    }

    Plan.@Nullable Output find(String name) {
        Plan.Output found = byName.get(name);
        if (found != null) {
            return found;
        }
        for (Plan.Output output : outputs) {
            if (output.name().equalsIgnoreCase(name)) {
                if (found != null) {
                    throw new SluiceException(
                            ErrorCode.UNKNOWN_COLUMN,
                            Names.quote(name) + " could be '" + found.name() + "' or '" + output.name()
                                    + "'. Write it in the exact case.");
                }
                found = output;
            }
        }
        return found;
    }
}
