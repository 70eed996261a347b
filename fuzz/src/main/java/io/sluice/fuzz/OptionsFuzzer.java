package io.sluice.fuzz;

import io.sluice.duckdb.ConditionSql;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.Policy;
import io.sluice.model.query.QueryParser;
import java.time.Instant;
import java.util.List;

/** Any query string is bound and written as SQL, or refused with a message. */
public final class OptionsFuzzer {
    private static final Binder BINDER =
            new Binder(Table.ROWS.schema(), Policy.ALLOW_ALL).ignoringCase(List.of("name"));

    private OptionsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Inputs.unlessRefused(() -> ConditionSql.of(
                BINDER.bind(QueryParser.parse(Inputs.parameters(input)), Instant.EPOCH)
                        .filter(),
                Table.ROWS.schema().fields()));
    }
}
