package io.sluice.engine.select;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.lake.Snapshot;
import io.sluice.model.bind.Binder;
import io.sluice.model.query.Expression;
import io.sluice.model.type.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * A view that only picks and renames columns of one table, and keeps the rows that pass simple tests. A query on it is
 * a query on that table, so the table's index answers.
 *
 * @param binder takes queries in the view's names to plans on the table
 */
public record Projection(Snapshot table, Binder binder) implements ViewState.Rows {
    static Optional<Projection> of(Source source) {
        return switch (source) {
            case Source.Table table ->
                Optional.of(new Projection(table.snapshot(), Binder.of(table.columns(), table.rows())));
            case Source.View view -> of(view.select());
        };
    }

    private static Optional<Projection> of(BoundSelect view) {
        JsonNode query = view.statement().query();
        List<Survey.Use> uses = view.statement().survey().uses;
        if (uses.size() != 1
                || !query.path("modifiers").isEmpty()
                || !Outputs.isSoleTable(uses.getFirst())
                || !Outputs.onlyPicksColumns(query)) {
            return Optional.empty();
        }
        Survey.Use use = uses.getFirst();
        Map<String, Field> passed = view.passedThrough(use);
        SequencedMap<String, String> columns = new LinkedHashMap<>();
        for (Field output : view.columns()) {
            Field column = passed.get(Tree.fold(output.name()));
            if (column == null) {
                return Optional.empty();
            }
            columns.put(output.name(), column.name());
        }
        Source source = view.source(use.name());
        RowTests tests = new RowTests(use, source.columns(), List.of());
        Expression where = tests.where();
        return tests.wasExact()
                ? of(source).map(inner -> new Projection(inner.table, inner.binder.picking(columns, where)))
                : Optional.empty();
    }
}
