package io.sluice.engine;

import io.sluice.lake.Snapshot;
import io.sluice.model.ErrorCode;
import io.sluice.model.Fingerprint;
import io.sluice.model.SluiceException;
import io.sluice.model.plan.Resume;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that the next page needs beside its query.
 *
 * @param now the value of {@code now()} on the first page
 */
record Cursor(long version, Fingerprint snapshot, Resume resume, Instant now, Related related) {
    /**
     * What else a page was made from.
     *
     * @param versions of the tables that relations led to, in the order in which they were opened
     * @param state stands for their states and for the settings that gave the query its meaning
     */
    record Related(List<Long> versions, Fingerprint state) {
        static final Related NONE = new Related(List.of(), new Fingerprint(0, 0));

        static Related of(List<Snapshot> snapshots, List<String> meaning) {
            return snapshots.isEmpty() && meaning.isEmpty()
                    ? NONE
                    : new Related(
                            snapshots.stream().map(Snapshot::version).toList(),
                            NONE.state.with(Stream.concat(
                                            snapshots.stream()
                                                    .map(snapshot -> snapshot.fingerprint()
                                                            .toString()),
                                            meaning.stream())
                                    .toArray(String[]::new)));
        }

        /** Stands for a snapshot together with this. */
        Fingerprint with(Snapshot snapshot) {
            return equals(NONE)
                    ? snapshot.fingerprint()
                    : snapshot.fingerprint().with(state.toString());
        }

        static SluiceException changed() {
            return new SluiceException(
                    ErrorCode.GONE,
                    "A related table, or sluice.yaml, no longer has the state that the first page was read from."
                            + " Start again from the first page.");
        }
    }
}
