package io.sluice.index;

import io.sluice.lake.DataFile;
import io.sluice.lake.Snapshot;
import io.sluice.model.Fingerprint;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A data file or, if that is too long for one segment, a run of its rows.
 *
 * @param file its {@link DataFile#identity()}, made unique if the snapshot lists the file twice
 */
record Piece(Fingerprint file, long fromRow, int rows) {
    /** A snapshot's pieces in order, each with its file's ordinal. */
    static Map<Piece, Integer> of(Snapshot snapshot, int maxRows) {
        Map<Piece, Integer> pieces = new LinkedHashMap<>(snapshot.files().size() * 2);
        for (int ordinal = 0; ordinal < snapshot.files().size(); ordinal++) {
            DataFile file = snapshot.files().get(ordinal);
            long parts = Math.ceilDiv(file.rows(), maxRows);
            for (long part = 0; part < parts; part++) {
                long from = file.rows() * part / parts;
                Piece piece = new Piece(file.identity(), from, (int) (file.rows() * (part + 1) / parts - from));
                while (pieces.putIfAbsent(piece, ordinal) != null) {
                    piece = new Piece(Fingerprint.of(piece.file().toString()), from, piece.rows());
                }
            }
        }
        return pieces;
    }
}
