package io.sluice.model.plan;

import java.util.List;

/** Tells what may fail on some values, as arithmetic does when it overflows. It errs towards "may". */
public final class Fallible {
    private Fallible() {}

    public static boolean mayFail(Condition condition) {
        return switch (condition) {
            case Condition.And(List<Condition> parts) -> parts.stream().anyMatch(Fallible::mayFail);
            case Condition.Or(List<Condition> parts) -> parts.stream().anyMatch(Fallible::mayFail);
            case Condition.In in -> mayFail(in.term());
            case Condition.Contains contains -> mayFail(contains.term());
        };
    }

    public static boolean mayFail(Scalar term) {
        return switch (term) {
            case Scalar.Column _, Scalar.Member _, Scalar.Narrowed _, Scalar.Constant _, Scalar.Element _ -> false;
            case Scalar.Passes(Condition condition) -> mayFail(condition);
            case Scalar.Lambda lambda -> mayFail(lambda.test());
            case Scalar.Call(Operation operation, List<Scalar> arguments, var _) ->
                switch (operation) {
                    case TRY -> false;
                    case EQUAL,
                            LESS,
                            LESS_OR_EQUAL,
                            AND,
                            OR,
                            NOT,
                            CONTAINS,
                            STARTS_WITH,
                            ENDS_WITH,
                            INDEX_OF,
                            LENGTH,
                            CONCAT,
                            LOWER,
                            UPPER,
                            TRIM,
                            KEY,
                            LOOKUP -> arguments.stream().anyMatch(Fallible::mayFail);
                    default -> true;
                };
        };
    }
}
