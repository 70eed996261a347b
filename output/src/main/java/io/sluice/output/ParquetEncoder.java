package io.sluice.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sluice.model.type.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * A Parquet file, with a row group for each run. Parquet's own writer takes one value at a time on one thread, and needs
 * Hadoop; DuckDB's needs a file.
 */
final class ParquetEncoder implements Encoder {
    static final long RUN_BYTES = 16 << 20;

    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    private final ParquetSchema schema;
    private final List<RowGroup> groups = new ArrayList<>();
    private long position = MAGIC.length;

    ParquetEncoder(List<Field> columns) {
        schema = new ParquetSchema(columns);
    }

    @Override
    public long runBytes() {
        return RUN_BYTES;
    }

    @Override
    public void start(OutputStream out) throws IOException {
        out.write(MAGIC);
    }

    @Override
    public Part encode(List<Slice> run, JsonBuffer buffer) {
        ParquetChunks encoder = new ParquetChunks();
        List<ColumnMetaData> chunks = schema.leaves.stream()
                .map(leaf -> encoder.write(leaf, run, buffer))
                .toList();
        long rows = run.stream().mapToLong(Slice::rows).sum();
        return out -> {
            groups.add(group(chunks, rows).setTotal_compressed_size(buffer.size()));
            out.write(buffer.array(), 0, buffer.size());
            position += buffer.size();
        };
    }

    /** Moves the chunks' offsets to where the group is in the file. */
    private RowGroup group(List<ColumnMetaData> chunks, long rows) {
        List<ColumnChunk> columns = new ArrayList<>(chunks.size());
        long plainBytes = 0;
        for (ColumnMetaData chunk : chunks) {
            chunk.setData_page_offset(position + chunk.getData_page_offset());
            if (chunk.isSetDictionary_page_offset()) {
                chunk.setDictionary_page_offset(position + chunk.getDictionary_page_offset());
            }
            columns.add(new ColumnChunk(0).setMeta_data(chunk));
            plainBytes += chunk.getTotal_uncompressed_size();
        }
        return new RowGroup(columns, plainBytes, rows).setFile_offset(position);
    }

    @Override
    public void finish(OutputStream out) throws IOException {
        long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(
                new FileMetaData(1, schema.elements, rows, groups)
                        // Some readers trust the bounds of strings only if they can parse this.
                        .setCreated_by("sluice version 1 (build 1)")
                        .setColumn_orders(Collections.nCopies(
                                schema.leaves.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
                footer);
        footer.writeTo(out);
        out.write(new JsonBuffer(0).littleEndian(footer.size()).toByteArray());
        out.write(MAGIC);
    }
}
