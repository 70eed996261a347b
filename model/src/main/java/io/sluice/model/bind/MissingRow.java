package io.sluice.model.bind;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSets;
import io.sluice.model.type.ListType;
import io.sluice.model.type.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests the row that a relation to one leads to when there is none: every column of it is null. */
final class MissingRow {
    private static final Value TRUE = Value.of(1);
    private static final Value FALSE = Value.of(0);

    /** Stands for a value that is not null, but that only an engine could work out. */
    private static final Value SOME = Value.of(new byte[] {(byte) 0xFF});

    private MissingRow() {}

    static boolean passes(Condition condition) {
        if (condition instanceof Condition.And and) {
            return and.parts().stream().allMatch(MissingRow::passes);
        }
        if (condition instanceof Condition.Or or) {
            return or.parts().stream().anyMatch(MissingRow::passes);
        }
        if (condition instanceof Condition.In in) {
            Value value = known(in.term());
            return value == null ? in.values().hasNull() : ValueSets.contains(in.values(), value);
        }
        if (value(((Condition.Contains) condition).term()) != null) {
            throw unknown();
        }
        return false;
    }

    private static @Nullable Value known(Scalar term) {
        Value value = value(term);
        if (SOME.equals(value)) {
            throw unknown();
        }
        return value;
    }

    private static @Nullable Value value(Scalar term) {
        if (term instanceof Scalar.Passes passes) {
            return of(passes(passes.condition()));
        }
        if (term instanceof Scalar.Lambda lambda) {
            return of(lambda.all());
        }
        if (term instanceof Scalar.Call call) {
            return value(call);
        }
        return term instanceof Scalar.Constant constant ? constant.value() : null;
    }

    private static @Nullable Value value(Scalar.Call call) {
        List<@Nullable Value> values = new ArrayList<>();
        call.arguments().forEach(argument -> values.add(value(argument)));
        if (call.operation() == Operation.AND || call.operation() == Operation.OR) {
            boolean decisive = call.operation() == Operation.OR;
            if (values.contains(of(decisive))) {
                return of(decisive);
            }
            return values.contains(SOME) ? SOME : values.contains(null) ? null : of(!decisive);
        }
        if (!values.contains(null)) {
            return call.operation() == Operation.NOT && !values.contains(SOME) ? of(values.contains(FALSE)) : SOME;
        }
        return switch (call.operation()) {
            case EQUAL, LESS_OR_EQUAL -> of(values.get(0) == null && values.get(1) == null);
            case LESS -> FALSE;
            case LENGTH -> call.arguments().get(0).type() instanceof ListType ? Value.of(0) : null;
            default -> null;
        };
    }

    private static Value of(boolean truth) {
        return truth ? TRUE : FALSE;
    }

    private static SluiceException unknown() {
        return new SluiceException(
                ErrorCode.NOT_IMPLEMENTED,
                "Sluice cannot tell what this test gives for a row that has no related row. Compare the related columns"
                        + " with plain values.");
    }
}
