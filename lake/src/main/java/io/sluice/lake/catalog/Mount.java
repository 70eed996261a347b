package io.sluice.lake.catalog;

import io.sluice.lake.TableSource;
import io.sluice.model.plan.Condition;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** The tables of the lake, or of one shortcut. */
interface Mount {
    /** A table's latest state, with the source that can give older ones. */
    record Opened(Reading reading, TableSource source) {}

    Site site();

    String resolve(String name, Freshness freshness);

    /** The table, which may lack rows that fail {@code filter}. */
    Opened open(String name, Condition filter, Freshness freshness);

    /** The table's default freshness, by what is known of it so far. Makes no call. */
    Duration freshness(String name);

    /** The names of its tables and of the shortcuts, by what is known so far. Loads no table. */
    List<String> knownNames();

    /** Loads every table. {@code maxAge} gives the age to allow for something with that default. */
    Listing list(UnaryOperator<Duration> maxAge);
}
