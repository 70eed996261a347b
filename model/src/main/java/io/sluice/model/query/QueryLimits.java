package io.sluice.model.query;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;

/** The stated limits on a query. They bound the time, memory and stack that parsing, binding and planning take. */
public final class QueryLimits {
    public static final int DEFAULT_PAGE_SIZE = 1_000;
    public static final int MAX_PAGE_SIZE = 100_000;

    /** Parentheses, calls and prefix operators inside one another. */
    public static final int MAX_NESTING = 64;

    /** Uses of {@code any} and {@code all} inside one another: each multiplies the work per row by a list's length. */
    public static final int MAX_LAMBDA_NESTING = 4;

    /** Values after {@code in}, equality parameters, and names in {@code $select}. */
    public static final int MAX_LIST_LENGTH = 2_000;

    /** Names and literals in one option, those in lists aside. */
    public static final int MAX_OPERANDS = 4_000;

    /** Arithmetic operators and chained comparisons in one option: each may make its tree one deeper. */
    public static final int MAX_OPERATIONS = 100;

    /** Sort keys, group keys, aggregates, and steps of {@code $apply}. */
    public static final int MAX_KEYS = 64;

    /** Relations that one request expands or follows. A cursor has room for the version of each related table. */
    public static final int MAX_RELATIONS = 16;

    /** The digits of a number, and the size of its exponent. */
    public static final int MAX_DIGITS = 1_000;

    private QueryLimits() {}

    /** Throws if {@code actual} is over {@code limit}; {@code what} is a plural noun phrase. */
    public static void check(long actual, int limit, String what) {
        if (actual > limit) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The query is over the limit of " + limit + " " + what + ". Simplify it or split it up.");
        }
    }
}
