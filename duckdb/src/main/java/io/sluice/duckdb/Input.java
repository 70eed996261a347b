package io.sluice.duckdb;

import io.sluice.model.batch.Batch;
import io.sluice.model.batch.BytesVector;
import io.sluice.model.batch.LongVector;
import io.sluice.model.batch.Vector;
import io.sluice.model.type.DataType;
import io.sluice.model.type.DecimalType;
import io.sluice.model.type.Encodings;
import io.sluice.model.type.Primitive;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Rows on the heap that a query reads as a table, in one pass.
 *
 * @param types of at least one column, and none nested
 * @param batch of {@link LongVector}s and {@link BytesVector}s
 */
public record Input(List<DataType> types, Batch batch) {
    static final String TABLE = "sluice_input";

    /** A SELECT of the columns as {@code c0, c1, …}, each of exactly its {@link Sql#type}. */
    public String sql() {
        return IntStream.range(0, types.size())
                .mapToObj(i -> Sql.column(i) + "::" + Sql.type(types.get(i)) + " AS " + Sql.column(i))
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + TABLE));
    }

    ArrowReader read(BufferAllocator memory) {
        return new ArrowReader(memory) {
            private boolean given;

            @Override
            protected Schema readSchema() {
                return new Schema(IntStream.range(0, types.size())
                        .mapToObj(i -> Field.nullable(Sql.column(i), arrowType(types.get(i))))
                        .toList());
            }

            @Override
            public boolean loadNextBatch() throws IOException {
                if (given || batch.rows() == 0) {
                    return false;
                }
                given = true;
                VectorSchemaRoot root = getVectorSchemaRoot();
                for (int i = 0; i < types.size(); i++) {
                    copy(batch.columns().get(i), batch.rows(), root.getVector(i));
                }
                root.setRowCount(batch.rows());
                return true;
            }

            @Override
            public long bytesRead() {
                return 0;
            }

            @Override
            protected void closeReadSource() {}
        };
    }

    /** A type that holds the values exactly, and that DuckDB casts to the column's. */
    private static ArrowType arrowType(DataType type) {
        if (type instanceof DecimalType decimal) {
            return new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
        }
        MinorType minor = switch ((Primitive) type) {
            case BOOLEAN, INT8, INT16, INT32, INT64 -> MinorType.BIGINT;
            case FLOAT, DOUBLE -> MinorType.FLOAT8;
            case DATE -> MinorType.DATEDAY;
            case TIME -> MinorType.TIMEMICRO;
            case TIME_NS -> MinorType.TIMENANO;
            case TIMESTAMP, TIMESTAMP_NTZ -> MinorType.TIMESTAMPMICRO;
            case TIMESTAMP_NS, TIMESTAMP_NTZ_NS -> MinorType.TIMESTAMPNANO;
            case STRING, VARIANT -> MinorType.VARCHAR;
            case BINARY, UUID -> MinorType.VARBINARY;
        };
        return minor.getType();
    }

    private static void copy(Vector source, int rows, FieldVector target) {
        target.setInitialCapacity(rows);
        target.allocateNew();
        for (int row = 0; row < rows; row++) {
            if (source.isNull(row)) {
                continue;
            }
            if (source instanceof LongVector longs) {
                set(target, row, longs.values()[row]);
            } else {
                set(target, row, (BytesVector) source);
            }
        }
    }

    private static void set(FieldVector target, int row, long value) {
        switch (target) {
            case BaseIntVector integers -> integers.setUnsafeWithPossibleTruncate(row, value);
            case Float8Vector doubles -> doubles.set(row, Encodings.toDouble(value));
            case DecimalVector decimals -> decimals.set(row, value);
            case DateDayVector dates -> dates.set(row, (int) value);
            case TimeMicroVector times -> times.set(row, value);
            case TimeNanoVector times -> times.set(row, value);
            default -> ((TimeStampVector) target).set(row, value);
        }
    }

    private static void set(FieldVector target, int row, BytesVector source) {
        int from = source.offsets()[row];
        if (target instanceof DecimalVector decimals) {
            decimals.setBigEndian(
                    row, Encodings.toWideDecimal(source.data(), from).toByteArray());
        } else {
            ((VariableWidthFieldVector) target).setSafe(row, source.data(), from, source.offsets()[row + 1] - from);
        }
    }
}
