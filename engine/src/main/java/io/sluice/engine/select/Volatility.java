package io.sluice.engine.select;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Set;

/** What besides its tables decides a SELECT's rows, from the steadiest on. */
enum Volatility {
    NONE,
    /** The date, in UTC. */
    DAY,
    CLOCK,
    /** No two runs need agree. */
    CHANCE;

    private static final Set<String> OF_DAY = Set.of("current_date", "today");
    private static final Set<String> OF_CLOCK = Set.of(
            "ago",
            "current_localtime",
            "current_localtimestamp",
            "current_time",
            "current_timestamp",
            "get_current_time",
            "get_current_timestamp",
            "localtime",
            "localtimestamp",
            "now",
            "transaction_timestamp");
    private static final Set<String> OF_CHANCE =
            Set.of("gen_random_uuid", "random", "reservoir_quantile", "uuid", "uuidv4", "uuidv7");

    /** Keywords such as {@code current_date} are parsed as columns. */
    static Volatility of(Survey survey) {
        if (survey.samples || !Collections.disjoint(survey.functions, OF_CHANCE)) {
            return CHANCE;
        }
        if (!Collections.disjoint(survey.functions, OF_CLOCK)
                || OF_CLOCK.stream().anyMatch(name -> isKeyword(name) && survey.names.contains(name))) {
            return CLOCK;
        }
        boolean day = !Collections.disjoint(survey.functions, OF_DAY)
                || survey.functions.contains("age")
                || survey.names.contains("current_date");
        return day ? DAY : NONE;
    }

    /** The time that stands for now, which changes no oftener than the rows can. */
    Instant time(Instant now) {
        return switch (this) {
            case NONE -> Instant.EPOCH;
            case DAY -> now.truncatedTo(ChronoUnit.DAYS);
            case CLOCK, CHANCE -> now;
        };
    }

    Volatility or(Volatility other) {
        return compareTo(other) >= 0 ? this : other;
    }

    private static boolean isKeyword(String name) {
        return name.startsWith("current_") || name.startsWith("local");
    }
}
