package io.sluice.engine;

import io.sluice.lake.Snapshot;
import io.sluice.lake.TableFormat;
import io.sluice.lake.catalog.Reading;
import io.sluice.lake.catalog.Unidentified;
import io.sluice.model.bind.Binder;
import io.sluice.model.plan.Conditions;
import io.sluice.model.type.Field;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/** The tables and views that one caller has, and those of them that cannot be read. Each list is sorted by name. */
public record Inventory(List<Table> tables, List<Unidentified> unidentified) {
    /** {@code rows} is empty where counting them would take a query: for a view, and under a row rule. */
    public record Table(String name, TableFormat format, long version, OptionalLong rows, List<Field> columns) {
        static Table of(Reading reading, Binder binder) {
            Snapshot snapshot = reading.snapshot();
            boolean counted = snapshot.format() != TableFormat.VIEW
                    && !binder.usesClock()
                    && Conditions.isAlways(binder.shownRows(Instant.EPOCH));
            return new Table(
                    reading.name(),
                    snapshot.format(),
                    snapshot.version(),
                    counted ? OptionalLong.of(snapshot.liveRows()) : OptionalLong.empty(),
                    binder.shownColumns());
        }
    }
}
