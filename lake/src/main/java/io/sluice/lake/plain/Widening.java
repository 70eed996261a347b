package io.sluice.lake.plain;

import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The narrowest type that holds every value of two others exactly. */
final class Widening {
    private static final List<List<Primitive>> LADDERS = List.of(
            List.of(Primitive.INT8, Primitive.INT16, Primitive.INT32, Primitive.INT64),
            List.of(Primitive.INT8, Primitive.INT16, Primitive.FLOAT, Primitive.DOUBLE),
            List.of(Primitive.INT32, Primitive.DOUBLE),
            List.of(Primitive.TIME, Primitive.TIME_NS),
            List.of(Primitive.TIMESTAMP, Primitive.TIMESTAMP_NS),
            List.of(Primitive.DATE, Primitive.TIMESTAMP_NTZ, Primitive.TIMESTAMP_NTZ_NS));
    private static final Map<DataType, DecimalType> INTEGER_DIGITS = Map.of(
            Primitive.INT8, new DecimalType(3, 0),
            Primitive.INT16, new DecimalType(5, 0),
            Primitive.INT32, new DecimalType(10, 0),
            Primitive.INT64, new DecimalType(19, 0));

    private Widening() {}

    static Optional<DataType> of(DataType a, DataType b) {
        if (a.equals(b)) {
            return Optional.of(a);
        }
        if (a instanceof Primitive x && b instanceof Primitive y) {
            return primitives(x, y);
        }
        if (a instanceof StructType x && b instanceof StructType y) {
            return structs(x, y);
        }
        if (a instanceof ListType x && b instanceof ListType y) {
            return of(x.element(), y.element()).map(ListType::new);
        }
        if (a instanceof MapType x && b instanceof MapType y) {
            return of(x.key(), y.key()).flatMap(key -> of(x.value(), y.value()).map(value -> new MapType(key, value)));
        }
        return asDecimal(a).flatMap(x -> asDecimal(b).flatMap(y -> decimals(x, y)));
    }

    /** The field that a reader finds under a name: the exact one, else one in another case. */
    static Optional<Field> find(List<Field> fields, String name) {
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .or(() -> fields.stream()
                        .filter(field -> field.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    /** The names of all the structs' fields, in order of appearance. Spellings count as one unless a struct has both. */
    static List<String> names(Collection<StructType> structs) {
        Set<String> names = new LinkedHashSet<>();
        Map<String, String> firstSpelling = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (StructType struct : structs) {
            Map<String, Long> spellings = struct.fields().stream()
                    .collect(Collectors.groupingBy(
                            Field::name, () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER), Collectors.counting()));
            for (Field field : struct.fields()) {
                String first = firstSpelling.computeIfAbsent(field.name(), name -> name);
                names.add(spellings.getOrDefault(field.name(), 0L) > 1 ? field.name() : first);
            }
        }
        return List.copyOf(names);
    }

    private static Optional<DataType> primitives(Primitive a, Primitive b) {
        if (EnumSet.of(a, b).equals(EnumSet.of(Primitive.INT32, Primitive.FLOAT))) {
            return Optional.of(Primitive.DOUBLE);
        }
        return LADDERS.stream()
                .filter(ladder -> ladder.contains(a) && ladder.contains(b))
                .findFirst()
                .map(ladder -> ladder.indexOf(a) > ladder.indexOf(b) ? a : b);
    }

    private static Optional<DataType> structs(StructType a, StructType b) {
        List<Field> fields = new ArrayList<>();
        for (String name : names(List.of(a, b))) {
            List<DataType> types = Stream.of(a, b)
                    .flatMap(struct -> find(struct.fields(), name).stream())
                    .map(Field::type)
                    .toList();
            Optional<DataType> type = of(types.getFirst(), types.getLast());
            if (type.isEmpty()) {
                return type;
            }
            fields.add(new Field(name, type.get()));
        }
        return Optional.of(new StructType(fields));
    }

    private static Optional<DecimalType> asDecimal(DataType type) {
        return type instanceof DecimalType decimal
                ? Optional.of(decimal)
                : Optional.ofNullable(INTEGER_DIGITS.get(type));
    }

    private static Optional<DataType> decimals(DecimalType a, DecimalType b) {
        int scale = Math.max(a.scale(), b.scale());
        int precision = scale + Math.max(a.precision() - a.scale(), b.precision() - b.scale());
        return precision <= DecimalType.MAX_PRECISION
                ? Optional.of(new DecimalType(precision, scale))
                : Optional.empty();
    }
}
