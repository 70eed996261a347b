package io.sluice.lake.text;

import io.sluice.duckdb.DuckDb;
import io.sluice.lake.ColumnBounds;
import io.sluice.lake.DataFile;
import io.sluice.lake.StoredField;
import io.sluice.lake.TableFormat;
import io.sluice.lake.parquet.Footers;
import io.sluice.model.type.Field;
import io.sluice.storage.DiskCache;
import io.sluice.storage.ObjectInfo;
import io.sluice.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads CSV and JSON files as tables. Safe for concurrent use. Each method reads through the files that it has not seen
 * before, and throws a {@link SluiceException} that names the file: {@link ErrorCode#TABLE_UNREADABLE} for a malformed
 * one, {@link ErrorCode#GONE} for one that is no longer the version given.
 */
public final class TextTables {
    private static final Logger LOG = LoggerFactory.getLogger(TextTables.class);

    private final ObjectStore store;
    private final DuckDb duckDb;
    private final DiskCache cache;
    private final Footers footers;
    private final FileProfiles profiles;

    public TextTables(ObjectStore store, DuckDb duckDb, DiskCache cache, Footers footers) {
        this.footers = footers;
        this.store = store;
        this.duckDb = duckDb;
        this.cache = cache;
        this.profiles = new FileProfiles(cache);
    }

    /** The names of one file's columns, by which to tell whether files belong together. An empty file has none. */
    public List<String> columnNames(ObjectInfo file, TableFormat format) {
        return List.copyOf(
                profiles.of(new TextFile(store, file, format)).columns().keySet());
    }

    /** Types the columns from every row of every file. A file's Parquet copy is made when it is first leased. */
    public Converted convert(List<ObjectInfo> files, TableFormat format) {
        List<TextFile> texts =
                files.stream().map(file -> new TextFile(store, file, format)).toList();
        prefetch(texts);
        List<FileProfile> seen = texts.stream().map(profiles::of).toList();
        TableColumns columns;
        try {
            columns = new TableColumns(seen, format == TableFormat.CSV);
        } catch (MalformedText e) {
            throw e.about("the table of " + files.getFirst().path());
        }
        for (String column : columns.ambiguous()) {
            LOG.warn(
                    "Column {} of {} stays text: its dates or numbers can be read in two ways. Write them like 2024-01-31 or 1234.5.",
                    column,
                    files.getFirst().path());
        }
        List<StoredField> stored = columns.stored();
        Map<String, String> keys = stored.stream()
                .collect(Collectors.toMap(
                        column -> column.field().name(),
                        column -> column.names().getFirst()));
        List<Converted.File> converted = new ArrayList<>(files.size());
        for (int i = 0; i < files.size(); i++) {
            ParquetCopy copy = new ParquetCopy(texts.get(i), columns.conversionOf(seen.get(i)), duckDb, cache);
            converted.add(new Converted.File(
                    files.get(i), copy.identity(), seen.get(i).rows(), statistics(files.get(i), copy, keys), copy));
        }
        return new Converted(stored, List.copyOf(converted));
    }

    /** Downloads overlap, while the passes, which take memory, run one at a time. */
    private void prefetch(List<TextFile> texts) {
        try {
            if (store.isRemote()) {
                store.prefetch(texts.stream()
                        .filter(text -> !profiles.has(text))
                        .map(TextFile::info)
                        .toList());
            }
        } catch (IOException e) {
            LOG.debug("A download failed; the pass over its file will try again, or say why not", e);
        }
    }

    /** The bounds in the copy's footer. Asking for them makes the copy, as scanning it would. */
    private DataFile.Statistics statistics(ObjectInfo file, ParquetCopy copy, Map<String, String> keys) {
        return path -> {
            String key = path.size() == 1 ? keys.get(path.getFirst().name()) : null;
            return key == null
                    ? ColumnBounds.UNKNOWN
                    : footers.read(file.path(), copy.identity(), copy)
                            .statistics()
                            .of(List.of(new Field(key, path.getFirst().type())));
        };
    }
}
