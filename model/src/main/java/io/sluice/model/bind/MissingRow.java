package io.sluice.model.bind;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Scalar;
import io.sluice.model.plan.ValueSet;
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
        return switch (condition) {
            case Condition.And(List<Condition> parts) -> parts.stream().allMatch(MissingRow::passes);
            case Condition.Or(List<Condition> parts) -> parts.stream().anyMatch(MissingRow::passes);
            case Condition.In(Scalar term, ValueSet values) -> {
                Value value = value(term);
                if (SOME.equals(value)) {
                    throw unknown();
                }
                yield value == null ? values.hasNull() : ValueSets.contains(values, value);
            }
            case Condition.Contains contains when value(contains.term()) == null -> false;
            case Condition.Contains _ -> throw unknown();
        };
    }

    private static @Nullable Value value(Scalar term) {
        return switch (term) {
            case Scalar.Passes passes -> of(passes(passes.condition()));
            case Scalar.Lambda lambda -> of(lambda.all());
            case Scalar.Call call -> value(call);
            case Scalar.Constant constant -> constant.value();
            case Scalar.Column _, Scalar.Member _, Scalar.Narrowed _, Scalar.Element _ -> null;
        };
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
