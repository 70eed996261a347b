package io.sluice.engine;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.sluice.fuzz.Inputs;
import io.sluice.model.Fingerprint;
import io.sluice.model.plan.Resume;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/** Neither any text nor any change to a cursor opens, but the cursor itself. */
public final class CursorFuzzer {
    private static final Fingerprint SCOPE = Fingerprint.of("a query");
    private static final Cursors CURSORS =
            new Cursors("a secret for fuzzing", Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
    private static final String SEALED = CURSORS.seal(
            new Cursor(7, SCOPE, new Resume(1000, 999), Instant.EPOCH, new Cursor.Related(List.of(3L), SCOPE)), SCOPE);

    private CursorFuzzer() {}

    public static void fuzzerTestOneInput(FuzzedDataProvider input) {
        int from = input.consumeInt(0, SEALED.length());
        int to = input.consumeInt(from, SEALED.length());
        String text = SEALED.substring(0, from) + input.consumeRemainingAsString() + SEALED.substring(to);
        if (Inputs.unlessRefused(() -> CURSORS.open(text, SCOPE)).isPresent() != text.equals(SEALED)) {
            throw new AssertionError("Wrongly opened or refused: " + text);
        }
    }
}
