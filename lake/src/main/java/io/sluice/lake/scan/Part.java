package io.sluice.lake.scan;

import io.sluice.lake.DataFile;
import io.sluice.lake.FileSlice;
import io.sluice.lake.parquet.FileSchema;
import io.sluice.lake.parquet.ParquetColumn;
import io.sluice.model.plan.Position;
import java.nio.file.Path;
import java.util.List;

/**
 * A slice of a data file, and the leased local file that has it.
 *
 * @param schema the data file's
 * @param extent the rows of the data file that the local one has
 * @param columns the columns of the data file that the local one has
 */
record Part(
        FileSlice slice, DataFile file, Path local, FileSchema schema, FileSlice extent, List<ParquetColumn> columns) {
    /** A part whose local file is the data file, or a whole copy of it. */
    static Part of(FileSlice slice, DataFile file, Path local, FileSchema schema) {
        return new Part(slice, file, local, schema, new FileSlice(slice.file(), 0, file.rows()), schema.columns());
    }

    Part at(Path link) {
        return new Part(slice, file, link, schema, extent, columns);
    }

    /** Whether the slice is all of the local file. */
    boolean isWholeFile() {
        return slice.rows() == extent.rows();
    }

    /** The {@link Position} of the local file's first row. */
    long origin() {
        return ((long) extent.file() << Position.ROW_BITS) + extent.fromRow();
    }
}
