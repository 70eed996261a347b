package io.sluice.engine.select;

import io.sluice.engine.EngineSettings;
import io.sluice.engine.SqlRequest;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Reading;
import io.sluice.model.Cancellation;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds one statement, and the views below it, to one set of versions. For one thread; every call blocks. */
final class Resolver {
    private record ViewKey(String name, String access) {}

    private final SqlParser parser;
    private final Shapes shapes;
    private final Definitions definitions;
    private final Versions versions;
    private final Instant now;
    private final Cancellation cancellation;
    private final Map<ViewKey, BoundSelect> views = new HashMap<>();

    Resolver(SqlParser parser, Shapes shapes, Definitions definitions, Versions versions, Instant now, Cancellation cancellation) {
        this.parser = parser;
        this.shapes = shapes;
        this.definitions = definitions;
        this.versions = versions;
        this.now = now;
        this.cancellation = cancellation;
    }

    BoundSelect bind(SqlRequest request) {
        Statement statement = parser.parse(request.sql());
        Map<String, Scalar.Constant> given = new HashMap<>();
        request.parameters().forEach((name, value) -> given.put(written(name, statement), value));
        Map<String, DataType> nulls = new HashMap<>();
        for (String name : statement.parameters()) {
            Scalar.Constant value = given.get(name);
            if (value == null) {
                throw AllowList.refusal("The parameter " + Names.quote(name) + " has no value. Give it one.");
            }
            if (value.value() == null && value.type() != Primitive.STRING) {
                nulls.put(name, value.type());
            }
        }
        Statement typed = nulls.isEmpty() ? statement : parser.parse(request.sql(), nulls);
        return bind(typed, typed.parameters().stream().map(given::get).toList(), request.access());
    }

    /** As in DuckDB, a parameter's name ignores case. */
    private static String written(String parameter, Statement statement) {
        return statement.parameters().stream()
                .filter(name -> Tree.same(name, parameter))
                .findFirst()
                .orElseThrow(() -> AllowList.refusal("The SQL has no parameter " + Names.quote(parameter) + "."
                        + Names.suggestion(parameter, statement.parameters())));
    }

    BoundSelect bind(Statement statement, List<Scalar.Constant> parameters, Access access) {
        Map<String, Source> sources = new LinkedHashMap<>();
        Map<String, List<Field>> columns = new HashMap<>();
        statement.inputs().forEach((input, written) -> {
            cancellation.check();
            Source source = versions.view(written)
                    .filter(access::hasView)
                    .map(view -> view(view, access))
                    .orElseGet(() -> table(versions.table(written, access), access));
            sources.put(input, source);
            columns.put(input, source.columns());
        });
        return new BoundSelect(statement, parameters, sources, shapes.of(statement, columns, parameters, cancellation));
    }

    /** A view by its own name, which the caller has. */
    Source view(String name, Access access) {
        EngineSettings.View view = definitions.of(name);
        boolean owned = view.rights() == EngineSettings.Rights.OWNER;
        BoundSelect select = run(name, owned ? Access.ALL : access);
        return new Source.View(select, owned && !access.identity().equals(Access.ALL.identity()));
    }

    private BoundSelect run(String name, Access access) {
        ViewKey key = new ViewKey(name, access.identity());
        BoundSelect known = views.get(key);
        if (known != null) {
            return known;
        }
        try {
            BoundSelect select = bind(definitions.statement(name), List.of(), access);
            views.put(key, select);
            return select;
        } catch (SluiceException e) {
            throw Definitions.broken(name, e);
        }
    }

    private Source table(Reading reading, Access access) {
        Policy policy = access.table(reading.name()).orElseThrow();
        Snapshot snapshot = reading.snapshot();
        List<Field> all = snapshot.schema().fields();
        Optional<Condition> rows = policy.rows().map(test -> BoundSelect.bind(test, all, now));
        boolean byClock = !rows.equals(policy.rows().map(test -> BoundSelect.bind(test, all, Instant.EPOCH)));
        return new Source.Table(
                snapshot,
                all.stream()
                        .filter(column -> policy.showsColumn().test(column.name()))
                        .toList(),
                rows.orElse(Condition.ALWAYS),
                byClock ? Volatility.CLOCK : Volatility.NONE,
                wanted -> versions.narrowed(reading, wanted));
    }
}
