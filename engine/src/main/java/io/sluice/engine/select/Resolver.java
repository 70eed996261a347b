package io.sluice.engine.select;

import io.sluice.engine.EngineSettings;
import io.sluice.engine.SqlRequest;
import io.sluice.lake.catalog.Reading;
import io.sluice.model.Cancellation;
import io.sluice.model.Effort;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.bind.Access;
import io.sluice.model.bind.Binder;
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
        List<Scalar.Constant> values =
                typed.parameters().stream().map(given::get).toList();
        try {
            return bind(typed, values, request.isPrivileged() ? Access.ALL : request.access(), false);
        } catch (SluiceException e) {
            // The names in a route's SQL are not the caller's to know. Its parameters' faults are.
            throw request.route().isPresent() && !request.access().seesAll() && SqlFailures.isAboutNames(e)
                    ? new SluiceException(ErrorCode.TABLE_UNREADABLE, e.getMessage(), e)
                    : e;
        }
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
            Source source = versions.view(written, access)
                    .map(view -> view(view, access))
                    .orElseGet(() -> table(check(written, access, whole)));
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
                    .orElse(new Source.View(select, owned && !access.seesAll()));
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
        try {
            return access.seesAll()
                    || seen.fingerprint().equals(select(view, Access.ALL).fingerprint());
        } catch (SluiceException _) {
            return false; // what fails for the owner alone is hidden from this caller
        }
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

    private Versions.Granted check(String table, Access access, boolean whole) {
        Effort effort = cancellation.effort();
        try (var _ = effort.begin(Effort.Wait.CHECK)) {
            Versions.Granted granted = versions.table(table, access, whole);
            effort.read(granted.reading().name(), granted.reading().snapshot().version());
            return granted;
        }
    }

    private Source table(Versions.Granted table) {
        Reading reading = table.reading();
        Binder binder = new Binder(reading.snapshot().schema(), table.policy());
        return new Source.Table(
                reading.snapshot(),
                binder.shownColumns(),
                binder.shownRows(now),
                binder.usesClock() ? Volatility.CLOCK : Volatility.NONE,
                wanted -> versions.narrowed(reading.name(), wanted));
    }
}
