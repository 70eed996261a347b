package io.sluice.model.query;

import io.sluice.model.query.Expression.Name;
import io.sluice.model.query.Expression.Operator;
import io.sluice.model.query.Expression.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Parses OData expressions, with the precedence of URL Conventions 4.01, section 5.1.1.17. */
final class ExpressionParser {
    private static final List<Relation> EQUALITY = List.of(Relation.EQ, Relation.NE);
    private static final List<Relation> ORDERING = List.of(Relation.GT, Relation.GE, Relation.LT, Relation.LE);
    private static final List<Operator> ADDITIVE = List.of(Operator.ADD, Operator.SUB);
    private static final List<Operator> MULTIPLICATIVE =
            List.of(Operator.MUL, Operator.DIV, Operator.DIVBY, Operator.MOD);

    private final Tokens tokens;
    private int nesting;
    private int operands;
    private int operations;
    private int expansions;
    private boolean usesClock;

    ExpressionParser(Tokens tokens) {
        this.tokens = tokens;
    }

    boolean usesClock() {
        return usesClock;
    }

    Expression expression() {
        return junction(false);
    }

    /** A path with nothing but names in it. */
    Name name() {
        List<String> segments = new ArrayList<>(1);
        do {
            segments.add(tokens.name());
            QueryLimits.check(segments.size(), QueryLimits.MAX_NESTING, "levels of nesting");
        } while (tokens.take('/'));
        return new Name(segments, false);
    }

    private Expression junction(boolean conjunction) {
        String keyword = conjunction ? "and" : "or";
        Expression first = conjunction ? comparison(true) : junction(true);
        if (!tokens.take(keyword)) {
            return first;
        }
        List<Expression> parts = new ArrayList<>();
        parts.add(first);
        do {
            parts.add(conjunction ? comparison(true) : junction(true));
        } while (tokens.take(keyword));
        return new Expression.Junction(conjunction, parts);
    }

    private Expression comparison(boolean equality) {
        Expression left = equality ? comparison(false) : arithmetic(true);
        for (boolean chained = false; ; chained = true) {
            Relation relation = tokens.takeOneOf(equality ? EQUALITY : ORDERING);
            if (relation == null) {
                return left;
            }
            if (chained) {
                countOperation();
            }
            left = new Expression.Comparison(relation, left, equality ? comparison(false) : arithmetic(true));
        }
    }

    private Expression arithmetic(boolean additive) {
        Expression left = additive ? arithmetic(false) : unary();
        while (true) {
            Operator operator = tokens.takeOneOf(additive ? ADDITIVE : MULTIPLICATIVE);
            if (operator == null) {
                return left;
            }
            countOperation();
            left = new Expression.Arithmetic(operator, left, additive ? arithmetic(false) : unary());
        }
    }

    /** Every recursion passes through here, so this is where nesting is counted. */
    private Expression unary() {
        QueryLimits.check(nesting++, QueryLimits.MAX_NESTING, "levels of nesting");
        Expression result;
        Literal literal = tokens.literal();
        if (literal != null) {
            result = membership(counted(literal));
        } else if (tokens.take("not")) {
            result = new Expression.Not(unary());
        } else if (tokens.take('-')) {
            result = new Expression.Arithmetic(Operator.MUL, unary(), Literal.MINUS_ONE);
        } else if (tokens.take('(')) {
            result = membership(closed(expression()));
        } else {
            result = membership(counted(pathOrCall()));
        }
        nesting--;
        return result;
    }

    private Expression membership(Expression operand) {
        if (tokens.take("has")) {
            throw tokens.unsupported("'has', as no column has an enumeration type");
        }
        if (!tokens.take("in")) {
            return operand;
        }
        if (tokens.take('(')) {
            return new Expression.AnyOf(operand, list(')'));
        }
        if (tokens.take('[')) {
            return new Expression.AnyOf(operand, list(']'));
        }
        List<Literal> claimed = tokens.claim(true);
        if (claimed != null) {
            return new Expression.AnyOf(operand, claimed);
        }
        // No name that a caller writes can be empty unless it is quoted, so the variable hides nothing.
        Name element = new Name(List.of(""), false);
        return new Expression.Quantifier(name(), false, "", new Expression.Comparison(Relation.EQ, element, operand));
    }

    private List<Literal> list(char close) {
        List<Literal> values = new ArrayList<>();
        if (tokens.take(close)) {
            return values;
        }
        do {
            List<Literal> claimed = tokens.claim(true);
            values.addAll(claimed != null ? claimed : List.of(listed(close)));
            QueryLimits.check(values.size(), QueryLimits.MAX_LIST_LENGTH, "values in a list");
        } while (tokens.take(','));
        tokens.expect(close);
        return values;
    }

    private Literal listed(char close) {
        Literal value = close == ']' && tokens.peek() == '"' ? new Literal.Text(tokens.jsonString()) : tokens.literal();
        if (value == null) {
            throw tokens.expected("a literal");
        }
        return value;
    }

    private Expression pathOrCall() {
        boolean fromRow = tokens.take("$it");
        if (fromRow) {
            tokens.expect('/');
        }
        String first = tokens.name();
        if (!fromRow && tokens.take('(')) {
            return call(first.toLowerCase(Locale.ROOT));
        }
        List<String> segments = new ArrayList<>(1);
        segments.add(first);
        while (tokens.take('/')) {
            QueryLimits.check(segments.size(), QueryLimits.MAX_NESTING, "levels of nesting");
            if (tokens.take("$count")) {
                if (tokens.peek() == '(') {
                    throw tokens.unsupported("options after $count");
                }
                return new Expression.Invocation("length", List.of(new Name(segments, fromRow)));
            }
            String segment = tokens.name();
            if (tokens.take('(')) {
                return quantifier(new Name(segments, fromRow), segment);
            }
            segments.add(segment);
        }
        return new Name(segments, fromRow);
    }

    private Expression quantifier(Name list, String word) {
        boolean all = word.equalsIgnoreCase("all");
        if (!all && !word.equalsIgnoreCase("any")) {
            throw tokens.unsupported("calls in a path other than any and all");
        }
        if (!all && tokens.take(')')) {
            return new Expression.Quantifier(list, false, "", Literal.TRUE);
        }
        String variable = tokens.name();
        tokens.expect(':');
        return new Expression.Quantifier(list, all, variable, closed(expression()));
    }

    private Expression call(String function) {
        if (function.equals("cast") || function.equals("isof") || function.equals("case")) {
            throw tokens.unsupported("the function " + function);
        }
        usesClock |= function.equals("now");
        List<Expression> arguments = new ArrayList<>(2);
        if (tokens.peek() != ')') {
            do {
                arguments.add(expression());
            } while (tokens.take(','));
        }
        return closed(new Expression.Invocation(function, arguments));
    }

    private Expression closed(Expression inside) {
        tokens.expect(')');
        return inside;
    }

    private Expression counted(Expression operand) {
        QueryLimits.check(++operands, QueryLimits.MAX_OPERANDS, "names and values in an option");
        return operand;
    }

    void countExpansion() {
        QueryLimits.check(++expansions, QueryLimits.MAX_RELATIONS, "relations");
    }

    private void countOperation() {
        QueryLimits.check(++operations, QueryLimits.MAX_OPERATIONS, "arithmetic operations in an option");
    }
}
