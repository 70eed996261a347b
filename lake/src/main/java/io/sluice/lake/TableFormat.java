package io.sluice.lake;

import java.util.Locale;

public enum TableFormat {
    DELTA,
    ICEBERG,
    PARQUET,
    CSV,
    JSON,
    /** Made by a SELECT. Its snapshots have a file only where the result is stored. */
    VIEW;

    /** Whether the format keeps older versions. */
    public boolean hasHistory() {
        return this == DELTA || this == ICEBERG;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
