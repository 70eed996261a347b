package io.sluice.model.bind;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Operation;
import io.sluice.model.plan.Scalar;
import io.sluice.model.query.Expression;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.ListType;
import io.sluice.model.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** OData's canonical functions: what each takes and gives. */
final class Functions {
    /** What an argument must be, and the type that a null there has. */
    enum Parameter {
        TEXT("text"),
        TEXT_OR_LIST("text or a list"),
        WHOLE("a whole number"),
        NUMBER("a number"),
        MOMENT("a date or timestamp"),
        CLOCK("a time or timestamp"),
        TIMESTAMP("a timestamp"),
        DURATION("a duration");

        private final String description;

        Parameter(String description) {
            this.description = description;
        }

        private DataType typeOfNull() {
            return switch (this) {
                case TEXT, TEXT_OR_LIST -> Primitive.STRING;
                case WHOLE, NUMBER, DURATION -> Primitive.INT64;
                case MOMENT, CLOCK, TIMESTAMP -> Primitive.TIMESTAMP;
            };
        }

        private boolean accepts(Scalar term) {
            DataType type = term.type();
            return switch (this) {
                case TEXT -> type == Primitive.STRING;
                case TEXT_OR_LIST -> type == Primitive.STRING || type instanceof ListType;
                case WHOLE -> Operators.isWhole(term);
                case NUMBER -> Operators.isNumber(term);
                case MOMENT -> Types.isMoment(type);
                case CLOCK -> Types.isTime(type) || Types.isTimestamp(type);
                case TIMESTAMP -> Types.isTimestamp(type);
                case DURATION -> Types.isDuration(term);
            };
        }
    }

    private record Signature(Operation operation, DataType result, List<Parameter> parameters) {}

    private static final Set<String> UNSUPPORTED = Set.of("matchespattern", "hassubset", "hassubsequence");
    private static final Set<String> CONSTANTS = Set.of("now", "mindatetime", "maxdatetime");
    private static final Set<Operation> SEARCHES =
            Set.of(Operation.CONTAINS, Operation.STARTS_WITH, Operation.ENDS_WITH, Operation.INDEX_OF);
    private static final Map<String, Signature> SIGNATURES = new TreeMap<>();

    static {
        define("contains", Operation.CONTAINS, Primitive.BOOLEAN, Parameter.TEXT, Parameter.TEXT);
        define("startswith", Operation.STARTS_WITH, Primitive.BOOLEAN, Parameter.TEXT, Parameter.TEXT);
        define("endswith", Operation.ENDS_WITH, Primitive.BOOLEAN, Parameter.TEXT, Parameter.TEXT);
        define("indexof", Operation.INDEX_OF, Primitive.INT32, Parameter.TEXT, Parameter.TEXT);
        define("length", Operation.LENGTH, Primitive.INT32, Parameter.TEXT_OR_LIST);
        define("substring", Operation.SUBSTRING, Primitive.STRING, Parameter.TEXT, Parameter.WHOLE, Parameter.WHOLE);
        define("concat", Operation.CONCAT, Primitive.STRING, Parameter.TEXT, Parameter.TEXT);
        define("tolower", Operation.LOWER, Primitive.STRING, Parameter.TEXT);
        define("toupper", Operation.UPPER, Primitive.STRING, Parameter.TEXT);
        define("trim", Operation.TRIM, Primitive.STRING, Parameter.TEXT);
        define("year", Operation.YEAR, Primitive.INT32, Parameter.MOMENT);
        define("month", Operation.MONTH, Primitive.INT32, Parameter.MOMENT);
        define("day", Operation.DAY, Primitive.INT32, Parameter.MOMENT);
        define("hour", Operation.HOUR, Primitive.INT32, Parameter.CLOCK);
        define("minute", Operation.MINUTE, Primitive.INT32, Parameter.CLOCK);
        define("second", Operation.SECOND, Primitive.INT32, Parameter.CLOCK);
        define("fractionalseconds", Operation.FRACTIONAL_SECONDS, new DecimalType(9, 9), Parameter.CLOCK);
        define("date", Operation.DATE, Primitive.DATE, Parameter.MOMENT);
        define("time", Operation.TIME, Primitive.TIME, Parameter.TIMESTAMP);
        define("totaloffsetminutes", Operation.OFFSET_MINUTES, Primitive.INT32, Parameter.TIMESTAMP);
        define("totalseconds", Operation.WIDEN, Types.SECONDS, Parameter.DURATION);
        define("round", Operation.ROUND, Primitive.DOUBLE, Parameter.NUMBER);
        define("floor", Operation.FLOOR, Primitive.DOUBLE, Parameter.NUMBER);
        define("ceiling", Operation.CEILING, Primitive.DOUBLE, Parameter.NUMBER);
    }

    private Functions() {}

    static Scalar bind(Expression.Invocation call, TermBinder terms) {
        Signature signature = signature(call);
        List<Scalar> arguments = new ArrayList<>(call.arguments().size());
        for (Expression written : call.arguments()) {
            Parameter parameter = signature.parameters().get(arguments.size());
            Scalar argument = terms.term(written, parameter.typeOfNull());
            if (!parameter.accepts(argument)) {
                throw Types.invalid("Argument " + (arguments.size() + 1) + " of " + call.function() + " must be "
                        + parameter.description + ", but has type " + Operators.describe(argument) + ".");
            }
            arguments.add(argument);
        }
        if (SEARCHES.contains(signature.operation()) && arguments.stream().anyMatch(terms::ignoresCase)) {
            arguments.replaceAll(Caseless::fold);
        }
        Scalar first = arguments.get(0);
        DataType result = signature.result();
        if (signature.parameters().get(0) == Parameter.NUMBER && Types.isExact(first.type())) {
            if (Types.scale(first.type()) == 0) {
                return first;
            }
            result = Operators.rounded(first);
        } else if (result == Primitive.DATE && first.type() == Primitive.DATE) {
            return first;
        } else if (result == Primitive.TIME && first.type().countsNanoseconds()) {
            result = Primitive.TIME_NS;
        }
        return new Scalar.Call(signature.operation(), arguments, result);
    }

    private static Signature signature(Expression.Invocation call) {
        String name = call.function();
        if (UNSUPPORTED.contains(name)) {
            throw new SluiceException(ErrorCode.NOT_IMPLEMENTED, "Sluice does not support the function " + name + ".");
        }
        if (CONSTANTS.contains(name)) {
            throw Types.invalid(name + " takes no arguments.");
        }
        Signature signature = SIGNATURES.get(name);
        if (signature == null) {
            throw Types.invalid(
                    "There is no function " + Names.quote(name) + "." + Names.suggestion(name, SIGNATURES.keySet()));
        }
        int most = signature.parameters().size();
        int fewest = signature.operation() == Operation.SUBSTRING ? most - 1 : most;
        int given = call.arguments().size();
        if (given < fewest || given > most) {
            throw Types.invalid(name + " takes " + (fewest < most ? fewest + " or " : "") + most
                    + (most == 1 ? " argument" : " arguments") + ", not " + given + ".");
        }
        return signature;
    }

    private static void define(String name, Operation operation, DataType result, Parameter... parameters) {
        SIGNATURES.put(name, new Signature(operation, result, List.of(parameters)));
    }
}
