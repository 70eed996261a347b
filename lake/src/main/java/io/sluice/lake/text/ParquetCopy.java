package io.sluice.lake.text;

import com.fasterxml.jackson.core.JsonGenerator;
import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.DuckDbException;
import io.sluice.duckdb.Sql;
import io.sluice.lake.DataFile;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.type.DataType;
import io.sluice.storage.DiskCache;
import io.sluice.storage.Lease;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The second pass: a text file's Parquet copy, made when it is first leased and again after an eviction. The rows reach
 * DuckDB as lines of JSON with every scalar in a string, which it casts to the column's type without rounding.
 */
final class ParquetCopy implements DataFile.Content {
    private static final int MAX_ROW_GROUP_ROWS = 122_880;
    private static final int MIN_ROW_GROUP_ROWS = 2_048;
    /** DuckDB holds a whole row group in memory, so wide or long rows get smaller groups. */
    private static final long ROW_GROUP_BYTES = 32L << 20;

    private static final int BYTES_PER_FIELD = 16;
    private static final long MIN_BUFFER_BYTES = 1 << 20;

    private record Staged(long rows, long bytes, long longestRow) {}

    private final TextFile file;
    private final Conversion.ToStruct conversion;
    private final Fingerprint identity;
    private final DuckDb duckDb;
    private final DiskCache cache;

    ParquetCopy(TextFile file, Conversion.ToStruct conversion, DuckDb duckDb, DiskCache cache) {
        this.file = file;
        this.conversion = conversion;
        this.identity = Fingerprint.of(file.identity().toString(), conversion.toString());
        this.duckDb = duckDb;
        this.cache = cache;
    }

    Fingerprint identity() {
        return identity;
    }

    @Override
    public Lease lease() throws IOException {
        return cache.lease(identity, this::write);
    }

    private void write(Path target) throws IOException {
        Path lines = Files.createTempFile(cache.scratchFolder(), "rows", ".ndjson");
        try {
            Staged staged = file.read(rows -> stage(rows, lines));
            duckDb.execute(copySql(lines, staged, target));
        } catch (DuckDbException e) {
            throw new SluiceException(
                    ErrorCode.STORAGE_UNAVAILABLE,
                    "Cannot write the Parquet copy of " + file.info().path()
                            + ". Check that the server has memory, and room in its cache folder.",
                    e);
        } finally {
            Files.deleteIfExists(lines);
        }
    }

    private Staged stage(RowReader rows, Path lines) throws IOException {
        long count = 0;
        long bytes = 0;
        long longest = 0;
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(lines), 1 << 16);
                JsonGenerator json = JsonNodes.JSON.createGenerator(line).setRootValueSeparator(null)) {
            for (Node.Members row = rows.next(); row != null; row = rows.next()) {
                writeValue(row, conversion, json);
                json.flush();
                line.write('\n');
                line.writeTo(out);
                count++;
                bytes += line.size();
                longest = Math.max(longest, line.size());
                line.reset();
            }
        }
        return new Staged(count, bytes, longest);
    }

    private static void writeValue(Node node, Conversion conversion, JsonGenerator json) throws IOException {
        if (conversion == Conversion.Verbatim.VARIANT) {
            json.writeString(JsonNodes.toJson(node));
        } else if (conversion == Conversion.Verbatim.STRING && node instanceof Node.Scalar scalar) {
            json.writeString(scalar.text());
        } else if (conversion instanceof Conversion.Parsed parsed && node instanceof Node.Scalar scalar) {
            String text = scalar.syntax().significant(scalar.text());
            json.writeString(text.isEmpty() ? null : canonical(parsed.spelling().read(text), parsed.type()));
        } else if (conversion instanceof Conversion.ToList list && node instanceof Node.Items items) {
            json.writeStartArray();
            for (Node item : items.values()) {
                if (item == null) {
                    json.writeNull();
                } else {
                    writeValue(item, list.element(), json);
                }
            }
            json.writeEndArray();
        } else if (conversion instanceof Conversion.ToStruct struct && node instanceof Node.Members members) {
            writeMembers(members, struct, json);
        } else {
            throw unforeseen();
        }
    }

    private static void writeMembers(Node.Members members, Conversion.ToStruct struct, JsonGenerator json)
            throws IOException {
        json.writeStartObject();
        for (int i = 0; i < members.names().size(); i++) {
            Node value = members.values().get(i);
            Conversion.ToStruct.Member member =
                    struct.members().get(members.names().get(i));
            if (value != null && member != null) {
                json.writeFieldName(member.key());
                writeValue(value, member.conversion(), json);
            } else if (value != null
                    && !(value instanceof Node.Scalar padding && padding.text().isBlank())) {
                throw unforeseen();
            }
        }
        json.writeEndObject();
    }

    private static String canonical(@Nullable Object value, DataType type) {
        return switch (value) {
            case null -> throw unforeseen();
            case BigDecimal number when !type.isFloating() -> number.toPlainString();
            case Instant instant -> canonical(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), type);
            case LocalDateTime local -> local.toLocalDate() + " " + canonical(local.toLocalTime(), type);
            // LocalTime leaves out seconds that are zero.
            case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
            default -> value.toString();
        };
    }

    private static MalformedText unforeseen() {
        return new MalformedText("its content changed, but its size and modification time did not. Save it again.");
    }

    private String copySql(Path lines, Staged staged, Path target) {
        // Parquet needs a column even where the rows have none.
        String columns = conversion.members().isEmpty()
                ? "'none':'BOOLEAN'"
                : conversion.members().values().stream()
                        .map(member -> Sql.string(member.key()) + ":"
                                + Sql.string(Sql.type(member.conversion().type())))
                        .collect(Collectors.joining(","));
        long rowBytes = staged.bytes() / Math.max(1, staged.rows())
                + (long) BYTES_PER_FIELD * conversion.members().size()
                + 1;
        long groupRows = Math.clamp(ROW_GROUP_BYTES / rowBytes, MIN_ROW_GROUP_ROWS, MAX_ROW_GROUP_ROWS);
        return "COPY (FROM read_json(" + Sql.string(lines.toString())
                + ", format='newline_delimited', records=true, hive_partitioning=false, columns={" + columns
                + "}, maximum_object_size=" + (staged.longestRow() + MIN_BUFFER_BYTES) + ")) TO "
                + Sql.string(target.toString())
                + " (FORMAT parquet, ROW_GROUP_SIZE " + groupRows + ")";
    }
}
