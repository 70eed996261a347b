package io.sluice.engine.relation;

import static java.util.Objects.requireNonNull;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.Page;
import io.sluice.model.batch.Vector;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Relations;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Conditions;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.type.Value;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A relation between the states of two tables.
 *
 * @param here the columns of the table that it starts from
 * @param there those of {@code table}, in the same order
 */
record Join(String name, Key here, RelatedTable table, Key there, boolean toMany) implements Relations.Link {
    /** The keys that pass become part of a condition, and of SQL if DuckDB answers. */
    private static final int MAX_KEYS = 100_000;

    @Override
    public Binder target() {
        return table.binder();
    }

    @Override
    public Relations onward() {
        return table;
    }

    @Override
    public Condition where(Condition passing, ValueSet counts) {
        // The other table can only show the keys that it has rows for.
        return ValueSets.contains(counts, Value.of(0))
                ? Conditions.not(having(passing, ValueSets.complement(counts)))
                : having(passing, counts);
    }

    /** See {@link Navigation#meaning()}. */
    String meaning() {
        return Stream.of(here, there)
                .flatMap(key -> key.terms().stream())
                .map(Scalar::identity)
                .collect(Collectors.joining(",", name + (toMany ? "[" : "{"), table.name()));
    }

    private Condition having(Condition passing, ValueSet counts) {
        int width = there.columns().size();
        Page page = table.read(
                there.counted(Conditions.and(List.of(table.shownRows(), passing)), counts, MAX_KEYS), Optional.empty());
        if (page.next().isPresent()) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The test on " + Names.quote(name) + " is over the limit of " + MAX_KEYS + " keys of "
                            + Names.quote(table.name())
                            + " that decide it. Narrow the test, or join the tables in a view.");
        }
        Set<List<Value>> keys = LinkedHashSet.newLinkedHashSet(page.rows());
        // Of two rows with one key, only one may have passed.
        boolean unproven = !toMany && !Conditions.isAlways(passing);
        Set<List<Value>> theirs = new HashSet<>();
        for (Batch batch = page.batches().next();
                batch != null;
                batch = page.batches().next()) {
            List<Vector> vectors = batch.columns();
            for (int row = 0; row < batch.rows(); row++) {
                List<Value> key = here.matching(there, vectors, row);
                if (key != null) {
                    if (!toMany && requireNonNull(vectors.get(width).value(row)).asLong() > 1) {
                        throw there.repeated(table.name(), vectors, row);
                    }
                    keys.add(key);
                    if (unproven) {
                        theirs.add(requireNonNull(there.matching(there, vectors, row)));
                    }
                }
            }
        }
        if (!theirs.isEmpty()) {
            there.requireUnique(
                    table.name(),
                    Conditions.and(List.of(table.shownRows(), there.oneOf(theirs))),
                    plan -> table.read(plan, Optional.empty()));
        }
        return here.oneOf(keys);
    }
}
