package io.sluice.server;

import io.sluice.engine.Inventory;
import io.sluice.output.JsonBuffer;
import java.util.List;
import java.util.function.Consumer;

/** The JSON of {@code /catalog}, a table at a time. */
final class CatalogBody implements Body {
    private final Inventory listing;
    private int written = -1;

    CatalogBody(Inventory listing) {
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

    private static void table(Inventory.Table table, JsonBuffer out) {
        out.raw("{\"name\":")
                .string(table.name())
                .raw(",\"format\":")
                .string(table.format().toString())
                .raw(",\"version\":")
                .number(table.version())
                .raw(",\"rows\":")
                .raw(table.rows().isPresent() ? Long.toString(table.rows().getAsLong()) : "null")
                .raw(",\"columns\":");
        array(
                table.columns(),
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
