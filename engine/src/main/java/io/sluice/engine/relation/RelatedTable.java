package io.sluice.engine.relation;

import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.batch.Page;
import io.sluice.model.bind.Binder;
import io.sluice.model.bind.KeyColumn;
import io.sluice.model.bind.Relations;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Plan;
import io.sluice.model.plan.Resume;
import io.sluice.model.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A table with the relations that the caller may follow from it: those whose other table and columns are shown. */
final class RelatedTable implements Relations {
    private static final Set<ErrorCode> MISFITS = Set.of(ErrorCode.UNKNOWN_COLUMN, ErrorCode.INVALID_QUERY);

    private final Navigation navigation;
    private final Tables.Table table;
    private final Declarations.Declared declared;
    private final Binder binder;
    private final Map<String, Optional<Join>> joins = new HashMap<>();

    RelatedTable(Navigation navigation, Tables.Table table, Declarations.Declared declared) {
        this.navigation = navigation;
        this.table = table;
        this.declared = declared;
        binder = table.binder().ignoringCase(declared.ignoreCase());
    }

    String name() {
        return table.name();
    }

    Binder binder() {
        return binder;
    }

    Plan bind(Query query) {
        return binder.bind(query, navigation.now(), declared.relations().isEmpty() ? NONE : this);
    }

    Page read(Plan plan, Optional<Resume> resume) {
        Page page = table.read(plan, resume);
        expect(page.rows());
        return page;
    }

    void expect(long rows) {
        navigation.tables().expect(rows);
    }

    Condition shownRows() {
        return binder.shownRows(navigation.now());
    }

    @Override
    public boolean has(String name) {
        return find(name).isPresent();
    }

    @Override
    public Optional<Link> follow(String name) {
        return Optional.of(use(name));
    }

    List<String> relations() {
        return declared.relations().keySet().stream().filter(this::has).toList();
    }

    Join use(String name) {
        Join join = find(name).orElseThrow(() -> {
            List<String> known = relations();
            return new SluiceException(
                    ErrorCode.UNKNOWN_COLUMN,
                    "Table " + Names.quote(name()) + " has no relation " + Names.quote(name) + "."
                            + (known.isEmpty()
                                    ? " Declare one under its `relations` in sluice.yaml."
                                    : Names.suggestion(name, known)));
        });
        navigation.use(join);
        return join;
    }

    private Optional<Join> find(String name) {
        Declarations.Relation relation = declared.relations().get(name);
        return relation == null ? Optional.empty() : joins.computeIfAbsent(relation.name(), _ -> open(relation));
    }

    private Optional<Join> open(Declarations.Relation relation) {
        if (relation.on().stream().anyMatch(pair -> binder.hides(pair.getKey()))) {
            return Optional.empty();
        }
        Optional<Tables.Table> other;
        try {
            other = navigation.tables().open(relation.to());
        } catch (SluiceException e) {
            // Other failures, such as $asof on a view, are the request's.
            throw e.code() == ErrorCode.TABLE_NOT_FOUND ? misfit(relation, e) : e;
        }
        try {
            return other.map(navigation::enter)
                    .filter(target -> relation.on().stream().noneMatch(pair -> target.binder.hides(pair.getValue())))
                    .map(target -> join(relation, target));
        } catch (SluiceException e) {
            throw MISFITS.contains(e.code()) ? misfit(relation, e) : e;
        }
    }

    private SluiceException misfit(Declarations.Relation relation, SluiceException e) {
        return new SluiceException(
                ErrorCode.TABLE_UNREADABLE,
                "The relation " + Names.quote(relation.name()) + " from " + Names.quote(name()) + " to "
                        + Names.quote(relation.to()) + " does not fit the lake. " + e.getMessage(),
                e);
    }

    private Join join(Declarations.Relation relation, RelatedTable target) {
        List<KeyColumn> here = new ArrayList<>();
        List<KeyColumn> there = new ArrayList<>();
        for (Map.Entry<String, String> pair : relation.on()) {
            KeyColumn own = binder.keyColumn(pair.getKey());
            KeyColumn other = target.binder.keyColumn(pair.getValue());
            here.add(own.matchedWith(other));
            there.add(other.matchedWith(own));
        }
        List<String> key = target.declared.key();
        boolean toOne = !key.isEmpty()
                && key.stream()
                        .allMatch(column -> relation.on().stream()
                                .anyMatch(pair -> pair.getValue().equalsIgnoreCase(column)));
        return new Join(relation.name(), new Key(here), target, new Key(there), !toOne);
    }
}
