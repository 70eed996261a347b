package io.sluice.model.plan;

/**
 * What a {@link Scalar.Call} computes. Unless noted, a null argument gives null. Whole numbers and decimals are exact,
 * and a zero divisor gives null; doubles follow IEEE 754. Strings count in code points, from 0.
 */
public enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    /** Gives a double. */
    DIVIDE,
    /** Of whole numbers, rounding towards zero. */
    QUOTIENT,
    /** Has the sign of the dividend. */
    REMAINDER,
    /** Halves go away from zero. */
    ROUND,
    FLOOR,
    CEILING,
    /** The same number as the call's type, or the nearest double. */
    WIDEN,

    /** Never null: two nulls are equal. The arguments of the three comparisons have one type. */
    EQUAL,
    /** Never null: false if either side is. */
    LESS,
    /** Either {@link #LESS} or {@link #EQUAL}. */
    LESS_OR_EQUAL,
    /** Three-valued, as in SQL. */
    AND,
    /** Three-valued, as in SQL. */
    OR,
    NOT,

    CONTAINS,
    STARTS_WITH,
    ENDS_WITH,
    /** Gives -1 when the text is not found. */
    INDEX_OF,
    /** Of a string; or of a list, where null counts as empty. */
    LENGTH,
    /** Text, start and perhaps length; a negative one counts as 0. */
    SUBSTRING,
    CONCAT,
    LOWER,
    UPPER,
    TRIM,
    /** Text that is equal for two rows only if all arguments are: their {@link KeyText}s, joined by dots. */
    KEY,
    /** A map's value for a key. */
    LOOKUP,

    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    FRACTIONAL_SECONDS,
    DATE,
    TIME,
    /** Always 0, since instants are held in UTC. */
    OFFSET_MINUTES,
    /** Since the epoch or, for a time, since midnight. */
    SECONDS,
    /** A duration, in seconds: the first moment less the second. */
    ELAPSED,
    /** A moment plus a number of the units that the call's type counts in. */
    SHIFT,
    /** Its argument, or null where that would fail. */
    TRY
}
