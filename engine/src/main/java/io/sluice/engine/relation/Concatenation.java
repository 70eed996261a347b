package io.sluice.engine.relation;

import io.sluice.model.batch.Batch;
import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.CodedVector;
import io.sluice.model.batch.ListVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.StructVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.batch.Vectors;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.MapType;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.StructType;
import io.sluice.output.JsonBuffer;
import io.sluice.output.JsonCells;
import io.sluice.output.JsonNumbers;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes one batch of several, whichever engine each came from. */
final class Concatenation {
    private record Part(Vector vector, int from, int to) {}

    private Concatenation() {}

    static Batch of(List<DataType> types, List<Batch> batches) {
        if (batches.size() == 1) {
            return batches.getFirst();
        }
        return new Batch(
                batches.stream().mapToInt(Batch::rows).sum(),
                IntStream.range(0, types.size())
                        .mapToObj(column -> join(
                                types.get(column),
                                batches.stream()
                                        .map(batch -> new Part(batch.columns().get(column), 0, batch.rows()))
                                        .toList()))
                        .toList());
    }

    private static Vector join(DataType type, List<Part> given) {
        if (given.isEmpty()) {
            return Vectors.nulls(type, 0);
        }
        if (given.getFirst().vector() instanceof CodedVector first
                && given.stream()
                        .allMatch(part -> part.vector() instanceof CodedVector coded
                                && coded.dictionary().equals(first.dictionary()))) {
            return new CodedVector(
                    given.stream()
                            .flatMapToInt(part ->
                                    Arrays.stream(((CodedVector) part.vector()).codes(), part.from(), part.to()))
                            .toArray(),
                    first.dictionary());
        }
        List<Part> parts = given.stream().map(Concatenation::decoded).toList();
        boolean[] nulls = nulls(parts);
        if (parts.stream().anyMatch(part -> part.vector() instanceof BytesVector)) {
            return bytes(parts.stream().map(part -> asBytes(type, part)).toList(), nulls);
        }
        return switch (type) {
            case StructType struct -> structs(struct, parts, nulls);
            case ListType(DataType element) -> lists(element, parts, nulls);
            case MapType(DataType key, DataType value) ->
                lists(new StructType(List.of(new Field("key", key), new Field("value", value))), parts, nulls);
            case Primitive _, DecimalType _ ->
                new LongVector(
                        parts.stream()
                                .flatMapToLong(part ->
                                        Arrays.stream(((LongVector) part.vector()).values(), part.from(), part.to()))
                                .toArray(),
                        nulls);
        };
    }

    private static Vector structs(StructType type, List<Part> parts, boolean[] nulls) {
        return new StructVector(
                IntStream.range(0, type.fields().size())
                        .mapToObj(field -> join(
                                type.fields().get(field).type(),
                                parts.stream()
                                        .map(part -> new Part(
                                                ((StructVector) part.vector())
                                                        .fields()
                                                        .get(field),
                                                part.from(),
                                                part.to()))
                                        .toList()))
                        .toList(),
                nulls);
    }

    private static Vector lists(DataType element, List<Part> parts, boolean[] nulls) {
        List<Part> elements = parts.stream()
                .map(part -> {
                    ListVector list = (ListVector) part.vector();
                    return new Part(list.elements(), list.offsets()[part.from()], list.offsets()[part.to()]);
                })
                .toList();
        return new ListVector(
                join(element, elements), offsets(parts, nulls.length, list -> ((ListVector) list).offsets()), nulls);
    }

    private static Vector bytes(List<Part> parts, boolean[] nulls) {
        int[] offsets = offsets(parts, nulls.length, bytes -> ((BytesVector) bytes).offsets());
        ByteBuffer data = ByteBuffer.allocate(offsets[nulls.length]);
        for (Part part : parts) {
            BytesVector bytes = (BytesVector) part.vector();
            int start = bytes.offsets()[part.from()];
            data.put(bytes.data(), start, bytes.offsets()[part.to()] - start);
        }
        return new BytesVector(data.array(), offsets, nulls);
    }

    private static Part decoded(Part part) {
        if (!(part.vector() instanceof CodedVector coded)) {
            return part;
        }
        int[] codes = Arrays.copyOfRange(coded.codes(), part.from(), part.to());
        return new Part(Vectors.take(coded.dictionary().values(), codes), 0, codes.length);
    }

    /** The index holds a nested value as its JSON text, so DuckDB's must become that too. */
    private static Part asBytes(DataType type, Part part) {
        if (part.vector() instanceof BytesVector) {
            return part;
        }
        JsonCells cells = JsonCells.of(type, part.vector(), JsonNumbers.EXACT);
        JsonBuffer text = new JsonBuffer(1024);
        int[] offsets = new int[part.to() - part.from() + 1];
        for (int i = 1; i < offsets.length; i++) {
            cells.write(part.from() + i - 1, text);
            offsets[i] = text.size();
        }
        return new Part(new BytesVector(text.toByteArray(), offsets, null), 0, offsets.length - 1);
    }

    private static boolean[] nulls(List<Part> parts) {
        boolean[] nulls = new boolean
                [parts.stream().mapToInt(part -> part.to() - part.from()).sum()];
        int next = 0;
        for (Part part : parts) {
            for (int row = part.from(); row < part.to(); row++) {
                nulls[next++] = part.vector().isNull(row);
            }
        }
        return nulls;
    }

    private static int[] offsets(List<Part> parts, int rows, Function<Vector, int[]> offsetsOf) {
        int[] offsets = new int[rows + 1];
        int next = 0;
        for (Part part : parts) {
            int[] own = offsetsOf.apply(part.vector());
            for (int row = part.from(); row < part.to(); row++, next++) {
                offsets[next + 1] = offsets[next] + own[row + 1] - own[row];
            }
        }
        return offsets;
    }
}
