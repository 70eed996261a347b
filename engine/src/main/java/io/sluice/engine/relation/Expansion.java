package io.sluice.engine.relation;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.CodedVector;
import io.sluice.model.batch.ListVector;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.StructVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.batch.Vectors;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Quota;
import io.sluice.model.query.Query;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.ListType;
import io.sluice.model.type.StructType;
import io.sluice.model.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** One relation in {@code $expand}. It reads the related rows of many rows with one query. */
final class Expansion {
    /** Keys are numbered from 1. */
    private static final int NO_KEY = 0;

    /** Copying this many bytes takes about as long as handling a row. */
    private static final int BYTES_PER_ROW = 512;

    /** Rows by the number of their key: those of key {@code i} are from {@code starts[i]} up to {@code starts[i + 1]}. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Found(Batch rows, int[] starts) {}

    private final Join join;
    private final List<Integer> keyHere;
    private final ExpandedPlan target;
    private final List<Plan.Output> read;
    private final List<Integer> keyThere;
    private final StructType row;

    /** {@code keyHere} are the places of the relation's columns in the batches to be expanded. */
    Expansion(Join join, List<Integer> keyHere, Query options) {
        if (!join.toMany() && (!options.orderBy().isEmpty() || options.top().isPresent() || options.skip() > 0)) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    Names.quote(join.name()) + " leads to one row, so it takes no $orderby, $top or $skip.");
        }
        this.join = join;
        this.keyHere = keyHere;
        target = new ExpandedPlan(join.table(), options);
        List<Plan.Output> columns = new ArrayList<>(target.plan().columns());
        keyThere = join.there().columns().stream()
                .map(key -> ExpandedPlan.place(key.column(), columns))
                .toList();
        read = List.copyOf(columns);
        row = new StructType(target.columns().stream()
                .map(column -> new Field(column.name(), column.term().type()))
                .toList());
    }

    DataType type() {
        return join.toMany() ? new ListType(row) : row;
    }

    /** A vector of {@link #type()} for each batch. */
    List<Vector> related(List<Batch> batches) {
        Map<List<Value>, Integer> numbers = new LinkedHashMap<>();
        List<int[]> keys = new ArrayList<>(batches.size());
        for (Batch batch : batches) {
            keys.add(number(batch, join.here(), keyHere, key -> numbers.computeIfAbsent(key, _ -> numbers.size() + 1)));
        }
        Found found = byKey(fetch(numbers.keySet()), numbers);
        StructVector structs =
                new StructVector(target.expand(List.of(found.rows())).getFirst().columns(), null);
        requireRoom(structs, found.starts(), keys);
        if (join.toMany()) {
            ListVector lists = new ListVector(structs, found.starts(), null);
            return keys.stream().map(wanted -> Vectors.take(lists, wanted)).toList();
        }
        return keys.stream().map(wanted -> one(structs, found.starts(), wanted)).toList();
    }

    /** The number of each row's key. */
    private int[] number(Batch batch, Key from, List<Integer> places, ToIntFunction<List<Value>> numbering) {
        List<Vector> vectors = places.stream().map(batch.columns()::get).toList();
        IntUnaryOperator numberOf = i -> {
            List<Value> key = join.there().matching(from, vectors, i);
            return key == null ? NO_KEY : numbering.applyAsInt(key);
        };
        int[] numbers = new int[batch.rows()];
        if (vectors.size() == 1
                && vectors.getFirst() instanceof CodedVector coded
                && coded.dictionary().size() <= 8 * numbers.length) {
            int[] byCode = new int[coded.dictionary().size()];
            for (int i = 0; i < numbers.length; i++) {
                int code = coded.codes()[i];
                if (byCode[code] == NO_KEY) {
                    byCode[code] = numberOf.applyAsInt(i);
                }
                numbers[i] = byCode[code];
            }
        } else {
            Arrays.setAll(numbers, numberOf);
        }
        return numbers;
    }

    private Batch fetch(Set<List<Value>> keys) {
        Plan own = target.plan();
        List<DataType> types = read.stream().map(column -> column.term().type()).toList();
        if (keys.isEmpty() || own.top().orElse(1) == 0) {
            return Concatenation.of(types, List.of());
        }
        UnaryOperator<Condition> narrowed = key -> Conditions.and(List.of(own.filter(), key));
        Optional<Quota> quota = end() > TooManyRelated.MAX_ROWS
                ? Optional.empty()
                : Optional.of(new Quota(
                        join.there().terms(),
                        keys.stream().map(join.there()::only).map(narrowed).toList(),
                        (int) end()));
        Plan plan = new Plan(
                narrowed.apply(join.there().oneOf(keys)),
                List.of(),
                own.order(),
                read,
                0,
                OptionalLong.empty(),
                TooManyRelated.MAX_ROWS,
                false,
                quota);
        Page page = join.table().read(plan, Optional.empty());
        if (page.next().isPresent()) {
            throw new TooManyRelated();
        }
        return Concatenation.of(types, TooManyRelated.gather(page, TooManyRelated.MAX_BYTES));
    }

    /** How many of a key's rows are skipped or shown. */
    private long end() {
        return target.plan().skip() + target.plan().top().orElse(Integer.MAX_VALUE);
    }

    /** Sorts rows by key, keeping their order within one, and applies {@code $skip} and {@code $top} to each key. */
    private Found byKey(Batch rows, Map<List<Value>, Integer> numbers) {
        int[] keys = number(rows, join.there(), keyThere, key -> numbers.getOrDefault(key, NO_KEY));
        long skip = target.plan().skip();
        long end = end();
        int[] seen = new int[numbers.size() + 1];
        int[] starts = new int[seen.length + 1];
        int[] ranks = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            int rank = seen[keys[i]]++;
            if (rank > 0 && keys[i] != NO_KEY && !join.toMany()) {
                throw join.there()
                        .repeated(
                                join.table().name(),
                                keyThere.stream().map(rows.columns()::get).toList(),
                                i);
            }
            boolean kept = keys[i] != NO_KEY && rank >= skip && rank < end;
            ranks[i] = kept ? (int) (rank - skip) : -1;
            starts[keys[i] + 1] += kept ? 1 : 0;
        }
        for (int key = 1; key < starts.length; key++) {
            starts[key] += starts[key - 1];
        }
        int[] order = new int[starts[seen.length]];
        for (int i = 0; i < keys.length; i++) {
            if (ranks[i] >= 0) {
                order[starts[keys[i]] + ranks[i]] = i;
            }
        }
        return new Found(Vectors.take(rows, order), starts);
    }

    /** Rows that share a key each get a copy of its related rows. */
    private void requireRoom(Vector rows, int[] starts, List<int[]> keys) {
        long[] bytes = new long[starts.length - 1];
        long behindNull = join.toMany() || starts[bytes.length] == 0 ? 0 : Vectors.bytes(rows, 0, 1);
        Arrays.setAll(
                bytes,
                key -> starts[key] == starts[key + 1] ? behindNull : Vectors.bytes(rows, starts[key], starts[key + 1]));
        long total = 0;
        for (int[] wanted : keys) {
            for (int key : wanted) {
                total += bytes[key];
            }
        }
        if (total > TooManyRelated.MAX_BYTES) {
            throw new TooManyRelated();
        }
        join.table().expect(total / BYTES_PER_ROW);
    }

    /** A struct that is null needs values all the same, and gets the first row's. */
    private Vector one(StructVector rows, int[] starts, int[] keys) {
        if (starts[starts.length - 1] == 0) {
            return Vectors.nulls(row, keys.length);
        }
        boolean[] missing = new boolean[keys.length];
        int[] taken = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            missing[i] = starts[keys[i]] == starts[keys[i] + 1];
            taken[i] = missing[i] ? 0 : starts[keys[i]];
        }
        return new StructVector(
                rows.fields().stream().map(field -> Vectors.take(field, taken)).toList(), missing);
    }
}
