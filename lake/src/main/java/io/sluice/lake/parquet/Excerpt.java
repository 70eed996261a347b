package io.sluice.lake.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sluice.model.Cancellation;
import io.sluice.storage.Parallel;
import io.sluice.storage.remote.Range;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * A Parquet file made of some columns of some row groups of a remote one. The chunks are copied as they are, under a
 * footer that names no others, so there is no hole to misread. After the opening magic comes its {@link Header}.
 */
final class Excerpt {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    /**
     * What an excerpt holds.
     *
     * @param firstRow the row of the first row group at which it starts
     * @param columns their places in the remote file's schema
     */
    record Header(long firstRow, BitSet columns) {}

    private final Layout layout;
    private final List<RowGroup> groups;
    private final Header header;
    private final Map<Integer, List<Range>> chunksOfColumn = new HashMap<>();

    /** By their offsets. */
    private final Map<Long, byte[]> fillers = new HashMap<>();

    private final List<RowGroup> placed = new ArrayList<>();
    private long dataEnd;

    private Excerpt(Layout layout, List<RowGroup> groups, Header header) {
        this.layout = layout;
        this.groups = groups;
        this.header = header;
        this.dataEnd = headerBytes(layout);
    }

    /** Whole row groups. */
    static Excerpt of(Layout layout, List<RowGroup> groups, BitSet columns) {
        Excerpt excerpt = new Excerpt(layout, groups, new Header(0, columns));
        groups.forEach(excerpt::place);
        return excerpt;
    }

    /** The pages that hold some rows of one row group, of top-level columns that do not repeat. It may start earlier. */
    static Excerpt ofRows(
            Layout layout, RowGroup group, BitSet columns, long fromRow, long toRow, Cancellation cancellation)
            throws IOException {
        List<Integer> places = columns.stream().boxed().toList();
        List<Pages.Stretch> stretches = Parallel.REMOTE.map(
                places,
                column -> layout.pages(layout.chunks(group, column).getFirst()).covering(fromRow, toRow, cancellation));
        long firstRow =
                stretches.stream().mapToLong(Pages.Stretch::fromRow).min().orElseThrow();
        Excerpt excerpt = new Excerpt(layout, List.of(group), new Header(firstRow, columns));
        List<ColumnChunk> chunks = new ArrayList<>();
        for (int i = 0; i < places.size(); i++) {
            chunks.add(
                    new ColumnChunk(0).setMeta_data(excerpt.place(places.get(i), stretches.get(i), toRow - firstRow)));
        }
        excerpt.placed.add(new RowGroup(chunks, group.getTotal_byte_size(), toRow - firstRow));
        return excerpt;
    }

    static Header headerOf(Path excerpt, Layout layout) throws IOException {
        try (InputStream in = Files.newInputStream(excerpt)) {
            ByteBuffer bytes =
                    ByteBuffer.wrap(in.readNBytes(headerBytes(layout))).position(MAGIC.length);
            return new Header(bytes.getLong(), BitSet.valueOf(bytes));
        }
    }

    long size() throws IOException {
        return dataEnd + footer().length;
    }

