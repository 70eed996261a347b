package io.sluice.engine.relation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.Vector;
import io.sluice.model.bind.KeyColumn;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Grouping;
import io.sluice.model.plan.KeyText;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import io.sluice.model.type.Value;
import io.sluice.output.JsonBuffer;
import io.sluice.output.JsonNumbers;
import io.sluice.output.JsonObjects;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some columns of one table, whose values together are matched with those of other rows. */
record Key(List<KeyColumn> columns) {
    List<Scalar> terms() {
        return columns.stream().map(KeyColumn::term).toList();
    }

    /**
     * The values of {@link #terms()} that match a row; null if none do, as when one of the row's is null.
     *
     * @param vectors start with the columns of {@code from}
     */
    @Nullable
    List<Value> matching(Key from, List<Vector> vectors, int row) {
        Value[] values = new Value[columns.size()];
        for (int i = 0; i < values.length; i++) {
            Value value = columns.get(i)
                    .keyFor(
                            vectors.get(i).value(row),
                            from.columns.get(i).column().type());
            if (value == null) {
                return null;
            }
            values[i] = value;
        }
        return List.of(values);
    }

    /** The rows that have this value. */
    Condition only(List<Value> value) {
        List<Condition> tests = new ArrayList<>(value.size());
        for (int i = 0; i < value.size(); i++) {
            tests.add(in(columns.get(i).term(), List.of(value.get(i))));
        }
        return Conditions.and(tests);
    }

    /** The rows that have one of these values. */
    Condition oneOf(Set<List<Value>> values) {
        List<Scalar> terms = terms();
        List<Condition> tests = new ArrayList<>(terms.size() + 1);
        double combinations = 1;
        for (int i = 0; i < terms.size(); i++) {
            int column = i;
            List<Value> distinct = values.stream()
                    .map(value -> value.get(column))
                    .sorted()
                    .distinct()
                    .toList();
            tests.add(in(terms.get(i), distinct));
            combinations *= distinct.size();
        }
        // The tests of single columns still let files be skipped.
        if (combinations > values.size()) {
            tests.add(in(
                    new Scalar.Call(Operation.KEY, terms, Primitive.STRING),
                    values.stream()
                            .map(value -> KeyText.of(value, terms))
                            .sorted()
                            .toList()));
        }
        return Conditions.and(tests);
    }

    /** A plan for the values that occur in so many of the rows that pass a filter. Each is followed by that number. */
    Plan counted(Condition filter, ValueSet counts, int pageSize) {
        List<Grouping.Key> keys = IntStream.range(0, columns.size())
                .mapToObj(i -> new Grouping.Key(
                        new Field("key" + i, columns.get(i).column().type()),
                        columns.get(i).term()))
                .toList();
        Field count = new Field("count", Primitive.INT64);
        Grouping grouping = new Grouping(
                keys,
                List.of(new Grouping.Aggregate(count, Grouping.Method.COUNT, null)),
                Conditions.in(new Scalar.Column(count), counts));
        return new Plan(
                filter,
                List.of(grouping),
                keys.stream()
                        .map(key -> new Plan.SortKey(new Scalar.Column(key.output()), false))
                        .toList(),
                grouping.output().stream()
                        .map(field -> new Plan.Output(field.name(), new Scalar.Column(field)))
                        .toList(),
                0,
                OptionalLong.empty(),
                pageSize,
                false);
    }

    /** Throws if two of the rows that pass a filter have the same values. */
    void requireUnique(String table, Condition filter, Function<Plan, Page> read) {
        Page page = read.apply(counted(filter, ValueSets.above(Value.of(1), false, Primitive.INT64), 1));
        if (page.rows() > 0) {
            throw repeated(table, requireNonNull(page.batches().next()).columns(), 0);
        }
    }

    /** The failure of a table in which a row's values of this key are not unique. */
    SluiceException repeated(String table, List<Vector> vectors, int row) {
        JsonBuffer text = new JsonBuffer(256);
        new JsonObjects(columns.stream().map(key -> key.column().field()).toList(), JsonNumbers.EXACT)
                .cells(vectors)
                .write(row, text);
        return new SluiceException(
                ErrorCode.DUPLICATE_KEY,
                "The key of " + Names.quote(table) + " is not unique: several rows have "
                        + Names.quote(new String(text.toByteArray(), UTF_8))
                        + ". Remove the extra rows, or change the table's `key` in sluice.yaml.");
    }

    private static Condition in(Scalar term, List<Value> ascending) {
        List<ValueSet.Range> ranges = new ArrayList<>(ascending.size());
        ascending.forEach(value ->
                ranges.add(ValueSets.equalTo(value, term.type()).ranges().getFirst()));
        return Conditions.in(term, new ValueSet(ranges, false));
    }
}
