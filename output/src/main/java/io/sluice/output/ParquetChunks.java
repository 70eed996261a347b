package io.sluice.output;

import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.sluice.model.type.Layout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Encodes column chunks, each as one data page after a dictionary if values repeat enough. For one thread. */
final class ParquetChunks {
    /** A dictionary pays when each of its entries stands for at least this many values. */
    private static final int MIN_REPEATS = 4;

    private final ParquetLevels levels = new ParquetLevels();
    private final ParquetValues longs = new ParquetValues.Longs();
    private final ParquetValues bytes = new ParquetValues.Bytes();
    private final JsonBuffer page = new JsonBuffer(0);
    private final JsonBuffer compressed = new JsonBuffer(0);
    private final Compressor snappy = new SnappyJavaCompressor();

    /** Each value's entry in the dictionary. */
    private int[] ids = new int[0];

    /** The first value of each entry. */
    private int[] firsts = new int[0];

    /** One more than an entry, by its hash. */
    private int[] slots = new int[0];

    /** Appends a leaf's chunk. The offsets in the result count from the start of {@code out}. */
    ColumnMetaData write(ParquetSchema.Leaf leaf, List<Slice> run, JsonBuffer out) {
        ParquetValues values = leaf.type().layout() == Layout.LONG ? longs : bytes;
        values.reset(leaf);
        levels.shred(leaf, run, values);
        int present = values.count;
        int entries = leaf.stored() == Type.BOOLEAN ? 0 : findEntries(values);
        Encoding encoding = entries > 0 ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
        int start = out.size;
        ColumnMetaData chunk = new ColumnMetaData()
                .setType(leaf.stored())
                .setPath_in_schema(leaf.path().stream()
                        .map(step -> step.element().getName())
                        .toList())
                .setEncodings(
                        entries > 0
                                ? List.of(Encoding.PLAIN, Encoding.RLE, encoding)
                                : List.of(Encoding.PLAIN, Encoding.RLE))
                .setCodec(CompressionCodec.SNAPPY)
                .setNum_values(levels.size)
                .setStatistics(new Statistics().setNull_count(levels.size - present));
        long plainBytes = 0;
        if (entries > 0) {
            values.keep(firsts, entries);
            values.plain(page);
            chunk.setDictionary_page_offset(start);
            plainBytes += flush(
                    new PageHeader()
                            .setType(PageType.DICTIONARY_PAGE)
                            .setDictionary_page_header(new DictionaryPageHeader(entries, Encoding.PLAIN)),
                    out);
        }
        if (present > 0) {
            values.bound(chunk.getStatistics());
        }
        writeLevels(levels.repetitions, leaf.maxRepetition());
        writeLevels(levels.definitions, leaf.maxDefinition());
        if (entries > 0) {
            int width = RunLengths.width(entries - 1);
            RunLengths.write(ids, present, width, page.raw((char) width));
        } else {
            values.plain(page);
        }
        chunk.setData_page_offset(out.size);
        plainBytes += flush(
                new PageHeader()
                        .setType(PageType.DATA_PAGE)
                        .setData_page_header(new DataPageHeader(levels.size, encoding, Encoding.RLE, Encoding.RLE)),
                out);
        return chunk.setTotal_uncompressed_size(plainBytes).setTotal_compressed_size(out.size - start);
    }

    /** Numbers the distinct values, and gives how many there are; 0 if they are too many for a dictionary. */
    private int findEntries(ParquetValues values) {
        int count = values.count;
        int most = count / MIN_REPEATS;
        if (most == 0) {
            return 0;
        }
        int size = Integer.highestOneBit(most) * 4;
        if (ids.length < count) {
            ids = new int[count];
            firsts = new int[most + 1];
            slots = new int[size];
        }
        int[] table = slots;
        Arrays.fill(table, 0, size, 0);
        int shift = Long.SIZE - Integer.numberOfTrailingZeros(size);
        int entries = 0;
        for (int i = 0; i < count; i++) {
            int slot = (int) (values.hash(i) >>> shift);
            while (table[slot] != 0 && !values.same(firsts[table[slot] - 1], i)) {
                slot = (slot + 1) & (size - 1);
            }
            if (table[slot] == 0) {
                if (entries == most) {
                    return 0;
                }
                firsts[entries++] = i;
                table[slot] = entries;
            }
            ids[i] = table[slot] - 1;
        }
        return entries;
    }

    private void writeLevels(int[] values, int greatest) {
        if (greatest > 0) {
            int start = page.littleEndian(0).size;
            RunLengths.write(values, levels.size, RunLengths.width(greatest), page);
            JsonBuffer.putInt(page.bytes, start - Integer.BYTES, page.size - start);
        }
    }

    /** Appends the page and empties it. Gives what it would have taken without compression. */
    private long flush(PageHeader header, JsonBuffer out) {
        int room = snappy.maxCompressedLength(page.size);
        int length = snappy.compress(page.bytes, 0, page.size, compressed.reserve(room), 0, room);
        ByteArrayOutputStream thrift = new ByteArrayOutputStream();
        try {
            Util.writePageHeader(header.setUncompressed_page_size(page.size).setCompressed_page_size(length), thrift);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.raw(thrift.toByteArray(), 0, thrift.size());
        out.raw(compressed.bytes, 0, length);
        page.clear();
        return (long) thrift.size() + header.getUncompressed_page_size();
    }
}