    /** Takes the chunks that an earlier excerpt of the same row groups has from there, and downloads the rest. */
    void write(Path target, Optional<Path> earlier, Cancellation cancellation) throws IOException {
        try (FileChannel out = FileChannel.open(target, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            Channels.newOutputStream(out)
                    .write(ByteBuffer.allocate(headerBytes(layout))
                            .put(MAGIC)
                            .putLong(header.firstRow())
                            .put(header.columns().toByteArray())
                            .array());
            for (Map.Entry<Long, byte[]> filler : fillers.entrySet()) {
                Channels.newOutputStream(out.position(filler.getKey())).write(filler.getValue());
            }
            Map<Integer, List<Range>> missing = new HashMap<>(chunksOfColumn);
            if (earlier.isPresent()) {
                takeOver(earlier.get(), missing, out);
            }
            layout.source().copy(missing.values().stream().flatMap(List::stream).toList(), out, cancellation);
            Channels.newOutputStream(out.position(dataEnd)).write(footer());
        }
    }

    private void takeOver(Path earlier, Map<Integer, List<Range>> missing, FileChannel out) throws IOException {
        Excerpt known = of(layout, groups, headerOf(earlier, layout).columns());
        try (FileChannel in = FileChannel.open(earlier)) {
            for (Map.Entry<Integer, List<Range>> column : known.chunksOfColumn.entrySet()) {
                List<Range> here = missing.remove(column.getKey());
                for (int i = 0; here != null && i < here.size(); i++) {
                    transfer(
                            in,
                            column.getValue().get(i),
                            out.position(here.get(i).target()));
                }
            }
        }
    }

    private static void transfer(FileChannel in, Range chunk, FileChannel out) throws IOException {
        for (long done = 0; done < chunk.length(); ) {
            long count = in.transferTo(chunk.target() + done, chunk.length() - done, out);
            if (count == 0) {
                throw new EOFException("a cached column chunk is cut short");
            }
            done += count;
        }
    }

    /** Gives the group's chunks the next offsets. */
    private void place(RowGroup group) {
        List<ColumnChunk> chunks = new ArrayList<>();
        long uncompressed = 0;
        for (int column : header.columns().stream().toArray()) {
            for (ColumnMetaData chunk : layout.chunks(group, column)) {
                Range range = append(column, Layout.start(chunk), layout.length(chunk));
                chunks.add(new ColumnChunk(0).setMeta_data(moved(chunk, range)));
                uncompressed += chunk.getTotal_uncompressed_size();
            }
        }
        placed.add(new RowGroup(chunks, uncompressed, group.getNum_rows()));
    }

    /** Places a column's dictionary, a filler and the pages, the last of which may go on past the rows. The chunk's statistics would not hold for the filler. */
    private ColumnMetaData place(int column, Pages.Stretch pages, long rows) throws IOException {
        ColumnMetaData chunk = layout.chunks(groups.getFirst(), column).getFirst();
        Range dictionary = append(column, Layout.start(chunk), pages.dictionaryEnd() - Layout.start(chunk));
        byte[] filler = Filler.of(
                layout.root().children().get(column).element(), Math.toIntExact(pages.fromRow() - header.firstRow()));
        fillers.put(dataEnd, filler);
        dataEnd += filler.length;
        append(column, pages.from(), pages.to() - pages.from());
        ColumnMetaData cut = new ColumnMetaData(
                chunk.getType(),
                chunk.getEncodings(),
                chunk.getPath_in_schema(),
                chunk.getCodec(),
                rows,
                chunk.getTotal_uncompressed_size(),
                dataEnd - dictionary.target(),
                dictionary.target() + dictionary.length());
        return dictionary.length() == 0 ? cut : cut.setDictionary_page_offset(dictionary.target());
    }

    private Range append(int column, long offset, long length) {
        Range range = new Range(offset, length, dataEnd);
        chunksOfColumn.computeIfAbsent(column, first -> new ArrayList<>()).add(range);
        dataEnd += length;
        return range;
    }

    private static ColumnMetaData moved(ColumnMetaData chunk, Range range) {
        long shift = range.target() - range.offset();
        ColumnMetaData moved = chunk.deepCopy()
                .setData_page_offset(Math.max(range.offset(), chunk.getData_page_offset()) + shift)
                .setTotal_compressed_size(range.length());
        if (Layout.hasDictionary(chunk)) {
            moved.setDictionary_page_offset(chunk.getDictionary_page_offset() + shift);
        } else {
            moved.unsetDictionary_page_offset();
        }
        moved.unsetIndex_page_offset();
        moved.unsetBloom_filter_offset();
        moved.unsetBloom_filter_length();
        return moved;
    }

    private byte[] footer() throws IOException {
        BitSet columns = header.columns();
        FileMetaData whole = layout.metadata();
        List<SchemaElement> schema = new ArrayList<>();
        schema.add(layout.root().element().deepCopy().setNum_children(columns.cardinality()));
        columns.stream().forEach(column -> layout.root().children().get(column).flatten(schema));
        long rows = placed.stream().mapToLong(RowGroup::getNum_rows).sum();
        FileMetaData metadata =
                new FileMetaData(whole.getVersion(), schema, rows, placed).setCreated_by(whole.getCreated_by());
        if (whole.getColumn_ordersSize() == layout.leaves()) {
            metadata.setColumn_orders(columns.stream()
                    .boxed()
                    .flatMap(column -> layout.leavesOf(column, whole.getColumn_orders()).stream())
                    .toList());
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Util.writeFileMetaData(metadata, out);
        out.write(ByteBuffer.allocate(FooterBytes.TAIL_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(out.size())
                .put(MAGIC)
                .array());
        return out.toByteArray();
    }

    private static int headerBytes(Layout layout) {
        return MAGIC.length
                + Long.BYTES
                + Math.ceilDiv(layout.schema().columns().size(), Byte.SIZE);
    }
}
