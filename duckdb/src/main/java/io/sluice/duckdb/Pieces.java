package io.sluice.duckdb;

import static java.util.Objects.requireNonNull;

import io.sluice.model.plan.ValueSet.Range;
import io.sluice.model.type.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A set's ranges, divided into those that SQL had better list value by value and those that it tests by their bounds. */
record Pieces(List<Range> listed, List<Range> bounded) {
    /** With more ranges than this, testing each costs a row more than looking it up in a list. */
    static final int FEW = 16;

    /** Neighbouring whole numbers merge into one range, so a list of keys can have ranges too. */
    private static final int LONGEST_LISTED = 4096;

    static Pieces of(List<Range> ranges) {
        boolean many = ranges.size() > FEW;
        Map<Boolean, List<Range>> parts = ranges.stream()
                .collect(Collectors.partitioningBy(
                        range -> range.isSingleValue() || (many && span(range) < LONGEST_LISTED)));
        return new Pieces(requireNonNull(parts.get(true)), requireNonNull(parts.get(false)));
    }

    /** In listed values. */
    long cost() {
        return listed.stream()
                        .mapToLong(range -> range.isSingleValue() ? 1 : span(range))
                        .sum()
                + (long) LONGEST_LISTED * bounded.size();
    }

    List<Value> values() {
        return listed.stream().flatMap(Pieces::values).toList();
    }

    private static Stream<Value> values(Range range) {
        Value low = requireNonNull(range.low());
        if (range.isSingleValue()) {
            return Stream.of(low);
        }
        return LongStream.rangeClosed(
                        low.asLong() + (range.includesLow() ? 0 : 1),
                        requireNonNull(range.high()).asLong() - (range.includesHigh() ? 0 : 1))
                .mapToObj(Value::of);
    }

    private static long span(Range range) {
        return range.low() instanceof Value.OfLong(long low)
                        && range.high() instanceof Value.OfLong(long high)
                        && high - low >= 0
                ? high - low
                : Long.MAX_VALUE;
    }
}
