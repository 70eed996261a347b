package io.sluice.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Batch;
import io.sluice.model.batch.RowStream;
import io.sluice.model.type.Field;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * An xlsx file of one worksheet. It is made in a temporary file, so that a result which turns out not to fit is refused
 * before any of it is sent.
 */
final class Workbook {
    /** Excel takes the ZIP64 records that Java writes for a larger entry to be damage. */
    private static final long MAX_SHEET_BYTES = 4_000_000_000L;

    private static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

    private static final String CONTENT_TYPES =
            """
            <Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">\
            <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>\
            <Default Extension="xml" ContentType="application/xml"/>\
            <Override PartName="/xl/workbook.xml" ContentType="%1$s.sheet.main+xml"/>\
            <Override PartName="/xl/worksheets/sheet1.xml" ContentType="%1$s.worksheet+xml"/>\
            <Override PartName="/xl/styles.xml" ContentType="%1$s.styles+xml"/>\
            </Types>""".formatted("application/vnd.openxmlformats-officedocument.spreadsheetml");

    private static final String RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    private static final String WORKBOOK = """
            <workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="%s">\
            <sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>""".formatted(RELATIONS);

    private Workbook() {}

    static void write(List<Field> columns, RowStream rows, OutputStream out) throws IOException {
        RowText sheet = Worksheet.text(columns);
        try (FileChannel file = FileChannel.open(
                        Files.createTempFile("sluice", ".xlsx"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                ZipOutputStream zip =
                        new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16))) {
            zip.setLevel(Deflater.BEST_SPEED);
            part(zip, "[Content_Types].xml", CONTENT_TYPES);
            part(zip, "_rels/.rels", relations(relation("officeDocument", "xl/workbook.xml")));
            part(zip, "xl/workbook.xml", WORKBOOK);
            part(
                    zip,
                    "xl/_rels/workbook.xml.rels",
                    relations(relation("worksheet", "worksheets/sheet1.xml") + relation("styles", "styles.xml")));
            part(zip, "xl/styles.xml", Worksheet.STYLES);
            part(zip, "xl/worksheets/sheet1.xml", "");
            Pipeline.run(new TextEncoder(sheet), counted(rows), measured(zip));
            zip.finish();
            zip.flush();
            Channels.newInputStream(file.position(0)).transferTo(out);
        }
    }

    /** Leaves the entry open. Its date is fixed, so that the same rows give the same bytes. */
    private static void part(ZipOutputStream zip, String name, String xml) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        zip.putNextEntry(entry);
        zip.write((DECLARATION + xml).getBytes(UTF_8));
    }

    private static String relations(String list) {
        return "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">" + list
                + "</Relationships>";
    }

    private static String relation(String kind, String target) {
        return "<Relationship Id=\"" + kind + "\" Type=\"" + RELATIONS + "/" + kind + "\" Target=\"" + target + "\"/>";
    }

    private static RowStream counted(RowStream rows) {
        return new RowStream() {
            private long count;

            @Override
            public @Nullable Batch next() {
                Batch batch = rows.next();
                count += batch == null ? 0 : batch.rows();
                Format.XLSX.requireRoomFor(count);
                return batch;
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    private static OutputStream measured(OutputStream sheet) {
        return new FilterOutputStream(sheet) {
            private long written;

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                written += length;
                if (written > MAX_SHEET_BYTES) {
                    throw new SluiceException(
                            ErrorCode.LIMIT_EXCEEDED,
                            "The worksheet is over the limit of 4 GB before compression. Ask for fewer rows or"
                                    + " columns, or for csv or parquet.");
                }
                sheet.write(bytes, from, length);
            }
        };
    }
}
