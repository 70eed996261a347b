package io.sluice.engine.select;

import io.sluice.engine.EngineSettings;
import io.sluice.engine.SqlRequest;
import io.sluice.lake.Snapshot;
import io.sluice.lake.catalog.Reading;
import io.sluice.model.Cancellation;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Policy;
import io.sluice.model.plan.Condition;
import io.sluice.model.plan.Scalar;
import io.sluice.model.type.DataType;
import io.sluice.model.type.Field;
import io.sluice.model.type.Primitive;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds one statement, and the views below it, to one set of versions. For one thread; every call blocks. */
final class Resolver {
    private record ViewKey(String name, String access) {}

    private final Context context;
    private final Versions versions;
    private final Instant now;
    private final boolean stores;
    private final Cancellation cancellation;
    private final Map<ViewKey, Source> views = new HashMap<>();

    /** {@code stores} is whether a view that is to be stored is read from the cache, and built if need be. */
    Resolver(Context context, Versions versions, Instant now, boolean stores, Cancellation cancellation) {
        this.context = context;
        this.versions = versions;
        this.now = now;
        this.stores = stores;
        this.cancellation = cancellation;
    }

    BoundSelect bind(SqlRequest request) {
        Statement statement = context.parser().parse(request.sql());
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
        Statement typed = nulls.isEmpty() ? statement : context.parser().parse(request.sql(), nulls);
        return bind(typed, typed.parameters().stream().map(given::get).toList(), request.access(), false);
    }

    /** As in DuckDB, a parameter's name ignores case. */
    private static String written(String parameter, Statement statement) {
        return statement.parameters().stream()
                .filter(name -> Tree.same(name, parameter))
                .findFirst()
                .orElseThrow(() -> AllowList.refusal("The SQL has no parameter " + Names.quote(parameter) + "."
                        + Names.suggestion(parameter, statement.parameters())));
    }

    /** {@code whole} is as in {@link Versions#table}. A view needs it, as its state follows from those of its tables. */
    private BoundSelect bind(Statement statement, List<Scalar.Constant> parameters, Access access, boolean whole) {
        Map<String, Source> sources = new LinkedHashMap<>();
        Map<String, List<Field>> columns = new HashMap<>();
        statement.inputs().forEach((input, written) -> {
            cancellation.check();
            Source source = versions.view(written)
                    .filter(access::hasView)
                    .map(view -> view(view, access))
                    .orElseGet(() -> table(versions.table(written, access, whole), access));
            sources.put(input, source);
            columns.put(input, source.columns());
        });
        return new BoundSelect(
                statement, parameters, sources, context.shapes().of(statement, columns, parameters, cancellation));
    }

    /** A view by its own name, which the caller has. */
    Source view(String name, Access access) {
        ViewKey key = new ViewKey(name, access.identity());
        Source source = views.get(key);
        if (source == null) {
            EngineSettings.View view = context.definitions().of(name);
            boolean owned = view.rights() == EngineSettings.Rights.OWNER;
            BoundSelect select = select(name, owned ? Access.ALL : access);
            boolean stored = stores && view.materialize() && (owned || showsAll(name, select, access));
            // Whoever waits for a build hears why it failed, so an owner's never tells of its rows.
            source = (stored ? stored(name, new Source.View(select, owned)) : Optional.<Source>empty())
                    .orElse(new Source.View(select, owned && !isOwner(access)));
            views.put(key, source);
        }
        return source;
    }

    private BoundSelect select(String view, Access access) {
        try {
            return bind(context.definitions().statement(view), List.of(), access, true);
        } catch (SluiceException e) {
            throw Definitions.broken(view, e);
        }
    }

    /** Whether the caller sees all that goes into a view when its owner runs it. */
    private boolean showsAll(String view, BoundSelect seen, Access access) {
        return isOwner(access)
                || seen.fingerprint().equals(select(view, Access.ALL).fingerprint());
    }

    private static boolean isOwner(Access access) {
        return access.identity().equals(Access.ALL.identity());
    }

    /** One that reads the clock is built anew once in each span of its freshness. */
    private Optional<Source> stored(String name, Source.View view) {
        Volatility volatility = view.volatility() == Volatility.CHANCE ? Volatility.CLOCK : view.volatility();
        Instant time = volatility.time(now);
        if (volatility == Volatility.CLOCK) {
            Duration span = context.settings().of(name).freshness().orElseGet(() -> versions.leastFreshness(name));
            time = span.toMillis() == 0
                    ? now
                    : Instant.ofEpochMilli(now.toEpochMilli() - now.toEpochMilli() % span.toMillis());
        }
        return context.stored()
                .get(context.query(name, view, time), cancellation)
                .map(snapshot ->
                        new Source.Table(snapshot, view.columns(), Condition.ALWAYS, volatility, _ -> snapshot));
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
                wanted -> versions.narrowed(reading.name(), wanted));
    }
}
