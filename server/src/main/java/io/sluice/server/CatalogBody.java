package io.sluice.server;

import io.sluice.lake.Snapshot;
import io.sluice.lake.TableFormat;
import io.sluice.lake.catalog.Listing;
import io.sluice.lake.catalog.Reading;
import io.sluice.output.JsonBuffer;
import java.util.List;
import java.util.function.Consumer;

/** The JSON of {@code /catalog}, a table at a time. */
final class CatalogBody implements Body {
    private final Listing listing;
    private int written = -1;

    CatalogBody(Listing listing) {
        this.listing = listing;
    }

    @Override
    public boolean writeSome(JsonBuffer out, int enough) {
        if (written < 0) {
            out.raw("{\"tables\":[");
            written = 0;
        }
        while (written < listing.tables().size()) {
            if (out.size() >= enough) {
                return false;
            }
            table(listing.tables().get(written), written++ == 0 ? out : out.raw(','));
        }
        array(
                listing.unidentified(),
                out.raw("],\"unidentified\":"),
                table -> out.raw("{\"name\":")
                        .string(table.name())
                        .raw(",\"reason\":")
                        .string(table.reason())
                        .raw('}'));
        out.raw('}');
        return true;
    }

    private static void table(Reading table, JsonBuffer out) {
        Snapshot snapshot = table.snapshot();
        out.raw("{\"name\":")
                .string(table.name())
                .raw(",\"format\":")
                .string(snapshot.format().toString())
                .raw(",\"version\":")
                .number(snapshot.version())
                .raw(",\"rows\":")
                // Counting a view's rows would run it.
                .raw(snapshot.format() == TableFormat.VIEW ? "null" : Long.toString(snapshot.liveRows()))
                .raw(",\"columns\":");
        array(
                snapshot.schema().fields(),
                out,
                column -> out.raw("{\"name\":")
                        .string(column.name())
                        .raw(",\"type\":")
                        .string(column.type().toString())
                        .raw('}'));
        out.raw('}');
    }

    private static <T> void array(List<T> items, JsonBuffer out, Consumer<T> write) {
        out.raw('[');
        for (int i = 0; i < items.size(); i++) {
            if (i > 0) {
                out.raw(',');
            }
            write.accept(items.get(i));
        }
        out.raw(']');
    }
}
